package hopfield

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/model"
)

const (
	// A pattern whose weight is below e^−negligible of the largest changes no float32.
	negligible = 40
	// A state has settled once no value moves by more than this share of the span.
	settled = 1e-6
	// A state equals a pattern if no value differs by more than this share of the span, which is less than a step of
	// 16 bits.
	indistinct = 1e-5
	// A distance is summed in stretches of this many values, and given up once it is too large to matter.
	stretchLength = 256
)

// Softmax is the memory of Ramsauer and others (2020), for real values. A step is x ← Σ softmax(β·similarity)·ξ, with
// the similarity −½‖x − ξ‖² over the values that the cue does not hide.
type Softmax struct {
	Patterns [][]float32
	Beta     float64
	// Span is the distance from black to white.
	Span float64
}

// DefaultBeta tells apart two pictures that differ by one grey level of 255 in one pixel.
func DefaultBeta(span float64) float64 { return 4e6 / (span * span) }

// A Descent is what became of a cue of a [Softmax] memory.
type Descent struct {
	Final []float32
	Steps int
	End   model.End
	// Nearest is the pattern that had the most weight in the last step.
	Nearest int
	// History and Energies have Steps+1 entries, if they are asked for. The energy is −ln Σ exp(β·similarity) / β,
	// divided by the number of values.
	History  [][]float32
	Energies []float64
}

// A stretch is a run of values, from one index up to another.
type stretch struct{ from, to int }

// visibleStretches leaves out the values that are NaN.
func visibleStretches(cue []float32) (stretches []stretch) {
	for i, value := range cue {
		last := len(stretches) - 1
		switch {
		case math.IsNaN(float64(value)):
		case last >= 0 && stretches[last].to == i && i-stretches[last].from < stretchLength:
			stretches[last].to++
		default:
			stretches = append(stretches, stretch{i, i + 1})
		}
	}
	return stretches
}

// squaredDistance returns +Inf if the distance passes the bound.
func squaredDistance(a, b []float32, visible []stretch, bound float64) float64 {
	kernels := linear.Fastest()
	var sum float64
	for _, s := range visible {
		sum += kernels.SquaredDistance(a[s.from:s.to], b[s.from:s.to])
		if sum > bound {
			return math.Inf(1)
		}
	}
	return sum
}

// similarities returns β times the similarity of each pattern, or −Inf where that cannot matter. It is quickest if
// the guess is the nearest pattern.
func (s Softmax) similarities(state []float32, visible []stretch, guess int) []float64 {
	similarities := make([]float64, len(s.Patterns))
	least := math.Inf(1)
	for k := range s.Patterns {
		mu := (guess + k) % len(s.Patterns)
		distance := squaredDistance(state, s.Patterns[mu], visible, least+2*negligible/s.Beta)
		least = min(least, distance)
		similarities[mu] = -s.Beta * distance / 2
	}
	return similarities
}

// blend returns the mean of the patterns, weighted by the softmax of their similarities.
func (s Softmax) blend(similarities []float64) []float32 {
	sums := make([]float64, len(s.Patterns[0]))
	largest := floats.Max(similarities)
	var total float64
	for mu, similarity := range similarities {
		if similarity < largest-negligible {
			continue
		}
		weight := math.Exp(similarity - largest)
		total += weight
		linear.Fastest().AddScaled(sums, s.Patterns[mu], weight)
	}
	mean := make([]float32, len(sums))
	for i, sum := range sums {
		mean[i] = float32(sum / total)
	}
	return mean
}

// Recall makes up to that many steps from a cue, whose hidden values are NaN.
func (s Softmax) Recall(ctx context.Context, cue []float32, steps int, record bool) (Descent, error) {
	visible := visibleStretches(cue)
	d := Descent{Final: cue}
	for {
		if err := ctx.Err(); err != nil {
			return d, err
		}
		if d.End != 0 && !record {
			return d, nil
		}
		similarities := s.similarities(d.Final, visible, d.Nearest)
		d.Nearest = floats.MaxIdx(similarities)
		if record {
			d.History = append(d.History, d.Final)
			d.Energies = append(d.Energies, 0-floats.LogSumExp(similarities)/s.Beta/float64(len(cue)))
		}
		if d.End != 0 {
			return d, nil
		}
		next := s.blend(similarities)
		d.Steps++
		if agree(next, d.Final, settled*s.Span) {
			d.End = model.FixedPoint
		} else if d.Steps == steps {
			d.End = model.SweepLimit
		}
		d.Final = next
	}
}

func agree(a, b []float32, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x)-float64(y)) <= tolerance })
}

// Closest returns the pattern that is closest to a state, and whether the state equals it. Otherwise the state is near
// it if the root mean square of their difference is at most a twentieth of the span, and their distance at most a
// quarter of that from the pattern to any other. The search is quickest if the guess is right.
func (s Softmax) Closest(state []float32, guess int) (closest int, isEqual, isNear bool) {
	all := visibleStretches(state)
	// Under a steep enough softmax, every farther pattern is given up early.
	steep := s
	steep.Beta = max(s.Beta, DefaultBeta(s.Span))
	closest = floats.MaxIdx(steep.similarities(state, all, guess))
	pattern := s.Patterns[closest]
	if agree(state, pattern, indistinct*s.Span) {
		return closest, true, false
	}
	distance := squaredDistance(state, pattern, all, math.Inf(1))
	for mu, other := range s.Patterns {
		if mu != closest && squaredDistance(pattern, other, all, 16*distance) < 16*distance {
			return closest, false, false
		}
	}
	return closest, false, math.Sqrt(distance/float64(len(state))) <= s.Span/20
}

// Unstable lists the patterns that a step moves.
func (s Softmax) Unstable(ctx context.Context) (unstable []int, err error) {
	// Only close patterns move each other, and those are also about as far from any one point. So each pattern is tried
	// against its neighbours in that order, and not against all.
	places := make([]float64, len(s.Patterns))
	order := make([]int, len(s.Patterns))
	point := s.randomPoint()
	for mu, pattern := range s.Patterns {
		order[mu] = mu
		places[mu] = math.Sqrt(linear.Fastest().SquaredDistance(pattern, point))
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	reach := math.Sqrt(2 * negligible / s.Beta)
	all := visibleStretches(s.Patterns[0])
	neighbours := s
	first := 0
	for k, mu := range order {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for places[order[first]] < places[mu]-reach {
			first++
		}
		neighbours.Patterns = nil
		for next := first; next < len(order) && places[order[next]] <= places[mu]+reach; next++ {
			neighbours.Patterns = append(neighbours.Patterns, s.Patterns[order[next]])
		}
		similarities := neighbours.similarities(s.Patterns[mu], all, k-first)
		isAlone := floats.Count(func(similarity float64) bool { return similarity >= -negligible }, similarities) == 1
		if !isAlone && !agree(neighbours.blend(similarities), s.Patterns[mu], indistinct*s.Span) {
			unstable = append(unstable, mu)
		}
	}
	slices.Sort(unstable)
	return unstable, nil
}

// randomPoint returns values within a span of the first pattern's. They are always the same.
func (s Softmax) randomPoint() []float32 {
	var generator random.SplitMix
	point := slices.Clone(s.Patterns[0])
	for i := range point {
		point[i] += float32(s.Span * float64(int64(generator.Next())) / (1 << 63))
	}
	return point
}

// Correlation is the overlap of real values, over those of the state that are not hidden. It is NaN if either side
// has just one value.
func Correlation(pattern, state []float32) float64 {
	var count, patternMean, stateMean float64
	for i, value := range state {
		if !math.IsNaN(float64(value)) {
			count++
			patternMean += float64(pattern[i])
			stateMean += float64(value)
		}
	}
	patternMean /= count
	stateMean /= count
	var product, patternSquares, stateSquares float64
	for i, value := range state {
		if x, y := float64(pattern[i])-patternMean, float64(value)-stateMean; !math.IsNaN(y) {
			product += x * y
			patternSquares += x * x
			stateSquares += y * y
		}
	}
	return product / math.Sqrt(patternSquares*stateSquares)
}
