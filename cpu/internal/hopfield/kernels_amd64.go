package hopfield

import (
	"github.com/spinwalk/spinwalk/cpu/internal/isa"
	"github.com/spinwalk/spinwalk/model"
)

//go:generate go run -C ../../asmgen ./hopfield -out ../internal/hopfield/kernels_amd64.s

func kernelsOf(tier isa.Tier) *kernels {
	if tier == isa.Portable {
		return portable
	}
	k := &kernels{
		overlapsAVX2, sumSignsAVX2, atLeastAVX2, maskedSumAVX2, maskedAddAVX2, encodeAVX2, tabulateAVX2, scanNarrowAVX2, scanWideAVX2,
		addColumnsAVX2, multiplyAVX2, quantiseAVX2, hebbianFieldsAVX2, tabulateRanksAVX2, addPicksAVX2, scaleRanksAVX2,
		map[model.Gain]relaxation{model.Sigmoid: relaxSigmoidAVX2, model.ThresholdLinear: relaxLinearAVX2, model.StepGain: relaxStepAVX2},
	}
	if tier == isa.AVX512 {
		k.overlaps, k.scanNarrow, k.scanWide, k.addColumns, k.multiply = overlapsAVX512, scanNarrowAVX512, scanWideAVX512, addColumnsAVX512, multiplyAVX512
		k.tabulateRanks, k.addPicks, k.scaleRanks = tabulateRanksAVX512, addPicksAVX512, scaleRanksAVX512
		k.relax = map[model.Gain]relaxation{model.Sigmoid: relaxSigmoidAVX512, model.ThresholdLinear: relaxLinearAVX512, model.StepGain: relaxStepAVX512}
	}
	return k
}

// Each of these equals its portable namesake, but that a table is stored as planes of bytes.

func overlapsAVX2(dst []int32, rows, state []uint64, n int32)
func sumSignsAVX2(x []int32) (all, negative int32)
func atLeastAVX2(dst []uint64, x []int32, least int32)
func maskedSumAVX2(x []int32, mask []uint64) (sum int32)
func maskedAddAVX2(x []int32, mask []uint64, marked, all int32)
func encodeAVX2(dst []codes, rows []uint64, stride int)
func tabulateAVX2(dst []table, x []int32)
func scanNarrowAVX2(sums []int32, matrix []codes, stride int, tables []table)
func scanWideAVX2(sums []int32, matrix []codes, stride int, tables []table)
func addColumnsAVX2(sums []int32, panel [][block]int32, added, removed []int32)
func multiplyAVX2(fields, rates *[tileProbes][]float32, first int, panel [][tileNeurons]float32)
func quantiseAVX2(dst []int32, rates []float32, scale float32)
func hebbianFieldsAVX2(fields []float32, sums []int32, diagonal, rates []float32, scale, shift float32)
func tabulateRanksAVX2(table, inputs []rank, low, step float32)
func addPicksAVX2(sums []rank, all []picks, tables []rank)
func scaleRanksAVX2(dst, ranks []rank, factors []float32)
func relaxSigmoidAVX2(gaps *rank, rates, fields []float32, beta, threshold, step float32)
func relaxLinearAVX2(gaps *rank, rates, fields []float32, beta, threshold, step float32)
func relaxStepAVX2(gaps *rank, rates, fields []float32, beta, threshold, step float32)

func overlapsAVX512(dst []int32, rows, state []uint64, n int32)
func scanNarrowAVX512(sums []int32, matrix []codes, stride int, tables []table)
func scanWideAVX512(sums []int32, matrix []codes, stride int, tables []table)
func addColumnsAVX512(sums []int32, panel [][block]int32, added, removed []int32)
func multiplyAVX512(fields, rates *[tileProbes][]float32, first int, panel [][tileNeurons]float32)
func tabulateRanksAVX512(table, inputs []rank, low, step float32)
func addPicksAVX512(sums []rank, all []picks, tables []rank)
func scaleRanksAVX512(dst, ranks []rank, factors []float32)
func relaxSigmoidAVX512(gaps *rank, rates, fields []float32, beta, threshold, step float32)
func relaxLinearAVX512(gaps *rank, rates, fields []float32, beta, threshold, step float32)
func relaxStepAVX512(gaps *rank, rates, fields []float32, beta, threshold, step float32)
