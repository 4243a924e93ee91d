package walk

import (
	"slices"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/random"
)

//go:generate go run -C ../../asmgen ./walk -out ../internal/walk/kernels_amd64.s

// vectorKernels has a kernel for each of fixedRows, and one for longer rows.
var vectorKernels = map[isa.Tier][]kernel{
	isa.AVX2:   {move128AVX2, move256AVX2, move512AVX2, move1024AVX2, move1536AVX2, moveWideAVX2},
	isa.AVX512: {move128AVX512, move256AVX512, move512AVX512, move1024AVX512, move1536AVX512, moveWideAVX512},
}

func vectorKernel(t isa.Tier, s shape) kernel {
	i, _ := slices.BinarySearch(fixedRows, s.rowWords)
	return vectorKernels[t][i]
}

func tableStepperFor(t isa.Tier) tableStepper {
	if t == isa.Portable {
		return stepByTable
	}
	return stepByTableBMI2
}

// stepByTableBMI2 equals stepByTable.
func stepByTableBMI2(
	sliceTargets []state,
	at state,
	generator random.SplitMix,
	left int64,
) (end state, after random.SplitMix, unused int64)

// Each of these equals moveWalkers, for a limit of at least 1 and up to the number of weights in
// its name.

func move128AVX2(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move256AVX2(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move512AVX2(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move1024AVX2(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move1536AVX2(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func moveWideAVX2(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move128AVX512(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move256AVX512(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move512AVX512(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move1024AVX512(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func move1536AVX512(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
func moveWideAVX512(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)
