package model

import (
	"math"
	"math/bits"
)

const (
	forMemories purpose = 32 + iota
	forPrototype
	forCues
	forOrder
	forHeat
)

func (m *Memory) generator(seed uint64, p purpose, index int) SplitMix {
	state, _ := Streams{N: m.N, Seed: seed}.block(p, index, 0, 0)
	return SplitMix(state)
}

// copyBits is the precision of the probability with which a correlated pattern copies the prototype.
const copyBits = 16

// CopyChance returns the probability, in units of 2⁻¹⁶, that a value of a drawn pattern is the prototype's.
func (m *Memory) CopyChance() int { return int(math.Round(math.Sqrt(m.Correlation) * (1 << copyBits))) }

// Pattern writes pattern mu of a seed into dst, which has [Words](N) words.
func (m *Memory) Pattern(dst Bits, seed uint64, mu int) {
	if m.Stored != nil {
		copy(dst, m.Stored.Rows[mu])
		return
	}
	random := m.generator(seed, forMemories, mu)
	if m.LowActivity() {
		drawSubset(dst, m.N, m.Active(), random)
		return
	}
	for k := range dst {
		dst[k] = random.Next()
	}
	if chance := m.CopyChance(); chance > 0 {
		prototype := m.generator(seed, forPrototype, 0)
		for k := range dst {
			// Each binary digit of the chance, from the last, halves the probability or its complement.
			var copied uint64
			for digit := range copyBits {
				if draw := random.Next(); chance>>digit&1 != 0 {
					copied |= draw
				} else {
					copied &= draw
				}
			}
			copied |= -uint64(chance >> copyBits)
			dst[k] = dst[k]&^copied | prototype.Next()&copied
		}
	}
	dst.trim(m.N)
}

// Patterns returns the patterns of a seed, for the memory of a valid job.
func (m *Memory) Patterns(seed uint64) *Patterns {
	patterns := &Patterns{N: m.N, Rows: make([]Bits, m.P)}
	for mu := range patterns.Rows {
		patterns.Rows[mu] = NewBits(m.N)
		m.Pattern(patterns.Rows[mu], seed, mu)
	}
	return patterns
}

// OrthogonalPatterns returns count balanced, orthogonal patterns of n values: Walsh functions.
func OrthogonalPatterns(n, count int) (*Patterns, error) {
	if err := (Memory{N: n, P: count, Rule: Hebb}).validate(); err != nil {
		return nil, err
	}
	if period := 1 << bits.Len(uint(count)); n%period != 0 {
		return nil, Invalid("%d orthogonal patterns need n to be a multiple of %d, but it is %d", count, period, n)
	}
	patterns := &Patterns{N: n, Rows: make([]Bits, count)}
	for mu := range patterns.Rows {
		patterns.Rows[mu] = NewBits(n)
		for i := range n {
			patterns.Rows[mu][i>>6] |= uint64(bits.OnesCount(uint(i&(mu+1)))&1) << (i & 63)
		}
	}
	return patterns, nil
}

// drawSubset marks count of n places, all subsets being equally likely, by Floyd's algorithm.
func drawSubset(dst Bits, n, count int, random SplitMix) {
	clear(dst)
	for last := n - count; last < n; last++ {
		place := random.Below(last + 1)
		if dst.Has(place) {
			place = last
		}
		dst.Flip(place)
	}
}

// Target writes the target of a probe into dst.
func (p *Probing) Target(dst Bits, m *Memory, seed uint64, probe int) {
	if p.Cues != nil {
		copy(dst, p.Cues.Rows[probe%len(p.Cues.Rows)])
	} else {
		m.Pattern(dst, seed, probe%m.P)
	}
}

// Cue writes the noisy copy of a probe's target into dst.
func (p *Probing) Cue(dst, target Bits, m *Memory, seed uint64, probe int) {
	if p.Noise == 0 {
		copy(dst, target)
		return
	}
	drawSubset(dst, m.N, p.Flips(m.N), m.generator(seed, forCues, probe))
	for k, word := range target {
		dst[k] ^= word
	}
}

// Generators returns those of a probe. Under [Async], step t of each sweep swaps place t of the
// order, which starts as 0, …, N-1, with place t + order.Below(N-t), and updates the neuron that is
// then at t. Each update draws once from heat.
func (r *Recall) Generators(seed uint64, probe int) (order, heat SplitMix) {
	if r.Dynamics == Async {
		order = r.generator(seed, forOrder, probe)
	}
	if r.Temperature > 0 {
		heat = r.generator(seed, forHeat, probe)
	}
	return order, heat
}

const logarithmUnit = 1 << 22

var logarithms = func() (table [257]int32) {
	for i := range table {
		table[i] = int32(math.Round(math.Log2(1+float64(i)/256) * logarithmUnit))
	}
	return table
}()

// Logarithms returns the table behind [Logistic]: 2²²·log₂(1 + i/256), rounded.
func Logarithms() [257]int32 { return logarithms }

// Logistic turns a draw, read as a fraction u, into 2²²·log₂(u/(1−u)), in whole-number arithmetic.
// Probabilities derived from it have a relative error below 10⁻⁵.
func Logistic(draw uint64) int32 { return logarithm(draw|1) - logarithm(^draw|1) }

func logarithm(x uint64) int32 {
	zeros := bits.LeadingZeros64(x)
	x <<= zeros & 63
	i, between := x>>55&255, int32(x>>39&0xFFFF)
	return logarithms[i] + (logarithms[i+1]-logarithms[i])*between>>16 - int32(zeros)*logarithmUnit
}
