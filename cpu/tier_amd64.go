package cpu

import (
	"slices"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C asmgen . -out ../kernels_amd64.s -pkg cpu

// Tiers lists the tiers that this processor can run, from slowest to fastest.
func Tiers() []Tier {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return []Tier{Portable}
	case !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasAVX512VBMI2 || !x.HasAVX512VPOPCNTDQ:
		return []Tier{Portable, AVX2}
	}
	return []Tier{Portable, AVX2, AVX512}
}

// vectorKernels has a kernel for each of fixedRows, and one for longer rows.
var vectorKernels = map[Tier][]kernel{
	AVX2:   {move128AVX2, move256AVX2, move512AVX2, move1024AVX2, move1536AVX2, moveWideAVX2},
	AVX512: {move128AVX512, move256AVX512, move512AVX512, move1024AVX512, move1536AVX512, moveWideAVX512},
}

func vectorKernel(t Tier, s shape) kernel {
	i, _ := slices.BinarySearch(fixedRows, s.rowWords)
	return vectorKernels[t][i]
}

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
