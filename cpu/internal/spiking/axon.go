package spiking

import (
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
)

// An axonTile is a set of Hodgkin–Huxley neurons with the same constants, one in each lane.
type axonTile struct {
	random [4][tileSize]uint32
	u      [tileSize]float32
	gates  [3][tileSize]float32
	// spiking is all ones from a spike until the potential has fallen again.
	spiking [tileSize]uint32
	fired   laneSet

	// The assembly passes these between its phases.
	noise, betweenRows [tileSize]float32 //nolint:unused // Used in assembly.
	rowOffsets         [tileSize]uint32  //nolint:unused // Used in assembly.

	size      int
	axon      spiking.Axon
	constants axonConstants
}

// axonConstants are those of [spiking.Axon.Advance], where the assembly finds them.
type axonConstants struct {
	step, halfStep, current, kick                   float32
	sodium, potassium, leak                         float32
	sodiumReversal, potassiumReversal, leakReversal float32
	spikePotential, rearmPotential                  float32
	lowestPotential, rowsPerMV, lastRow             float32
}

// An axonBatch is the seeds of a Hodgkin–Huxley neuron.
type axonBatch struct {
	kernels
	tile  *axonTile
	gates *spiking.AxonGates
	noise *spiking.NoiseTable
}

func newAxonBatch(job *model.NoisyNeuron, generators []random.Xoshiro, k kernels) *axonBatch {
	axon, rest := spiking.AxonOf(job)
	t := &buffer.Aligned[axonTile](1)[0]
	t.size = len(generators)
	t.axon = axon
	t.constants = axonConstants{
		step:              axon.Step,
		halfStep:          0.5 * axon.Step,
		current:           axon.Current,
		kick:              axon.Kick,
		sodium:            spiking.SodiumConductance,
		potassium:         spiking.PotassiumConductance,
		leak:              spiking.LeakConductance,
		sodiumReversal:    spiking.SodiumReversal,
		potassiumReversal: spiking.PotassiumReversal,
		leakReversal:      spiking.LeakReversal,
		spikePotential:    spiking.SpikePotential,
		rearmPotential:    spiking.RearmPotential,
		lowestPotential:   spiking.LowestGatePotential,
		rowsPerMV:         spiking.GateRowsPerMV,
		lastRow:           float32(len(spiking.AxonGates{}) - 1),
	}
	for lane, generator := range generators {
		t.store(lane, rest, generator)
	}
	return &axonBatch{kernels: k, tile: t, gates: spiking.NewAxonGates(job.Step), noise: spiking.GaussianNoise()}
}

func (b *axonBatch) advance(step int, counter *spikeCounter) {
	b.advanceAxons(b.tile, b.gates, b.noise)
	b.tile.fired.each(b.tile.size, func(lane int) bool {
		counter.add(lane, step)
		return true
	})
}

func (t *axonTile) store(lane int, state spiking.AxonState, generator random.Xoshiro) {
	t.u[lane] = state.U
	t.spiking[lane] = -state.Spiking
	for g, value := range state.Gates {
		t.gates[g][lane] = value
	}
	for k, word := range generator {
		t.random[k][lane] = word
	}
}

// advanceAxons is the portable kernel.
func advanceAxons(t *axonTile, gates *spiking.AxonGates, noise *spiking.NoiseTable) {
	clear(t.fired[:])
	for i := range t.u[:t.size] {
		generator := random.Xoshiro{t.random[0][i], t.random[1][i], t.random[2][i], t.random[3][i]}
		state := spiking.AxonState{U: t.u[i], Spiking: t.spiking[i] & 1}
		state.Gates = [3]float32{t.gates[0][i], t.gates[1][i], t.gates[2][i]}
		if t.axon.Advance(&state, gates, noise.Draw(generator.Next())) {
			t.fired[i/64] |= 1 << (i % 64)
		}
		t.store(i, state, generator)
	}
}
