package solve

import "github.com/spinwalk/spinwalk/cpu/internal/isa"

// kernels holds the inner loops of one tier. Each equals the portable function of its name.
type kernels struct {
	tabulate func(tables []byte, vector []uint16, digits int)
	// lookUp has a function for two digits and one for three.
	lookUp [2]func(sums []stripSums, bits, tables []byte, cells int)
	sift   func(dst, src *batch, blocks int, mesh *mesh, high uint32) (kept int, survivors uint64)
}

var portable = kernels{tabulate, [...]func([]stripSums, []byte, []byte, int){lookUp, lookUp}, sift}

func kernelsFor(tier isa.Tier) *kernels {
	if tier == isa.Portable {
		return &portable
	}
	return vectorKernels[tier]
}
