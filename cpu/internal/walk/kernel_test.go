package walk

import (
	"reflect"
	"slices"
	"testing"

	walktest "github.com/spinwalk/spinwalk/internal/conformance/walk"
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/internal/walk"
	"github.com/spinwalk/spinwalk/model"
)

// Each kernel makes one move at a time here, and the weights after each must be the plain walker's.
func TestKernelsAgreeFlipForFlip(t *testing.T) {
	for _, job := range []model.Walk{
		walktest.Job(101, model.SWF, 2.5), walktest.Job(200, model.DWF, 1.2), walktest.Job(1001, model.SWF, 0.25),
		walktest.Job(1600, model.SWF, 0.15), walktest.Job(70, model.Pair, 3),
	} {
		if walk.MoveLimit(&job) > firstMoveBudget {
			t.Fatalf("%+v could walk by the transition table, unseen", job)
		}
		for seed := range uint64(8) {
			var path [][]int8
			walktest.Plain(job, seed, func(weights []int8) { path = append(path, slices.Clone(weights)) })
			for _, tier := range isa.Tiers() {
				move, _ := kernelFor(tier, shapeOf(job))
				w := &walker{
					stillWanted: func(int64) bool { return true },
					table:       transitionTable{stepByTable: tableStepperFor(tier)},
				}
				w.awaitMoves = func() bool {
					for w.halted = false; w.moveBudget > 0 && !w.halted; w.moveBudget-- {
						made, halted := move(w, 1, int64(w.shape.move.Flips()))
						w.moves = w.moves + made
						w.halted = halted != nil
						if made == 1 &&
							(int(w.moves) > len(path) || !slices.Equal(w.weights.Signs(job.N), path[w.moves-1])) {
							t.Fatalf("%s, %+v, seed %d: move %d differs", tier, job, seed, w.moves)
						}
					}
					return true
				}
				w.assign(&job, seed, tier)
				w.run()
				if int(w.moves) != len(path) {
					t.Errorf("%s, %+v, seed %d: %d moves, not %d", tier, job, seed, w.moves, len(path))
				}
			}
		}
	}
}

func TestCountersAreWideEnoughAtTheLargestSize(t *testing.T) {
	if widest := walk.SlackBits(&(model.Walk{N: model.MaxWalkN, Margin: model.MaxWalkN})); widest != maxPlanes {
		t.Errorf("the widest counter has %d bits, not %d", widest, maxPlanes)
	}
}

// Random patterns seldom have slacks of 256, which a byte cannot tell from 0. These begin near there on both sides.
func TestSlacksFarFromZeroAreNotTakenForTightOnes(t *testing.T) {
	const n = 1501
	for _, strategy := range []model.Strategy{model.SWF, model.DWF, model.MaxStability, model.WalkLearning} {
		job := walktest.Job(n, strategy, 2)
		job.MaxRestarts = 0
		job.Given = &model.Patterns{N: n}
		for mu := range 70 {
			// Its slack is about 750, less the number of weights on which it disagrees with the start.
			disagreeing := 440 + 3*mu
			if mu%10 == 9 {
				disagreeing = 1050
			}
			pattern := packed.New(n)
			walk.Streams(&job, 0).Start(pattern, 0)
			for k := range disagreeing {
				pattern.Flip((k*(2*mu+1) + mu) % n)
			}
			job.Given.Rows = append(job.Given.Rows, pattern)
		}
		want := walktest.Plain(job, 0, nil)
		for _, tier := range isa.Tiers() {
			var got model.WalkResult
			tasks := []model.Task[model.Walk]{{Job: job, Seeds: model.Seeds{Count: 1}}}
			source, err := queue.New(tasks, func(_ int, result model.WalkResult) error {
				got = result
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
			if err := Work(t.Context(), source, tier, 1); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s on %s gave %v and %+v, not %+v", strategy, tier, err, got, want)
			}
		}
	}
}

// The way back to a walker's best weights leads through states in which learned patterns are lost.
func TestGoingBackKeepsTheSlacksExact(t *testing.T) {
	job := walktest.Job(1001, model.SWF, 1)
	for _, tier := range isa.Tiers() {
		w := new(walker)
		w.assign(&job, 0, tier)
		w.start(0)
		for mu := range 160 {
			if w.present(mu) != allMet {
				w.ignore(mu)
			}
		}
		for moves := 10; moves < 400; moves += 10 {
			best, want := slices.Clone(w.weights), w.nearlyLost(2)
			for i := 0; i < moves && w.findFlippable() > 0; i++ {
				w.flip(w.flippableWeight(uint64(w.random.Below(int(w.choices)))))
			}
			w.goTo(best)
			if got := w.nearlyLost(2); !slices.Equal(got, want) {
				t.Fatalf("%s, after %d moves and back, has %v nearly lost, not %v", tier, moves, got, want)
			}
		}
	}
}
