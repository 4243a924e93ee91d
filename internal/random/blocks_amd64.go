package random

import "golang.org/x/sys/cpu"

//go:generate go run -C ../../cpu/asmgen ./random -out ../../internal/random/blocks_amd64.s

// drawFirstBlocks fills as many of the first words as vector code can, and returns their number. Block k is the output
// of Philox for the counter (k, c1, c2, c3).
func drawFirstBlocks(dst []uint64, key uint64, c1, c2, c3 uint32) (words int) {
	words = len(dst) &^ 15
	if words == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	drawBlocksAVX2(dst[:words], uint32(key), uint32(key>>32), c1, c2, c3)
	return words
}

// drawBlocksAVX2 takes a positive multiple of 16 words.
//
//go:noescape
func drawBlocksAVX2(dst []uint64, k0, k1, c1, c2, c3 uint32)
