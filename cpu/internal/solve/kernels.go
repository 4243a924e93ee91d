package solve

import (
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/solve/amp"
)

// kernels holds the inner loops of one tier. Each equals the portable function of its name.
type kernels struct {
	tabulate func(tables []byte, vector []uint16, digits int)
	// lookUp has a function for two digits and one for three.
	lookUp [2]func(sums []stripSums, bits, tables []byte, cells int)
	sift   func(dst, src *batch, blocks int, satisfying *satisfyingSets, high uint32) (kept int, survivors uint64)

	present     func(s *sbpiState, most int) (left int, overflows bool)
	countErrors func(s *sbpiState, from, to int) (errors int)

	// These, if not nil, do the whole strips of the loops in the methods of [ampSolver].
	respond func(sums []stripSums, ones []int32, forces []uint16, tables *amp.Tables,
		perSum, reaction, origin float32, magnetisation, farthest int32) (force, stiffness, errors int32)
	respondBetween func(sums []stripSums, ones []int32, forces []uint16, normals *[amp.Entries]amp.Normal,
		perSum, reaction float32, halfWidth, magnetisation, nearest, farthest int32) (force, stiffness, errors int32)
	magnetise func(sums []stripSums, values []uint16, fields, tilts []float32, tables *amp.Tables,
		perDrive, gain, reinforcement float32, force int32) (magnetisation, minusDowns int32, squares int64)
}

var portable = kernels{
	tabulate: tabulate,
	lookUp:   [...]func([]stripSums, []byte, []byte, int){lookUp, lookUp},
	sift:     sift,

	present:     present,
	countErrors: countErrors,
}

func kernelsFor(tier isa.Tier) *kernels {
	if tier == isa.Portable {
		return &portable
	}
	return vectorKernels[tier]
}
