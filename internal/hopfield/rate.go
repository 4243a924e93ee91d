package hopfield

import (
	"slices"

	"github.com/spinwalk/spinwalk/model"
)

// StartLevels returns the starting rates of a cue's silent and active neurons.
func StartLevels(job *model.Rate) [2]float32 {
	rule := HebbianOf(&job.Memory)
	silent := (1 - job.Contrast) * float64(rule.Activity) / float64(rule.Unit)
	return [2]float32{float32(silent), float32(silent + job.Contrast)}
}

// StartRates writes the N rates that a cue starts from into dst.
func StartRates(job *model.Rate, dst []float32, cue model.Bits) {
	levels := StartLevels(job)
	var fours [16][4]float32
	for code := range fours {
		fours[code] = [4]float32{levels[code&1], levels[code>>1&1], levels[code>>2&1], levels[code>>3&1]}
	}
	for k, word := range cue {
		rates := dst[64*k : min(64*k+64, job.N)]
		for ; len(rates) >= 4; rates, word = rates[4:], word>>4 {
			*(*[4]float32)(rates) = fours[word&15]
		}
		copy(rates, fours[word&15][:])
	}
}

// WeightFactor returns the factor between the memory's weights and those of the rate network.
func WeightFactor(job *model.Rate) float64 {
	if job.Weights != nil || job.LowActivity() {
		return 1
	}
	return 2
}

// Centre returns what is taken from each rate before it is weighted.
func Centre(job *model.Rate) float64 {
	if job.Centred && job.Weights == nil && !job.LowActivity() {
		return 0.5
	}
	return 0
}

// RecordRates adds rates to what the job records of a probe.
func RecordRates(job *model.Rate, probe *model.Relaxed, target model.Bits, rates []float32) {
	if job.History {
		probe.History = append(probe.History, slices.Clone(rates))
	}
	if job.Trace {
		measureRates(job, probe, target, rates)
		probe.Trace = append(probe.Trace, probe.Overlap)
	}
}

// FinishRates fills in a probe's result from its final rates.
func FinishRates(job *model.Rate, probe *model.Relaxed, target model.Bits, rates []float32) {
	measureRates(job, probe, target, rates)
	if job.KeepRates {
		probe.Final = slices.Clone(rates)
	}
}

func measureRates(job *model.Rate, probe *model.Relaxed, target model.Bits, rates []float32) {
	on, off := sumRates(target, rates)
	n := float64(job.N)
	active := float64(target.Count())
	probe.On = on / max(1, active)
	probe.Off = off / max(1, n-active)
	switch {
	case !job.LowActivity():
		probe.Overlap = (2*(on-off) + n - 2*active) / n
	case measuresByOwnActivity(&job.Memory, int(active)):
		probe.Overlap = ownOverlap(&job.Memory, int(active), on, off)
	default:
		probe.Overlap = (on/job.Activity - off/(1-job.Activity)) / n
	}
}

// sumRates returns the sums over the target's active and silent neurons.
func sumRates(target model.Bits, rates []float32) (on, off float64) {
	// Whole numbers add faster than floats in a chain, and the mask spares a branch.
	const unit = 1 << 40
	var all, active int64
	for k, word := range target {
		for _, rate := range rates[64*k : min(64*k+64, len(rates))] {
			parts := int64(rate * unit)
			all += parts
			active += parts & -int64(word&1)
			word >>= 1
		}
	}
	return float64(active) / unit, float64(all-active) / unit
}
