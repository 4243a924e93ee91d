package hopfield

import (
	"fmt"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

const rateModule = "hopfield/rate"

var gains = map[model.Gain]gain{model.Sigmoid: sigmoidGain, model.StepGain: stepGain, model.ThresholdLinear: linearGain}

func rateKernel(job *model.Rate) sweepKernel {
	k := sweepKernel{module: rateModule, name: "hopfieldRate", threads: rateThreads, probes: 1}
	if job.NeedsMatrix() {
		k.name += "Matrix"
	}
	if job.Probes >= probesWorthSharing {
		k.name += "Many"
		k.probes = manyProbes
	}
	return k
}

// Rates is the family of rate networks. The zero value is ready for use.
type Rates struct {
	cache matrixCache
	// spreadsAnySize lets the known answer, which is small, reach the kernels that spread a probe over many blocks.
	spreadsAnySize bool
}

// Proof implements [device.Family].
func (*Rates) Proof(_ *device.Session, job *model.Rate) (device.Proof, error) {
	if _, ok := gains[job.Gain]; !ok {
		return device.Proof{}, fmt.Errorf("the gain %s needs --backend cpu: no GPU kernel has it", job.Gain)
	}
	k := rateKernel(job)
	known := knownRate{probes: k.probes, needsMatrix: job.NeedsMatrix()}
	return device.Proof{Name: k.name, Modules: []string{setupModule, k.module}, Passes: known.passes}, nil
}

// NewBatch implements [device.Family].
func (f *Rates) NewBatch(s *device.Session, first device.Claim[model.Rate]) (
	device.Batch[model.Rate, model.RateResult], error,
) {
	job := first.Job
	n := newNetworks(s, &job.Memory, &job.Probing)
	n.kernel = rateKernel(job)
	n.stateBytes = job.N * device.SizeOf[float32]()

	p := &n.plan
	levels := hopfield.StartLevels(job)
	p.gain = gains[job.Gain]
	p.beta = float32(job.Beta * hopfield.WeightFactor(job))
	p.rateThreshold = float32(job.Threshold / hopfield.WeightFactor(job))
	p.timeStep = float32(job.TimeStep)
	p.tolerance = float32(job.Tolerance)
	p.centre = float32(hopfield.Centre(job))
	p.silentRate = levels[0] - p.centre
	p.activeRate = levels[1] - p.centre
	// A probe keeps its rates before and after a sweep, its overlaps, and a quad in which its blocks vote.
	p.scratchWords = uint64(2*p.paddedN + p.paddedP + len(device.Quad{}))
	return newBatch(first, n, &rateNeurons{networks: n, job: job, family: f})
}

// rateNeurons is the [neuronKind] of rate networks.
type rateNeurons struct {
	*networks
	job    *model.Rate
	family *Rates

	matrices []matrix
	rates    []float32
}

func (r *rateNeurons) Prepare() (err error) {
	r.matrices, err = r.buildMatrices(&r.family.cache, rateMatrix)
	return err
}

func rateMatrix(weights hopfield.Rows) matrix {
	return matrix{columns: transposed(weights.N(), weights.Row)}
}

func (r *rateNeurons) Upload() error { return r.uploadMatrices(r.matrices) }

func (r *rateNeurons) Launch(stream, rounds int) error {
	if r.isSpread() {
		return r.launchSpread(stream, rounds)
	}
	return r.launchBlocks(stream)
}

func (r *rateNeurons) BlocksAtWork(probes int) int {
	if r.isSpread() {
		return probes * whole.CeilDiv(r.plan.n, rateThreads)
	}
	return min(r.blocks(), probes)
}

func (r *rateNeurons) Download(rounds int) error {
	r.rates = make([]float32, r.partProbes()*r.job.N)
	if rounds > 0 {
		return device.Download(r.session, r.rates, r.plan.rates)
	}
	// Before the first sweep, the card has only the cues.
	cues, err := r.downloadStates()
	if err != nil {
		return err
	}
	for slot := range r.partProbes() {
		hopfield.StartRates(r.job, r.rates[slot*r.job.N:], cues.of(slot))
	}
	return nil
}

func (r *rateNeurons) Record(_, slot int, probe *model.Relaxed, target model.Bits, now status) {
	rates := r.rates[slot*r.job.N:][:r.job.N]
	hopfield.RecordRates(r.job, probe, target, rates)
	if now.end == running {
		return
	}
	probe.Sweeps = int(now.sweeps)
	probe.End = now.end
	hopfield.FinishRates(r.job, probe, target, rates)
}
