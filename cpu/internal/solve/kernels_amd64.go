package solve

import (
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/solve/amp"
)

//go:generate go run -C ../../asmgen ./solve -out ../internal/solve/kernels_amd64.s

var vectorKernels = map[isa.Tier]*kernels{
	isa.AVX2: {
		tabulate:       tabulateAVX2,
		lookUp:         [...]func([]stripSums, []byte, []byte, int){lookUp2AVX2, lookUp3AVX2},
		sift:           siftAVX2,
		respond:        respondAVX2,
		respondBetween: respondBetweenAVX2,
		magnetise:      magnetiseAVX2,

		present:     presentAVX2,
		countErrors: countErrorsAVX2,
	},
	isa.AVX512: {
		tabulate:       tabulateAVX2,
		lookUp:         [...]func([]stripSums, []byte, []byte, int){lookUp2AVX512, lookUp3AVX512},
		sift:           siftAVX512,
		respond:        respondAVX2,
		respondBetween: respondBetweenAVX2,
		magnetise:      magnetiseAVX2,

		present:     presentAVX512,
		countErrors: countErrorsAVX512,
	},
}

// None of these may be given an empty range.

func tabulateAVX2(tables []byte, vector []uint16, digits int)

func lookUp2AVX2(sums []stripSums, bits, tables []byte, cells int)
func lookUp3AVX2(sums []stripSums, bits, tables []byte, cells int)
func lookUp2AVX512(sums []stripSums, bits, tables []byte, cells int)
func lookUp3AVX512(sums []stripSums, bits, tables []byte, cells int)

func respondAVX2(sums []stripSums, ones []int32, forces []uint16, tables *amp.Tables,
	perSum, reaction, origin float32, magnetisation, farthest int32) (force, stiffness, errors int32)
func respondBetweenAVX2(sums []stripSums, ones []int32, forces []uint16, normals *[amp.Entries]amp.Normal,
	perSum, reaction float32, halfWidth, magnetisation, nearest, farthest int32) (force, stiffness, errors int32)
func magnetiseAVX2(sums []stripSums, values []uint16, fields, tilts []float32, tables *amp.Tables,
	perDrive, gain, reinforcement float32, force int32) (magnetisation, minusDowns int32, squares int64)

func siftAVX2(dst, src *batch, blocks int, satisfying *satisfyingSets, high uint32) (kept int, survivors uint64)
func siftAVX512(dst, src *batch, blocks int, satisfying *satisfyingSets, high uint32) (kept int, survivors uint64)

func presentAVX2(s *sbpiState, most int) (left int, overflows bool)
func countErrorsAVX2(s *sbpiState, from, to int) (errors int)

func presentAVX512(s *sbpiState, most int) (left int, overflows bool)
func countErrorsAVX512(s *sbpiState, from, to int) (errors int)
