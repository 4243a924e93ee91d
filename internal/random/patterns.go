package random

import (
	"math"

	"github.com/spinwalk/spinwalk/internal/packed"
)

// An Instance is the patterns of a perceptron, with their labels folded in.
type Instance struct {
	streams Streams
	teacher packed.Bits
	given   []packed.Bits
}

// NewInstance returns the given patterns or, if there are none, those of the streams.
func NewInstance(streams Streams, hasTeacher bool, given []packed.Bits) Instance {
	instance := Instance{streams: streams, given: given}
	if hasTeacher {
		instance.teacher = packed.New(streams.N)
		streams.Teacher(instance.teacher)
	}
	return instance
}

// Pattern writes pattern mu into dst.
func (i Instance) Pattern(dst packed.Bits, mu int) {
	if i.given != nil {
		copy(dst, i.given[mu])
		return
	}
	i.streams.Pattern(dst, mu, i.teacher)
}

// copyBits is the precision of the probability with which a correlated pattern copies the prototype.
const copyBits = 16

// CopyChance returns the probability, in units of 2⁻¹⁶, with which patterns copy each value of a prototype, so that
// their mean overlap is the correlation.
func CopyChance(correlation float64) int {
	return int(math.Round(math.Sqrt(correlation) * (1 << copyBits)))
}

// SparseMemory writes pattern mu of a Hopfield network into dst, with exactly that many active neurons.
func (s Streams) SparseMemory(dst packed.Bits, mu, active int) {
	Subset(dst, s.N, active, s.Generator(ForMemories, mu))
}

// BernoulliMemory writes pattern mu of a Hopfield network into dst. Each neuron is active with the probability
// numerator/denominator, exactly.
func (s Streams) BernoulliMemory(dst packed.Bits, mu int, numerator, denominator int64) {
	generator := s.Generator(ForMemories, mu)
	for k := range dst {
		// A neuron is settled by the first draw in which its bit is set, and takes the binary digit of the probability
		// that has the number of that draw.
		dst[k] = 0
		remainder := numerator
		for open := uint64(math.MaxUint64); open != 0; {
			settled := open & generator.Next()
			open &^= settled
			remainder *= 2
			if remainder >= denominator {
				remainder -= denominator
				dst[k] |= settled
			}
		}
	}
	packed.Trim(dst, s.N)
}

// Memory writes pattern mu of a Hopfield network into dst. Two patterns have the mean overlap correlation.
func (s Streams) Memory(dst packed.Bits, mu int, correlation float64) {
	generator := s.Generator(ForMemories, mu)
	for k := range dst {
		dst[k] = generator.Next()
	}
	if correlation > 0 {
		chance := CopyChance(correlation)
		prototype := s.Generator(ForPrototype, 0)
		for k := range dst {
			copied := biasedWord(chance, &generator)
			dst[k] = dst[k]&^copied | prototype.Next()&copied
		}
	}
	packed.Trim(dst, s.N)
}

// biasedWord returns 64 bits, each set with the probability chance/2¹⁶.
func biasedWord(chance int, generator *SplitMix) (word uint64) {
	// Each binary digit of the chance, from the last, halves the probability or its complement.
	for digit := range copyBits {
		draw := generator.Next()
		if chance>>digit&1 != 0 {
			word |= draw
		} else {
			word &= draw
		}
	}
	if chance == 1<<copyBits {
		return math.MaxUint64
	}
	return word
}

// Subset marks count of n places in dst, all subsets being equally likely, by Floyd's algorithm.
func Subset(dst packed.Bits, n, count int, generator SplitMix) {
	clear(dst)
	for last := n - count; last < n; last++ {
		place := generator.Below(last + 1)
		// Arithmetic takes the last place for one that is marked already. A branch would often be mispredicted.
		place ^= (place ^ last) & -int(dst[place>>6]>>(place&63)&1)
		dst.Flip(place)
	}
}
