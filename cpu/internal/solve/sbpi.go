package solve

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/parallel"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/solve"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// An sbpiSolver runs SBPI.
type sbpiSolver struct {
	sbpiState
	job     *model.Solve
	kernels *kernels
	threads int
}

// An sbpiState is an attempt, as the kernels see it. A weight's hidden state h is kept as the two's complement of
// (h−1)/2, one bit to a plane, so that a whole vector of states changes at once. The weights themselves are the negated
// sign bits.
type sbpiState struct {
	// There are count patterns of that many words each, and a vector's worth of spare words after the last.
	patterns               []uint64
	count, words, farthest int
	generator              random.SplitMix

	// These, and each plane, are padded to whole vectors. Inside marks the weights, as against the padding.
	weights, inside model.Bits
	// overflowed marks the states that the last change took out of the range of the planes.
	overflowed model.Bits
	// planes holds the bits below the sign, lowest first. It grows when a state needs one more.
	planes []uint64
}

// widestWords is the number of words in the widest vector.
const widestWords = 8

func newSBPISolver(job *model.Solve, kernels *kernels, threads int) *sbpiSolver {
	// The kernels read two words at least.
	words := max(2, packed.Words(job.N))
	padded := whole.RoundUp(words, widestWords)
	state := sbpiState{
		patterns:   buffer.Aligned[uint64](job.Load*words + widestWords),
		count:      job.Load,
		words:      words,
		farthest:   solve.Window(job).Farthest,
		weights:    buffer.Aligned[uint64](padded),
		inside:     buffer.Aligned[uint64](padded),
		overflowed: buffer.Aligned[uint64](padded),
		// Few attempts need more planes, which then lose only their alignment.
		planes: buffer.Aligned[uint64](16 * padded),
	}
	state.inside.Negate(job.N)
	return &sbpiSolver{sbpiState: state, job: job, kernels: kernels, threads: threads}
}

func (s *sbpiState) pattern(mu int) model.Bits { return s.patterns[mu*s.words:][:s.words] }

func (s *sbpiSolver) load(ctx context.Context, instance random.Instance) {
	parallel.Ranges(s.threads, s.job.Load, func(from, to int) {
		for mu := from; mu < to && ctx.Err() == nil; mu++ {
			instance.Pattern(s.pattern(mu), mu)
		}
	})
}

func (s *sbpiSolver) attempt(ctx context.Context, streams random.Streams, best model.Bits) (sweeps int) {
	// A cancellation is noticed after this many presentations.
	const stretch = 1024
	streams.Start(s.weights, 0)
	s.planes = s.planes[:0]
	s.generator = streams.Moves()
	for fewest := s.job.Load + 1; fewest > 0 && sweeps < s.job.MaxSweeps; sweeps++ {
		for left := s.job.Load; left > 0; left -= stretch {
			if ctx.Err() != nil {
				return sweeps
			}
			s.present(min(left, stretch))
		}
		if errors := s.errors(fewest); errors < fewest {
			fewest = errors
			copy(best, s.weights)
		}
	}
	return sweeps
}

// present shows that many patterns, drawn at random.
func (s *sbpiSolver) present(count int) {
	for left := count; left > 0; {
		var overflows bool
		left, overflows = s.kernels.present(&s.sbpiState, left)
		if overflows {
			s.addPlane()
		}
	}
}

// addPlane extends the sign of each state, but for those that have overflowed.
func (s *sbpiSolver) addPlane() {
	s.planes = slices.Grow(s.planes, len(s.weights))
	for k, weights := range s.weights {
		s.planes = append(s.planes, ^weights^s.overflowed[k])
	}
}

// errors counts the patterns that are not learned, but stops soon after there are enough.
func (s *sbpiSolver) errors(enough int) (errors int) {
	const stretch = 32
	for mu := 0; mu < s.job.Load && errors < enough; mu += stretch {
		errors += s.kernels.countErrors(&s.sbpiState, mu, min(mu+stretch, s.job.Load))
	}
	return errors
}

// present shows up to most patterns, but stops when a hidden state overflows.
func present(s *sbpiState, most int) (left int, overflows bool) {
	for left = most; left > 0 && !overflows; left-- {
		mu, rest := bits.Mul64(s.generator.Next(), uint64(s.count))
		switch distance := s.pattern(int(mu)).Distance(s.weights); {
		case distance > s.farthest:
			overflows = strengthen(s, int(mu), 0)
		case distance == s.farthest && rest>>32 < solve.SBPIChance:
			// A barely learned pattern strengthens only the weights that agree with it.
			overflows = strengthen(s, int(mu), math.MaxUint64)
		}
	}
	return left, overflows
}

// countErrors counts the patterns of a range that are not learned.
func countErrors(s *sbpiState, from, to int) (errors int) {
	for mu := from; mu < to; mu++ {
		if s.pattern(mu).Distance(s.weights) > s.farthest {
			errors++
		}
	}
	return errors
}

// strengthen adds twice pattern mu to the hidden states. If spared is all ones and not 0, it leaves out those of the
// weights that disagree with the pattern.
func strengthen(s *sbpiState, mu int, spared uint64) (overflows bool) {
	pattern := s.pattern(mu)
	weights, inside, carry := s.weights[:len(pattern)], s.inside[:len(pattern)], s.overflowed[:len(pattern)]
	for k, up := range pattern {
		carry[k] = inside[k] &^ ((up ^ weights[k]) & spared)
	}
	for rest := s.planes; len(rest) > 0; rest = rest[len(s.weights):] {
		plane := rest[:len(pattern)]
		for k, up := range pattern {
			old, c := plane[k], carry[k]
			plane[k], carry[k] = old^c, c&^(old^up)
		}
	}
	// A carry that is left either crosses zero or, going away from zero, overflows.
	var anyOverflow uint64
	for k, up := range pattern {
		differ := up ^ weights[k]
		weights[k] ^= carry[k] & differ
		carry[k] &^= differ
		anyOverflow |= carry[k]
	}
	return anyOverflow != 0
}
