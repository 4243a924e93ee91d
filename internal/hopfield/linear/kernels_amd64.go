package linear

import "github.com/spinwalk/spinwalk/internal/isa"

//go:generate go run -C ../../../cpu/asmgen ./hopfield linear -out ../../internal/hopfield/linear/kernels_amd64.s

// KernelsOf returns the kernels of a tier.
func KernelsOf(tier isa.Tier) *Kernels {
	if tier == isa.Portable {
		return portable
	}
	k := &Kernels{
		Overlaps:           overlapsAVX2,
		squaredDistance:    squaredDistanceAVX2,
		addScaled:          addScaledAVX2,
		addProducts:        addProductsAVX2,
		addProducts4:       addProducts4AVX2,
		solveByMultiplying: solveByMultiplyingAVX2,
		solveByDividing:    solveByDividingAVX2,
		tabulateSigns:      tabulateSignsAVX2,
		addEntries:         addEntriesAVX2,
		scaleStrip:         scaleStripAVX2,
		narrow:             narrowAVX2,
		magnitudes:         magnitudesAVX2,
		roundBlocks:        roundBlocksAVX2,
		TransposeTile:      transposeTileAVX2,
		symmetriseTiles:    symmetriseTilesAVX2,
	}
	if tier == isa.AVX512 {
		k.addProducts = addProductsAVX512
		k.addProducts4 = addProducts4AVX512
		k.solveByMultiplying = solveByMultiplyingAVX512
		k.solveByDividing = solveByDividingAVX512
		k.tabulateSigns = tabulateSignsAVX512
		k.addEntries = addEntriesAVX512
		k.scaleStrip = scaleStripAVX512
		k.roundBlocks = roundBlocksAVX512
		k.Overlaps = overlapsAVX512
	}
	return k
}

// Each of these equals its portable namesake.

func overlapsAVX2(dst []int32, rows, state []uint64, n int32)
func squaredDistanceAVX2(a, b []float32) float64
func addScaledAVX2(sums []float64, values []float32, factor float64)
func scaleStripAVX2(values *strip, factor float64)
func narrowAVX2(dst [][Band]float32, values [][Band]float64)
func magnitudesAVX2(values []float32) (sum, largest float32)
func roundBlocksAVX2(dst [][Block]int32, stride int, weights [][Block]float32, scale float64) (sum int32)
func transposeTileAVX2(dst *float32, dstStride int, src *float32, srcStride int)
func symmetriseTilesAVX2(a, b *float32, stride int)
func addProductsAVX2(sums []strip, factors []float64, stride int, terms []strip)
func addProducts4AVX2(sums []strip, factors []float64, stride int, terms []strip)
func solveByMultiplyingAVX2(sums []strip, factors []float64, stride int, terms []strip, scales []float64)
func solveByDividingAVX2(sums []strip, factors []float64, stride int, terms []strip, scales []float64)
func tabulateSignsAVX2(table *signTable, terms *[groupPatterns]*[Band]float64)
func addEntriesAVX2(sums [][Band]float64, codes []signCodes, tables []signTable)

func overlapsAVX512(dst []int32, rows, state []uint64, n int32)
func scaleStripAVX512(values *strip, factor float64)
func roundBlocksAVX512(dst [][Block]int32, stride int, weights [][Block]float32, scale float64) (sum int32)
func addProductsAVX512(sums []strip, factors []float64, stride int, terms []strip)
func addProducts4AVX512(sums []strip, factors []float64, stride int, terms []strip)
func solveByMultiplyingAVX512(sums []strip, factors []float64, stride int, terms []strip, scales []float64)
func solveByDividingAVX512(sums []strip, factors []float64, stride int, terms []strip, scales []float64)
func tabulateSignsAVX512(table *signTable, terms *[groupPatterns]*[Band]float64)
func addEntriesAVX512(sums [][Band]float64, codes []signCodes, tables []signTable)
