package walktest

import (
	"math/bits"
	"testing"

	"pgregory.net/rapid"

	"github.com/spinwalk/spinwalk/internal/proptest"
	"github.com/spinwalk/spinwalk/internal/walk"
	"github.com/spinwalk/spinwalk/model"
)

// builtTraps holds a walker among any number of states from one to hundreds, some of which may let it out.
func builtTraps(t *testing.T, backend model.Backend) {
	barelyLearned := rapid.Uint16Range(0, 1<<walk.TrapWeights-1).Filter(func(disagreeing uint16) bool {
		return bits.OnesCount16(disagreeing) <= walk.TrapWeights/2
	})
	proptest.Check(t, func(t *rapid.T) {
		trap := rapid.SampledFrom([]walk.Trap{walk.ForgetfulTrap, walk.RetentiveTrap}).Draw(t, "trap")
		trap = append(rapid.SliceOfN(barelyLearned, 0, 3).Draw(t, "more patterns"), trap...)
		trap = trap[:len(trap)-rapid.IntRange(0, 1).Draw(t, "fewer patterns")]
		n := rapid.SampledFrom([]int{25, 25, 25, 131}).Draw(t, "n")
		moves := 1000 + rapid.IntRange(0, 1500).Draw(t, "moves")
		Agree(t, backend, trap.Job(n, 0, moves), model.Seeds{Count: 1})
	})
}

// randomTraps has walkers that time out while others go on, and protocols that go on after a timeout.
func randomTraps(t *testing.T, backend model.Backend) {
	for _, strategy := range []model.Strategy{model.SWF, model.DWF, model.MaxStability, model.WalkLearning} {
		job := Job(21, strategy, 71)
		job.MaxRestarts = 1
		timeouts := 0
		for _, result := range Agree(t, backend, job, model.Seeds{Count: 150}) {
			if result.Stop == model.Timeout {
				timeouts++
			}
		}
		if timeouts < 5 {
			t.Errorf("only %d walkers of %s timed out", timeouts, strategy)
		}
	}
}
