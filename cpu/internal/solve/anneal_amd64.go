package solve

import (
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/random"
)

//go:generate go run -C ../../asmgen ./anneal -out ../internal/solve/anneal_amd64.s

var vectorAnnealing = map[isa.Tier]*annealKernels{
	isa.AVX2: {
		draw:         drawProposalsAVX2,
		vectorWords:  4,
		step:         metropolisStepAVX2,
		linear:       metropolisLinearAVX2,
		crossEntropy: metropolisCrossEntropyAVX2,
		shortStep:    metropolisStepShortAVX2,
		shortLinear:  metropolisLinearShortAVX2,
	},
	isa.AVX512: {
		draw:         drawProposalsAVX512,
		vectorWords:  8,
		step:         metropolisStepAVX512,
		linear:       metropolisLinearAVX512,
		crossEntropy: metropolisCrossEntropyAVX512,
		shortStep:    metropolisStepShortAVX512,
		shortLinear:  metropolisLinearShortAVX512,
	},
}

func drawProposalsAVX2(dst *proposals, generator random.SplitMix, replicas, n int)
func drawProposalsAVX512(dst *proposals, generator random.SplitMix, replicas, n int)

// None of these may be given an empty range.

func metropolisStepAVX2(c *chain, from, to int) (solved bool)
func metropolisStepShortAVX2(c *chain, from, to int) (solved bool)
func metropolisLinearAVX2(c *chain, from, to int) (solved bool)
func metropolisLinearShortAVX2(c *chain, from, to int) (solved bool)
func metropolisCrossEntropyAVX2(c *chain, from, to int) (solved bool)

func metropolisStepAVX512(c *chain, from, to int) (solved bool)
func metropolisStepShortAVX512(c *chain, from, to int) (solved bool)
func metropolisLinearAVX512(c *chain, from, to int) (solved bool)
func metropolisLinearShortAVX512(c *chain, from, to int) (solved bool)
func metropolisCrossEntropyAVX512(c *chain, from, to int) (solved bool)
