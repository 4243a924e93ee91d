package random

import (
	"testing"

	"github.com/spinwalk/spinwalk/internal/packed"
)

func TestLongVectorsHoldTheBlocksInOrder(t *testing.T) {
	for _, n := range []int{896, 1024, 1152, 5120} {
		streams := Streams{N: n, Seed: 0xFEDCBA9876543210, Walker: 0x89ABCDEF}
		weights := packed.New(n)
		streams.Start(weights, 7)
		for block := range n / 128 {
			low, high := streams.block(ForStart, 7, streams.Walker, block)
			if weights[2*block] != low || weights[2*block+1] != high {
				t.Errorf("block %d of %d weights differs from Philox", block, n)
			}
		}
	}
}
