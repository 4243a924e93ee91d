// Package isa names the instruction sets that the CPU backend has inner loops for.
package isa

import (
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"
)

// A Tier is a set of inner loops for one instruction set.
type Tier string

// The tiers, from slowest to fastest. Each needs the features of those before it too.
const (
	Portable Tier = "portable"
	AVX2     Tier = "avx2"
	// AVX512 needs that of Ice Lake and Zen 4.
	AVX512 Tier = "avx512"
)

// A Feature is an extension of the instruction set that a tier needs.
type Feature struct {
	Name    string
	Tier    Tier
	Present bool
}

// Features lists the features that tiers need on this architecture.
func Features() []Feature {
	if runtime.GOARCH != "amd64" {
		return nil
	}
	x := &cpu.X86
	return []Feature{
		{"avx2", AVX2, x.HasAVX2},
		{"fma", AVX2, x.HasFMA},
		{"bmi1", AVX2, x.HasBMI1},
		{"bmi2", AVX2, x.HasBMI2},
		{"popcnt", AVX2, x.HasPOPCNT},
		{"avx512f", AVX512, x.HasAVX512F},
		{"avx512bw", AVX512, x.HasAVX512BW},
		{"avx512dq", AVX512, x.HasAVX512DQ},
		{"avx512vl", AVX512, x.HasAVX512VL},
		{"avx512vnni", AVX512, x.HasAVX512VNNI},
		{"avx512vbmi", AVX512, x.HasAVX512VBMI},
		{"avx512vbmi2", AVX512, x.HasAVX512VBMI2},
		{"avx512vpopcntdq", AVX512, x.HasAVX512VPOPCNTDQ},
	}
}

// Tiers lists the tiers that this processor can run, from slowest to fastest.
func Tiers() []Tier {
	tiers := []Tier{Portable}
	for _, f := range Features() {
		if !f.Present {
			return slices.DeleteFunc(tiers, func(t Tier) bool { return t == f.Tier })
		}
		tiers = slices.Compact(append(tiers, f.Tier))
	}
	return tiers
}

// Fastest returns the fastest tier that this processor can run.
func Fastest() Tier {
	tiers := Tiers()
	return tiers[len(tiers)-1]
}
