package hopfield

import (
	"math"

	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/model"
)

//go:generate go run -C ../../asmgen ./hopfield networks -out ../internal/hopfield/kernels_amd64.s

func kernelsOf(tier isa.Tier) *kernels {
	if tier == isa.Portable {
		return portable
	}
	k := &kernels{
		Kernels:        linear.KernelsOf(tier),
		sumSigns:       sumSignsAVX2,
		atLeast:        atLeastAVX2,
		maskedSum:      maskedSumAVX2,
		maskedAdd:      maskedAddAVX2,
		encode:         encodeAVX2,
		narrowLookup:   lookup{tabulateNarrowAVX2, scanNarrowAVX2},
		wideLookup:     lookup{tabulateWideAVX2, scanWideAVX2},
		mostLaneValues: math.MaxInt,
		tileCodes:      1024,
		narrowReach:    1 << 14,
		addColumns:     addColumnsAVX2,
		multiply:       multiplyAVX2,
		quantise:       quantiseAVX2,
		moveSums:       moveSumsAVX2,
		measureSizes:   measureSizesAVX2,
		shiftDown:      shiftDownAVX2,
		hebbianFields:  hebbianFieldsAVX2,
		tabulateLanes:  tabulateLanesAVX2,
		addPicks:       addPicksAVX2,
		scaleLanes:     scaleLanesAVX2,
		relax: map[model.Gain]relaxation{
			model.Sigmoid:         relaxSigmoidAVX2,
			model.ThresholdLinear: relaxLinearAVX2,
			model.StepGain:        relaxStepAVX2,
		},
	}
	if tier == isa.AVX512 {
		k.encode = encodeAVX512
		k.narrowLookup = lookup{tabulateNarrowAVX512, scanNarrowAVX512}
		k.wideLookup = lookup{tabulateWideAVX512, scanWideAVX512}
		k.narrowReach = 1 << 16
		// These scans are faster than the level 2 cache.
		k.tileCodes = 64
		k.quantise = quantiseAVX512
		k.hebbianFields = hebbianFieldsAVX512
		k.addColumns = addColumnsAVX512
		k.multiply = multiplyAVX512
		k.tabulateLanes = tabulateLanesAVX512
		k.addPicks = addPicksAVX512
		k.scaleLanes = scaleLanesAVX512
		k.mostLaneValues = 100_000
		k.relax = map[model.Gain]relaxation{
			model.Sigmoid:         relaxSigmoidAVX512,
			model.ThresholdLinear: relaxLinearAVX512,
			model.StepGain:        relaxStepAVX512,
		}
	}
	return k
}

// Each of these equals its portable namesake, but for the forms of codes and tables.

func sumSignsAVX2(x []int32) (all, negative int32)
func atLeastAVX2(dst []uint64, x []int32, least int32)
func maskedSumAVX2(x []int32, mask []uint64) (sum int32)
func maskedAddAVX2(x []int32, mask []uint64, marked, all int32)
func encodeAVX2(dst []codes, rows []uint64, stride int)
func tabulateNarrowAVX2(dst []table, x []int32)
func tabulateWideAVX2(dst []table, x []int32)
func scanNarrowAVX2(sums []int32, matrix []codes, stride int, tables []table)
func scanWideAVX2(sums []int32, matrix []codes, stride int, tables []table)
func addColumnsAVX2(sums []int32, panel [][block]int32, added, removed []int32)
func multiplyAVX2(fields, rates *[tileProbes][]float32, first int, panel [][tileNeurons]float32)
func quantiseAVX2(dst []int32, rates []float32, scale float32)
func moveSumsAVX2(totals []int64, sums []int32, factor int64)
func measureSizesAVX2(values []int64, mean int64) (digits, all uint64)
func shiftDownAVX2(dst []int32, values []int64, origin int64, shift int)
func hebbianFieldsAVX2(fields []float32, sums []int32, diagonal, rates []float32, scale, shift float32)
func tabulateLanesAVX2(table, inputs []laneVector, low, step float32)
func addPicksAVX2(sums []laneVector, all []picks, tables []laneVector)
func scaleLanesAVX2(dst, vectors []laneVector, factors []float32)
func relaxSigmoidAVX2(gaps *laneVector, rates, fields []float32, beta, threshold, step float32)
func relaxLinearAVX2(gaps *laneVector, rates, fields []float32, beta, threshold, step float32)
func relaxStepAVX2(gaps *laneVector, rates, fields []float32, beta, threshold, step float32)

func encodeAVX512(dst []codes, rows []uint64, stride int)
func tabulateNarrowAVX512(dst []table, x []int32)
func tabulateWideAVX512(dst []table, x []int32)
func scanNarrowAVX512(sums []int32, matrix []codes, stride int, tables []table)
func scanWideAVX512(sums []int32, matrix []codes, stride int, tables []table)
func addColumnsAVX512(sums []int32, panel [][block]int32, added, removed []int32)
func multiplyAVX512(fields, rates *[tileProbes][]float32, first int, panel [][tileNeurons]float32)
func quantiseAVX512(dst []int32, rates []float32, scale float32)
func hebbianFieldsAVX512(fields []float32, sums []int32, diagonal, rates []float32, scale, shift float32)
func tabulateLanesAVX512(table, inputs []laneVector, low, step float32)
func addPicksAVX512(sums []laneVector, all []picks, tables []laneVector)
func scaleLanesAVX512(dst, vectors []laneVector, factors []float32)
func relaxSigmoidAVX512(gaps *laneVector, rates, fields []float32, beta, threshold, step float32)
func relaxLinearAVX512(gaps *laneVector, rates, fields []float32, beta, threshold, step float32)
func relaxStepAVX512(gaps *laneVector, rates, fields []float32, beta, threshold, step float32)
