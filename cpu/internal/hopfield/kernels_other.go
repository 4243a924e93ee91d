//go:build !amd64

package hopfield

import "github.com/spinwalk/spinwalk/cpu/internal/isa"

func kernelsOf(isa.Tier) *kernels { return portable }
