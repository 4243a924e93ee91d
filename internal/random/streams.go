package random

import "github.com/spinwalk/spinwalk/internal/packed"

// A Purpose tells apart the streams of one seed.
type Purpose uint32

// Each family of jobs has its own range of purposes: walks from 0, solvers from 16, Hopfield networks from 32 and
// spiking networks from 64.
const (
	ForPatterns Purpose = 0
	ForStart    Purpose = 1
	ForMoves    Purpose = 2
	ForTeacher  Purpose = 3

	ForProposals Purpose = 16

	ForMemories  Purpose = 32
	ForPrototype Purpose = 33
	ForCues      Purpose = 34
	ForOrder     Purpose = 35
	ForHeat      Purpose = 36
	ForRealCues  Purpose = 48

	ForNeuronNoise Purpose = 64
	ForNeuronStart Purpose = 65
	ForWiring      Purpose = 66
	ForAssemblies  Purpose = 67
)

// Streams gives the random numbers of one seed of a model with N weights or neurons.
//
// Each 128 random bits are one Philox output, with the key Seed and the counter (block, index, walker,
// 256·N + purpose), so any of them can be computed alone. A perceptron's patterns and teacher belong to the instance,
// and are the same for all its walkers.
type Streams struct {
	N      int
	Seed   uint64
	Walker uint32
}

// PerceptronStreams returns the streams of a job's seed. On one instance, the seeds count its walkers. Otherwise each
// seed is walker 0 on an instance of its own.
func PerceptronStreams(n int, seed uint64, oneInstance bool, instance uint64) Streams {
	if oneInstance {
		return Streams{N: n, Seed: instance, Walker: uint32(seed)}
	}
	return Streams{N: n, Seed: seed}
}

// Generator returns generator number index of a purpose. It is the same for all walkers.
func (s Streams) Generator(purpose Purpose, index int) SplitMix {
	state, _ := s.block(purpose, index, 0, 0)
	return SplitMix(state)
}

// Pattern writes input pattern mu, counted from 0, into dst. Given a teacher, it folds in the teacher's label.
func (s Streams) Pattern(dst packed.Bits, mu int, teacher packed.Bits) {
	s.fill(dst, ForPatterns, mu, 0)
	if teacher != nil && 2*teacher.Distance(dst) > s.N {
		dst.Negate(s.N)
	}
}

// Teacher writes the instance's teacher into dst.
func (s Streams) Teacher(dst packed.Bits) { s.fill(dst, ForTeacher, 0, 0) }

// Start writes into dst the weights that the walker starts from after the given number of restarts.
func (s Streams) Start(dst packed.Bits, restarts int) { s.fill(dst, ForStart, restarts, s.Walker) }

// Moves returns the generator of the walker's moves.
func (s Streams) Moves() SplitMix {
	state, _ := s.block(ForMoves, 0, s.Walker, 0)
	return SplitMix(state)
}

// Proposals returns the generator of an annealing attempt's proposals.
func (s Streams) Proposals() SplitMix {
	state, _ := s.block(ForProposals, 0, s.Walker, 0)
	return SplitMix(state)
}

// NeuronNoise returns the generator of a spiking neuron's noise.
func (s Streams) NeuronNoise(neuron int) Xoshiro {
	low, high := s.block(ForNeuronNoise, neuron, 0, 0)
	return Xoshiro{uint32(low), uint32(low >> 32), uint32(high), uint32(high >> 32)}
}

// NeuronStart returns the draw that decides how a spiking neuron starts.
func (s Streams) NeuronStart(neuron int) uint32 {
	low, _ := s.block(ForNeuronStart, neuron, 0, 0)
	return uint32(low)
}

// Wiring returns the generator of a spiking neuron's sources.
//
// A neuron draws its excitatory sources first. Each draw gives two candidates by [TwoBelow]. The neuron passes over
// one that it has already, and drops the second if it needs no more.
func (s Streams) Wiring(neuron int) SplitMix { return s.Generator(ForWiring, neuron) }

func (s Streams) block(purpose Purpose, index int, walker uint32, block int) (low, high uint64) {
	return philox(s.Seed, uint32(block), uint32(index), walker, s.lastWord(purpose))
}

// lastWord returns that of the counter.
func (s Streams) lastWord(purpose Purpose) uint32 { return uint32(s.N)<<8 | uint32(purpose) }

func (s Streams) fill(dst packed.Bits, purpose Purpose, index int, walker uint32) {
	dst = dst[:packed.Words(s.N)]
	drawn := drawFirstBlocks(dst, s.Seed, uint32(index), walker, s.lastWord(purpose))
	for k := drawn; k < len(dst); k += 2 {
		low, high := s.block(purpose, index, walker, k/2)
		dst[k] = low
		if k+1 < len(dst) {
			dst[k+1] = high
		}
	}
	packed.Trim(dst, s.N)
}
