//go:build !amd64

package linear

import "github.com/spinwalk/spinwalk/internal/isa"

// KernelsOf returns the kernels of a tier.
func KernelsOf(isa.Tier) *Kernels { return portable }
