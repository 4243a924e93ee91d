package spiking

import (
	"runtime"
	"sync/atomic"
)

// A squad is the threads that share one network. An epoch is over before a sleeping thread has woken,
// so they poll for the next one.
type squad struct {
	size  int
	board *atomic.Pointer[round] // nil on it dismisses the helpers
}

// A round is work on all tiles, in one part for each thread.
type round struct {
	tiles   int
	work    func(from, to int)
	claimed []atomic.Bool
	left    atomic.Int64
}

// do does a part, unless another thread has begun it.
func (r *round) do(part int) {
	if parts := len(r.claimed); !r.claimed[part].Swap(true) {
		r.work(part*r.tiles/parts, (part+1)*r.tiles/parts)
		r.left.Add(-1)
	}
}

// split divides the tiles among that many threads. A thread gets the same tiles each time, and so
// finds them in its cache. The caller takes over the part of any that is late.
func (s *squad) split(threads, tiles int, work func(from, to int)) {
	if threads != s.size {
		s.dismiss()
	}
	if threads == 1 {
		work(0, tiles)
		return
	}
	r := &round{tiles: tiles, work: work, claimed: make([]atomic.Bool, threads)}
	r.left.Store(int64(threads))
	if s.board != nil {
		s.board.Store(r)
	} else {
		s.size, s.board = threads, new(atomic.Pointer[round])
		s.board.Store(r)
		for part := 1; part < threads; part++ {
			go help(s.board, part)
		}
	}
	for part := range threads {
		r.do(part)
	}
	poll(func() bool { return r.left.Load() == 0 })
}

func help(board *atomic.Pointer[round], part int) {
	for r := board.Load(); r != nil; r = board.Load() {
		r.do(part)
		poll(func() bool { return board.Load() != r })
	}
}

func (s *squad) dismiss() {
	if s.board != nil {
		s.board.Store(nil)
	}
	*s = squad{}
}

func poll(done func() bool) {
	for polls := 1; !done(); polls++ {
		if polls%4096 == 0 {
			runtime.Gosched()
		}
	}
}
