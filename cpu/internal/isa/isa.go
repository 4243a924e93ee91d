// Package isa names the instruction sets that the CPU backend has inner loops for.
package isa

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// A Tier is a set of inner loops for one instruction set.
type Tier string

// The tiers, from slowest to fastest.
const (
	// Portable is plain Go.
	Portable Tier = "portable"
	// AVX2 needs AVX2, FMA, BMI1, BMI2 and POPCNT.
	AVX2 Tier = "avx2"
	// AVX512 also needs the AVX-512 of Ice Lake and Zen 4: F, BW, DQ, VL, VBMI, VBMI2, VPOPCNTDQ,
	// BITALG, VNNI and GFNI.
	AVX512 Tier = "avx512"
)

// Tiers lists the tiers that this processor can run, from slowest to fastest.
func Tiers() []Tier {
	switch x := &cpu.X86; {
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return []Tier{Portable}
	case !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasAVX512VBMI || !x.HasAVX512VBMI2 ||
		!x.HasAVX512VPOPCNTDQ || !x.HasAVX512BITALG || !x.HasAVX512VNNI || !x.HasAVX512GFNI:
		return []Tier{Portable, AVX2}
	}
	return []Tier{Portable, AVX2, AVX512}
}
