package hopfield

import (
	"context"
	"slices"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/gpu/internal/driver"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/model"
)

const recallModule = "hopfield/recall"

var (
	syncKernel        = sweepKernel{recallModule, "hopfieldSync", syncThreads, 1}
	syncMatrixKernel  = sweepKernel{recallModule, "hopfieldSyncMatrix", syncThreads, 1}
	asyncKernel       = sweepKernel{recallModule, "hopfieldAsync", asyncThreads, 1}
	asyncMatrixKernel = sweepKernel{recallModule, "hopfieldAsyncMatrix", asyncThreads, 1}
	syncTensorKernel  = sweepKernel{"hopfield/tensorSm80", "hopfieldSyncTensor", tensorThreads, manyProbes}
)

// hasOneBitTensorCores reports whether the hardware multiplies matrices of bits. From compute capability 10 on, the
// instruction is still accepted, but emulated.
func hasOneBitTensorCores(card driver.Properties) bool { return card.Major == 8 || card.Major == 9 }

func recallKernel(job *model.Recall, card driver.Properties) sweepKernel {
	switch {
	case job.Rule == model.Dense:
		return denseKernel(job, card)
	case job.Dynamics == model.Async && job.NeedsMatrix():
		return asyncMatrixKernel
	case job.Dynamics == model.Async:
		return asyncKernel
	case job.NeedsMatrix():
		return syncMatrixKernel
	case hasOneBitTensorCores(card) && job.Probes >= probesWorthSharing:
		return syncTensorKernel
	default:
		return syncKernel
	}
}

// Recalls is the family of binary networks. The zero value is ready for use.
type Recalls struct {
	cache matrixCache
	votes hopfield.VoteCache
}

// Proof implements [device.Family].
func (*Recalls) Proof(s *device.Session, job *model.Recall) (device.Proof, error) {
	k := recallKernel(job, s.Properties())
	return device.Proof{Name: k.name, Modules: []string{setupModule, k.module}, Passes: knownRecalls[k].passes}, nil
}

// NewBatch implements [device.Family].
func (f *Recalls) NewBatch(s *device.Session, first device.Claim[model.Recall]) (
	device.Batch[model.Recall, model.RecallResult], error,
) {
	job := first.Job
	n := newNetworks(s, &job.Memory, &job.Probing)
	n.kernel = recallKernel(job, s.Properties())
	n.stateBytes = 8 * packed.Words(job.N)

	p := &n.plan
	p.threshold = hopfield.FiringOf(job, nil).Threshold
	p.cold = job.Temperature == 0
	p.scratchWords = uint64(recallScratchWords(job, p))
	if job.Rule == model.Dense {
		n.votes = *f.votes.Get(&job.Memory)
		p.ranks = len(n.votes.Votes)
		p.exponential = job.Order == model.Exponential
	}
	return newBatch(first, n, &binaryNeurons{networks: n, job: job, cache: &f.cache})
}

func recallScratchWords(job *model.Recall, p *plan) int {
	// A probe keeps a number for each pattern, or with a matrix the field of each neuron.
	words := p.paddedP
	if job.NeedsMatrix() {
		words = p.paddedN
	}
	// It also keeps the patterns' weights, or their matches, as planes of bits.
	if job.Rule == model.Dense {
		words += weightPlanes*p.paddedP/32 + p.paddedP/patternsPerDepthWord
	} else if job.Dynamics == model.Sync {
		words += maxPlanes * p.paddedP / 32
	}
	if job.Dynamics == model.Async {
		// It also keeps the order of the updates.
		return words + p.paddedN
	}
	// It also keeps its part of the block's state, and its last three states.
	return words + blockStateBytes/4 + 3*p.paddedN/32
}

// binaryNeurons is the [neuronKind] of Hopfield networks.
type binaryNeurons struct {
	*networks
	job   *model.Recall
	cache *matrixCache

	matrices []matrix
	// patterns has those of each seed, if the energies of a trace need them.
	patterns [][]model.Bits
	states   binaryStates
}

func (b *binaryNeurons) Prepare() (err error) {
	b.matrices, err = b.buildMatrices(b.cache, couplingMatrix)
	if err != nil {
		return err
	}
	b.patterns = make([][]model.Bits, b.plan.seeds)
	if !b.job.Trace || b.job.NeedsMatrix() {
		return nil
	}
	return b.session.OnAllCores(b.plan.seeds, func(ctx context.Context, seed int) error {
		b.patterns[seed] = b.job.Patterns(b.plan.firstSeed + uint64(seed)).Rows
		return ctx.Err()
	})
}

func couplingMatrix(weights hopfield.Rows) matrix {
	couplings := hopfield.CouplingsOf(weights, linear.Fastest())
	var row []int32
	columns := transposed(weights.N(), func(i int) []int32 {
		row = couplings.Row(row, i)
		return row
	})
	return matrix{columns: columns, couplings: couplings}
}

// couplings returns those of a seed of the batch, or nil under a Hebbian rule.
func (b *binaryNeurons) couplings(seed int) *hopfield.Couplings {
	if b.matrices == nil {
		return nil
	}
	return b.matrices[seed%len(b.matrices)].couplings
}

func (b *binaryNeurons) Upload() error {
	if err := b.uploadMatrices(b.matrices); err != nil {
		return err
	}
	if b.job.Rule == model.Dense {
		return b.uploadVotes()
	}
	heats := make([]float64, b.plan.seeds)
	for seed := range heats {
		heats[seed] = hopfield.FiringOf(b.job, b.couplings(seed)).Heat
	}
	if err := device.Upload(b.session, b.plan.heats, heats); err != nil {
		return err
	}
	logarithms := hopfield.Logarithms()
	return device.Upload(b.session, b.plan.logarithms, logarithms[:])
}

func (b *binaryNeurons) Launch(stream, _ int) error { return b.launchBlocks(stream) }

func (b *binaryNeurons) BlocksAtWork(probes int) int { return min(b.blocks(), probes) }

func (b *binaryNeurons) Download(int) (err error) {
	b.states, err = b.downloadStates()
	return err
}

func (b *binaryNeurons) Record(seed, slot int, probe *model.Recalled, target model.Bits, now status) {
	state := b.states.of(slot)
	energy := func() float64 { return b.couplings(seed).Energy(state, b.couplings(seed).Fields(state)) }
	hopfield.RecordState(b.job, probe, target, state, b.patterns[seed], energy)
	if now.end == running {
		return
	}
	probe.N = b.job.N
	probe.Sweeps = int(now.sweeps)
	probe.End = now.end
	probe.Overlap = hopfield.Overlap(&b.job.Memory, target, state)
	probe.Packed = slices.Clone(state)
}
