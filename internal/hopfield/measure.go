package hopfield

import (
	"slices"

	"github.com/spinwalk/spinwalk/internal/hopfield/lowactivity"
	"github.com/spinwalk/spinwalk/model"
)

// Overlap returns the overlap of a binary state with a pattern.
func Overlap(m *model.Memory, pattern, state model.Bits) float64 {
	distance := pattern.Distance(state)
	if !m.LowActivity() {
		return float64(m.N-2*distance) / float64(m.N)
	}
	inPattern := pattern.Count()
	inState := state.Count()
	inBoth := (inPattern + inState - distance) / 2
	if measuresByOwnActivity(m, inPattern) {
		return ownOverlap(m, inPattern, float64(inBoth), float64(inState-inBoth))
	}
	rule := HebbianOf(m)
	return float64(rule.Unit*(rule.Unit*int64(inBoth)-rule.Activity*int64(inState))) / float64(rule.Scale)
}

// measuresByOwnActivity reports whether the overlap with a low-activity pattern of that many active neurons needs
// the pattern's own activity in place of the rule's.
func measuresByOwnActivity(m *model.Memory, active int) bool {
	return !m.NominalOverlap && int64(active)*lowactivity.Unit != lowactivity.Parts(m.Activity)*int64(m.N)
}

// ownOverlap returns the overlap with a low-activity pattern of that many active neurons, given the summed activity
// of a state on those neurons and on the others. It is 1 less the shares of misses and of false alarms.
func ownOverlap(m *model.Memory, active int, on, off float64) float64 {
	misses := (float64(active) - on) / float64(max(1, active))
	falseAlarms := off / float64(max(1, m.N-active))
	return 1 - misses - falseAlarms
}

// RecordState adds a state to what the job records of a probe. It reads either the patterns or, if the memory needs
// a matrix, asks for the energy under that.
func RecordState(job *model.Recall, probe *model.Recalled, target, state model.Bits, patterns []model.Bits,
	matrixEnergy func() float64,
) {
	if job.History {
		probe.History = append(probe.History, slices.Clone(state))
	}
	if !job.Trace {
		return
	}
	moment := model.Moment{Overlap: Overlap(&job.Memory, target, state)}
	switch {
	case job.NeedsMatrix():
		moment.Energy = matrixEnergy()
	case job.Rule == model.Dense && job.Order != 2:
		moment.Energy = denseEnergy(&job.Memory, patterns, state)
	default:
		moment.Energy = hebbianEnergy(job, patterns, state)
	}
	probe.Trace = append(probe.Trace, moment)
}

// hebbianEnergy returns the energy per neuron. Each pattern's term is the product of the state's sums with the two
// factors of the rule.
func hebbianEnergy(job *model.Recall, patterns []model.Bits, state model.Bits) float64 {
	rule := HebbianOf(&job.Memory)
	n := int64(job.N)
	active := int64(state.Count())
	var sum float64
	for _, pattern := range patterns {
		distance := int64(pattern.Distance(state))
		post := n - 2*distance
		pre := n - 2*distance
		diagonal := n
		if job.LowActivity() {
			inBoth := (int64(pattern.Count()) + active - distance) / 2
			post = rule.Unit*inBoth - rule.Offset*active
			pre = rule.Unit*inBoth - rule.Activity*active
			diagonal = rule.Diagonal(active, inBoth)
		}
		sum += float64(float64(post) * float64(pre))
		if !job.SelfCoupling {
			sum -= float64(diagonal)
		}
	}
	return (float64(job.Threshold*float64(active)) - sum/float64(2*rule.Scale)) / float64(n)
}
