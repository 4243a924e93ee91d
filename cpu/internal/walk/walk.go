package walk

import "github.com/spinwalk/spinwalk/model"

// A walk that is not stuck ends in one of these two.
const (
	arrived   model.Stop = 0
	calledOff model.Stop = 1<<32 - 1
)

// firstLeash is the number of moves after which a walk is first suspected of circling.
const firstLeash = 256

// learn presents pattern mu and walks until it is learned. If the walker is stuck before, the
// pattern is ignored again.
func (w *walker) learn(mu int) model.Stop {
	if w.present(mu) {
		return arrived
	}
	// Coming from below, a pattern is tight at the very move that learns it.
	w.watched, w.watchedBit, w.fewest = &w.tight[mu/64], 1<<(mu%64), 0
	stop := w.walk(w.moves + w.moveLimit)
	if stop != arrived {
		w.ignore(mu)
	}
	return stop
}

// loosen walks until fewer than the given number of patterns are tight.
func (w *walker) loosen(tight int, deadline int64) model.Stop {
	w.watched, w.watchedBit, w.fewest = &w.tight[0], 0, int64(tight)
	return w.walk(deadline)
}

func (w *walker) arrived() bool {
	return *w.watched&w.watchedBit != 0 || w.fewest > 0 && int64(w.countTight()) < w.fewest
}

// walk moves until the walker arrives, has no move, or has made deadline moves in its life.
func (w *walker) walk(deadline int64) model.Stop {
	began := w.moves
	w.halted = false
	w.cluster.forget()
	for leash := int64(firstLeash); ; leash = w.moves - began {
		switch {
		case w.arrived():
			return arrived
		case w.moves == deadline:
			return model.Timeout
		case w.halted:
			return model.Frozen
		}
		w.leash = min(leash, deadline-w.moves)
		if !w.awaitMoves() || !w.halted && !w.circle(began, deadline) {
			return calledOff
		}
	}
}
