package spiking

import (
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/spiking"
)

//go:generate go run -C ../../asmgen ./spiking -out ../internal/spiking/kernels_amd64.s

// The assembler learns the offsets of fields only for this package's own types.
type (
	membraneLayout spiking.Membrane
	noiseLayout    spiking.NoiseTable
	jumpsLayout    spiking.Jumps
)

var _ = []any{membraneLayout{}, (*noiseLayout)(nil), jumpsLayout{}}

func kernelsFor(tier isa.Tier) kernels {
	if tier == isa.Portable {
		return portable
	}
	return kernels{integrateAVX2, countLinesAVX2, weighAVX2, advanceAxonsAVX2}
}

// Each of these equals the function without AVX2 in its name. Lanes past a tile's size may change.

func integrateAVX2(t *tile, noise *spiking.NoiseTable, input *inputs, common float32, step int32)
func countLinesAVX2(sums *arrivals, lines *line, sources *uint32, count int)
func advanceAxonsAVX2(t *axonTile, gates *spiking.AxonGates, noise *spiking.NoiseTable)
func weighAVX2(dst *inputs, sums *[2]arrivals, jumps *spiking.Jumps)
