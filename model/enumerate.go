package model

import (
	"context"
	"math/bits"
	"slices"

	"gorgonia.org/tensor"
)

// Limits of an [Enumerate].
const (
	MaxEnumerateN = 41
	// MaxEnumerateLoad is the number of patterns looked at. The chance that any weights satisfy that
	// many is below 2⁻⁸⁷.
	MaxEnumerateLoad = 128
	// MaxListed is the most solutions whose clusters are found. They take about 350 MB.
	MaxListed = 1 << 24
)

// Enumerate is the job of testing all 2^N weight vectors against the patterns that a [Walk] has for
// the same seed.
type Enumerate struct {
	N int
	// Margin is the least stability of a learned pattern.
	Margin int
	// ClusterLoad, if not 0, asks for the solutions of that many patterns, and for the clusters at
	// that load and above.
	ClusterLoad int
}

// Validate returns an [InputError] if the job cannot be run.
func (e Enumerate) Validate() error {
	switch {
	case e.N < MinWalkN:
		return Invalid("n is %d, but a perceptron needs at least %d weights", e.N, MinWalkN)
	case e.N > MaxEnumerateN:
		return Invalid("n is %d, past the limit of %d for enumeration, whose time doubles with each weight", e.N, MaxEnumerateN)
	case e.Margin < 1 || e.Margin > e.N:
		return Invalid("margin is %d, but must be from 1 to n, which is %d", e.Margin, e.N)
	case e.ClusterLoad < 0 || e.ClusterLoad > MaxEnumerateLoad:
		return Invalid("clusters are asked for at %d patterns, but the load must be from 0 to %d", e.ClusterLoad, MaxEnumerateLoad)
	case e.ClusterLoad > 0 && uint64(1)<<e.N>>e.ClusterLoad > MaxListed/4:
		return Invalid("%d patterns leave about 2^%d solutions at n=%d, too many to keep in memory: clusters need at least %d patterns",
			e.ClusterLoad, e.N-e.ClusterLoad, e.N, e.N-bits.TrailingZeros(MaxListed/4))
	}
	return nil
}

// Farthest returns the most weights that may disagree with a learned pattern.
func (e Enumerate) Farthest() int { return farthest(e.N, e.Margin) }

// Pattern returns pattern mu of a seed, as the one word of its [Bits].
func (e Enumerate) Pattern(seed uint64, mu int) uint64 {
	var word [1]uint64
	Streams{N: e.N, Seed: seed}.Pattern(word[:], mu, nil)
	return word[0]
}

// EnumerateResult is the truth about one instance. A weight vector is the one word of its [Bits].
type EnumerateResult struct {
	Seed uint64
	N    int
	// Counts[k] is the number of solutions of the first k+1 patterns. It ends before the first 0.
	Counts []uint64
	// Best is the least of the vectors that satisfy the most patterns.
	Best uint64
	// Solutions lists those of the job's ClusterLoad in ascending order, and Clusters[k] describes
	// those of ClusterLoad+k patterns. Both are nil if there are none, or more than [MaxListed].
	Solutions []uint64
	Clusters  []Clusters
}

// Capacity returns the most patterns, from the first on, that any weights satisfy.
func (r EnumerateResult) Capacity() int { return len(r.Counts) }

// Weights returns Best as a vector of int8 ±1.
func (r EnumerateResult) Weights() *tensor.Dense { return dense(Bits{r.Best}.Signs(r.N), r.N) }

// Clusters describes how single flips connect the solutions at one load.
type Clusters struct {
	// Count is the number of clusters, and Isolated the number that have just one solution.
	Count, Isolated int
	// Largest is the number of solutions in the largest.
	Largest int
}

// Complete sorts the Solutions that a backend has found, and adds their Clusters.
func (e Enumerate) Complete(ctx context.Context, r *EnumerateResult) error {
	if len(r.Solutions) == 0 || r.Counts[e.ClusterLoad-1] > MaxListed {
		r.Solutions = nil
		return nil
	}
	slices.Sort(r.Solutions)
	left, forest := slices.Clone(r.Solutions), make(forest, len(r.Solutions))
	for load := e.ClusterLoad; load <= r.Capacity(); load++ {
		r.Clusters = append(r.Clusters, forest[:len(left)].connect(ctx, left, e.N))
		next := e.Pattern(r.Seed, load)
		left = slices.DeleteFunc(left, func(weights uint64) bool { return bits.OnesCount64(weights^next) > e.Farthest() })
	}
	return ctx.Err()
}

// A forest holds each solution's parent, or for a root the negated size of its cluster.
type forest []int32

func (f forest) connect(ctx context.Context, sorted []uint64, n int) (c Clusters) {
	for i := range f {
		f[i] = -1
	}
	// Raising the same weight in all solutions keeps their order, so one merge finds its flips.
	for bit := uint64(1); bit < 1<<n && ctx.Err() == nil; bit <<= 1 {
		j := 0
		for i, weights := range sorted {
			if weights&bit != 0 {
				continue
			}
			for j < len(sorted)-1 && sorted[j] < weights|bit {
				j++
			}
			if sorted[j] == weights|bit {
				f.join(f.root(int32(i)), f.root(int32(j)))
			}
		}
	}
	for _, parent := range f {
		if parent < 0 {
			c.Count, c.Largest = c.Count+1, max(c.Largest, int(-parent))
		}
		if parent == -1 {
			c.Isolated++
		}
	}
	return c
}

func (f forest) root(i int32) int32 {
	for f[i] >= 0 {
		if grandparent := f[f[i]]; grandparent >= 0 {
			f[i] = grandparent
		}
		i = f[i]
	}
	return i
}

func (f forest) join(a, b int32) {
	if f[a] > f[b] {
		a, b = b, a
	}
	if a != b {
		f[a], f[b] = f[a]+f[b], a
	}
}
