package hopfield

import (
	"context"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/whole"
)

// A tile of fields stays in registers while its weights pass.
const (
	tileNeurons = 32
	tileProbes  = 6
)

// weightPanels holds, for each tile of neurons, the weights from every neuron to that tile.
type weightPanels [][][tileNeurons]float32

func (n *network) layWeights(weights hopfield.Rows) weightPanels {
	height := whole.RoundUp(weights.N(), linear.Band)
	memory := n.panelMemory(whole.RoundUp(weights.N(), tileNeurons) * height)
	n.layTransposed(memory, tileNeurons, height, func(dst []float32, i int) { copy(dst, weights.Row(i)) })
	return slices.Collect(slices.Chunk(buffer.Reinterpret[[tileNeurons]float32](memory), height))
}

func (w weightPanels) findFields(ctx context.Context, k *kernels, batch []*rateProbe) error {
	type tile struct{ fields, rates [tileProbes][]float32 }
	tiles := make([]tile, whole.RoundUp(len(batch), tileProbes)/tileProbes)
	for i := range len(tiles) * tileProbes {
		p := batch[min(i, len(batch)-1)]
		t := &tiles[i/tileProbes]
		t.fields[i%tileProbes] = p.fields
		t.rates[i%tileProbes] = p.inputs
	}
	for b, panel := range w {
		if err := ctx.Err(); err != nil {
			return err
		}
		for t := range tiles {
			k.multiply(&tiles[t].fields, &tiles[t].rates, b*tileNeurons, panel)
		}
	}
	return nil
}
