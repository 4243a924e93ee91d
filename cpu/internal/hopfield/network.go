package hopfield

import (
	"context"
	"math/bits"

	"github.com/spinwalk/spinwalk/internal/bitmatrix"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// A network holds what the probes of one seed share, and do not change. Its buffers serve seed after seed.
type network struct {
	*kernels
	// ctx cuts building short. The network is then of no use, and its worker ends.
	ctx    context.Context
	memory model.Memory
	seed   uint64
	words  int // of a state
	stride int // of a state or a pattern, padded for the kernels

	// A Hebbian network has its patterns in up to four forms.
	rule     hopfield.Hebbian
	rows     []uint64
	patterns []model.Bits // views of rows
	sizes    []int32      // the active neurons of each pattern, once findSizes has counted them
	toFields bitMatrix
	// columns has the bits of all patterns for each neuron, and counts their sum.
	columns     []uint64
	columnWords int
	counts      []int32
	toOverlaps  bitMatrix
	diagonal    []float32
	// A dense memory has the same forms of its patterns, and their votes.
	votes *hopfield.VoteTable
	// If inLanes is set, the probes of a rate network run side by side, by the lane matrices and not the bit matrices.
	inLanes                        bool
	lanesToOverlaps, lanesToFields laneMatrix

	// A network with N×N weights builds them by rules, and has couplings if it is binary, and weights if it has rates.
	rules     linear.Builder
	ownPanels []float32
	couplings *couplingPanels
	weights   weightPanels
}

// load reports whether the network has changed, and so must be built again from its patterns.
func (n *network) load(memory *model.Memory, seed uint64) bool {
	n.seed = seed
	if n.memory == *memory && hopfield.SameForAllSeeds(memory) {
		return false
	}
	n.memory = *memory
	n.words = packed.Words(memory.N)
	n.stride = whole.RoundUp(n.words, linear.OverlapWords)
	n.rule = hopfield.HebbianOf(memory)
	if memory.NeedsMatrix() {
		return true
	}
	n.rows = buffer.Zeroed(n.rows, whole.RoundUp(memory.P, groupInputs)*n.stride)
	n.patterns = buffer.Resized(n.patterns, memory.P)
	n.sizes = n.sizes[:0]
	for mu := range n.patterns {
		n.patterns[mu] = n.rows[mu*n.stride:][:n.words]
		if n.ctx.Err() == nil {
			memory.Pattern(n.patterns[mu], seed, mu)
		}
	}
	if memory.LowActivity() {
		n.findSizes()
	}
	n.toFields.load(n.kernels, n.rows, n.stride, n.words)
	n.counts = n.counts[:0]
	return true
}

// findSizes counts the active neurons of each pattern.
func (n *network) findSizes() {
	n.sizes = buffer.Resized(n.sizes, len(n.patterns))
	for mu, pattern := range n.patterns {
		n.sizes[mu] = int32(pattern.Count())
	}
}

// findColumns transposes the patterns, and leaves room for one more.
func (n *network) findColumns() {
	if len(n.counts) > 0 {
		return
	}
	n.columnWords = packed.Words(n.memory.P + 1)
	n.columns = buffer.Zeroed(n.columns, n.words*block*n.columnWords)
	n.counts = buffer.Zeroed(n.counts, n.words*block)
	for first := 0; first < n.memory.P && n.ctx.Err() == nil; first += 64 {
		patterns := n.patterns[first:min(first+64, n.memory.P)]
		for word := range n.words {
			var tile [64]uint64
			for k, pattern := range patterns {
				tile[k] = pattern[word]
			}
			bitmatrix.Transpose(&tile)
			for k, column := range &tile {
				i := 64*word + k
				n.columns[i*n.columnWords+first/64] = column
				n.counts[i] += int32(bits.OnesCount64(column))
			}
		}
	}
}

func (n *network) column(i int) model.Bits { return n.columns[i*n.columnWords:][:n.columnWords] }

// writeTargetAndCue writes a probe's target and its cue.
func (n *network) writeTargetAndCue(job *model.Probing, probe int, target, cue model.Bits) {
	if job.Cues == nil && !n.memory.NeedsMatrix() {
		copy(target, n.patterns[probe%n.memory.P])
	} else {
		hopfield.Target(job, target, &n.memory, n.seed, probe)
	}
	hopfield.Cue(job, cue, target, &n.memory, n.seed, probe)
}

// batchSize returns how many probes move in step: enough to share the weights in the cache, and few
// enough that a sweep is short.
func (n *network) batchSize() int {
	m := &n.memory
	switch {
	case m.NeedsMatrix():
		return tileProbes * min(max(1<<30/m.N/m.N, 1), 24)
	case n.inLanes:
		return 16 * lanes
	}
	return min(max(1<<26/m.N/m.P, 1), 8)
}

// panelsOf lays out a seed's matrix, once for all seeds if they have the same.
func panelsOf[T any](ctx context.Context, n *network, cache *hopfield.MatrixCache[T], lay func(hopfield.Rows) T,
) (T, error) {
	return cache.Get(ctx, &n.memory, func() (panels T, err error) {
		if n.memory.Weights != nil {
			return lay(n.memory.Weights), nil
		}
		rules := &n.rules
		if hopfield.SameForAllSeeds(&n.memory) {
			// Weights that outlast the seed cannot lie in buffers that the next seed overwrites.
			rules = new(linear.Builder)
		}
		weights, err := rules.Build(ctx, n.Kernels, &n.memory, n.seed)
		if err != nil {
			return panels, err
		}
		return lay(weights), nil
	})
}

// layTransposed copies the weights, transposed, into panels that each have width neurons in a row for every neuron. It
// takes two tiles' rows at a time, which fill the cache lines of a panel, and convert writes each of those
// into whole blocks.
func (n *network) layTransposed(panels []float32, width, height int, convert func(dst []float32, i int)) {
	const rowsAtOnce = 2 * linear.Band
	stride := whole.RoundUp(height, block) + 16
	rows := make([]float32, rowsAtOnce*stride)
	for first := 0; first < len(panels)/height; first += rowsAtOnce {
		for k := range rowsAtOnce {
			row := rows[k*stride:][:n.words*block]
			if first+k < n.memory.N {
				convert(row, first+k)
			} else {
				clear(row)
			}
		}
		panel := panels[first/width*width*height+first%width:]
		for j := 0; j < height; j += linear.Band {
			n.TransposeTile(&panel[j*width], width, &rows[j], stride)
			n.TransposeTile(&panel[j*width+linear.Band], width, &rows[linear.Band*stride+j], stride)
		}
	}
}

// panelMemory returns room for the values of a seed's panels. That of the last seed serves again, unless seeds share
// their panels.
func (n *network) panelMemory(values int) []float32 {
	if hopfield.SameForAllSeeds(&n.memory) {
		return buffer.Aligned[float32](values)
	}
	if values > cap(n.ownPanels) {
		n.ownPanels = buffer.Aligned[float32](values)
	}
	return n.ownPanels[:values]
}
