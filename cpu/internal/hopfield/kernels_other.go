//go:build !amd64

package hopfield

import "github.com/spinwalk/spinwalk/internal/isa"

func kernelsOf(isa.Tier) *kernels { return portable }
