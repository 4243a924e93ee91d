package model

import (
	"math"
	"math/bits"
	"sync"
)

const (
	forNeuronNoise purpose = 64 + iota
	forNeuronStart
	forWiring
	forAssemblies
)

// Xoshiro is the state of the xoshiro128++ generator of Blackman and Vigna (ACM TOMS 2021). Each
// neuron has one, and draws from it once in every step.
type Xoshiro [4]uint32

// Next returns the next 32 random bits.
func (s *Xoshiro) Next() uint32 {
	a, b, c, d := s[0], s[1], s[2]^s[0], s[3]^s[1]
	draw := bits.RotateLeft32(a+s[3], 7) + a
	s[0], s[1], s[2], s[3] = a^d, b^c, c^b<<9, bits.RotateLeft32(d, 11)
	return draw
}

// NeuronNoise returns the generator of a neuron's noise.
func (s Streams) NeuronNoise(neuron int) Xoshiro {
	low, high := s.block(forNeuronNoise, neuron, 0, 0)
	return Xoshiro{uint32(low), uint32(low >> 32), uint32(high), uint32(high >> 32)}
}

func (s Streams) neuronStart(neuron int) uint32 {
	low, _ := s.block(forNeuronStart, neuron, 0, 0)
	return uint32(low)
}

// Wiring returns the generator of a neuron's sources.
func (s Streams) Wiring(neuron int) SplitMix {
	state, _ := s.block(forWiring, neuron, 0, 0)
	return SplitMix(state)
}

// NoiseLevels is the number of values that a [NoiseTable] can give.
const NoiseLevels = 1 << levelBits

const levelBits = 10

// A NoiseTable turns 32 random bits into a whole number by Walker's alias method. The probabilities
// are exact multiples of 2⁻³².
type NoiseTable struct {
	// The low bits of a draw choose a level. Its entry has the level's alias in those bits, and
	// above them the bound below which the rest of the draw, read with a sign, keeps the level.
	Entries [NoiseLevels]int32
	// Lowest is the value of level 0.
	Lowest int32
}

// Draw returns the value for the random bits.
func (t *NoiseTable) Draw(random uint32) int32 {
	const mask = NoiseLevels - 1
	entry := t.Entries[random&mask]
	if int32(random|mask) < entry {
		entry = int32(random)
	}
	return entry&mask + t.Lowest
}

func newNoiseTable(weights *[NoiseLevels]float64, lowest int) *NoiseTable {
	const capacity = 1 << (32 - levelBits)
	var total float64
	for _, w := range weights {
		total += w
	}
	var shares [NoiseLevels]int64
	left, mode := int64(1<<32), 0
	for k, w := range weights {
		shares[k] = int64(math.Round(w / total * (1 << 32)))
		left -= shares[k]
		if w > weights[mode] {
			mode = k
		}
	}
	shares[mode] += left

	t := &NoiseTable{Lowest: int32(lowest)}
	var poor, rich []int
	for k, share := range shares {
		t.Entries[k] = int32(k)
		if share < capacity {
			poor = append(poor, k)
		} else {
			rich = append(rich, k)
		}
	}
	for ; len(poor) > 0; poor = poor[1:] {
		k, donor := poor[0], rich[0]
		t.Entries[k] = int32(shares[k]-capacity/2)<<levelBits | int32(donor)
		if shares[donor] -= capacity - shares[k]; shares[donor] < capacity {
			poor, rich = append(poor, donor), rich[1:]
		}
	}
	return t
}

// gaussianWidth is the standard deviation of [GaussianNoise]. Its table then reaches out to where
// the probabilities fall below 2⁻³².
const gaussianWidth = 80

// GaussianNoise returns the table of a normal distribution on the whole numbers, whose moments are
// those of the continuous one. The table is shared and must not be changed.
func GaussianNoise() *NoiseTable { return gaussianNoise() }

var gaussianNoise = sync.OnceValue(func() *NoiseTable {
	var weights [NoiseLevels]float64
	for k := range weights {
		z := float64(k-NoiseLevels/2) / gaussianWidth
		weights[k] = seriesExp(float64(-z * z / 2))
	}
	return newNoiseTable(&weights, -NoiseLevels/2)
})

// maxArrivals is the largest mean whose Poisson distribution fits a table.
const maxArrivals = 5000

func poissonNoise(mean float64) *NoiseTable {
	var weights [NoiseLevels]float64
	lowest := max(0, int(mean)-NoiseLevels/2)
	mode := int(mean) - lowest
	weights[mode] = 1
	for k := mode + 1; k < NoiseLevels; k++ {
		weights[k] = weights[k-1] * mean / float64(lowest+k)
	}
	for k := mode; k > 0; k-- {
		weights[k-1] = weights[k] * float64(lowest+k) / mean
	}
	return newNoiseTable(&weights, lowest)
}
