//go:build !amd64

package solve

import "github.com/spinwalk/spinwalk/internal/isa"

var (
	vectorKernels   map[isa.Tier]*kernels
	vectorAnnealing map[isa.Tier]*annealKernels
)
