package spiking

import (
	"slices"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// Populations returns the family of fully connected populations.
func Populations() device.Family[model.Population, model.PopulationResult] {
	return &family[model.Population, model.PopulationResult, populationPlan]{
		modules:      []string{"spiking/populations"},
		kernel:       "spikePopulations",
		sharedBytes:  populationSharedBytes,
		seedsPerUnit: 1,
		fullBlocks:   4,
		newUnit:      newPopulationUnit,
		known:        knownPopulations(),
		knownDigest:  knownPopulationsDigest,
	}
}

type populationUnit struct {
	job  *model.Population
	seed uint64
	plan populationPlan
	// The first unit of a batch fills in the table of the noise.
	fillsNoise bool
	recorded   recording
}

func newPopulationUnit(job *model.Population, seeds model.Seeds) unit[model.PopulationResult, populationPlan] {
	return &populationUnit{job: job, seed: seeds.First}
}

// memberships returns the sum of the sizes of all patterns.
func (u *populationUnit) memberships() int { return u.job.Patterns * u.job.Active() }

func (u *populationUnit) traces() int { return u.job.Patterns + 1 }

func (u *populationUnit) stepsPerSlice() int {
	// So many updates of neurons and reads of traces take a few milliseconds.
	const workPerSlice = 1 << 22
	return max(1, workPerSlice/(u.job.N+u.memberships()+populationThreads))
}

func (u *populationUnit) Shape() shape {
	// A thread has at least two neurons.
	threads := min(populationThreads, device.WarpLanes*whole.CeilDiv(u.job.N, 2*device.WarpLanes))
	return shape{blocks: 1, threads: threads, slices: whole.CeilDiv(u.job.Steps(), u.stepsPerSlice())}
}

func (u *populationUnit) PlaceInputs(l *layout) {
	p := &u.plan
	phases := len(spiking.Phases(u.job))
	u.fillsNoise = placeShared(l, gaussianKey{}, &p.noise, 1)
	place(l, &p.cells, u.job.N)
	place(l, &p.patternLists, u.memberships())
	place(l, &p.phaseEnds, phases)
	place(l, &p.biases, phases*u.job.N)
	place(l, &p.traces, u.traces())
}

func (u *populationUnit) PlaceOutputs(l *layout) {
	place(l, &u.plan.counts, u.job.Bins()*u.traces())
	place(l, &u.plan.recorded.count, 1)
}

func (u *populationUnit) PlaceWork(l *layout) {
	job := u.job
	u.plan.recorded.placeWork(l, job.Record, job.Steps(), job.Step.Steps(job.LIF.Refractory))
}

func (u *populationUnit) Fill(inputs stretch) populationPlan {
	job, p := u.job, &u.plan
	p.n = uint32(job.N)
	p.patterns = uint32(job.Patterns)
	p.steps = uint32(job.Steps())
	p.stepsPerSlice = uint32(u.stepsPerSlice())
	p.binSteps = uint32(job.Step.Steps(job.Bin))
	p.membrane = spiking.PopulationMembrane(job)
	p.pattern, p.common = spiking.Pulses(job)
	if u.fillsNoise {
		arrayIn(inputs, p.noise, 1)[0] = *spiking.GaussianNoise()
	}
	arrayIn(inputs, p.traces, u.traces())[job.Patterns] = p.common.Start

	assemblies := spiking.Assemblies(job, u.seed)
	u.fillCells(inputs, spiking.PatternsOf(job, assemblies))
	phases := spiking.Phases(job)
	ends := arrayIn(inputs, p.phaseEnds, len(phases))
	biases := arrayIn(inputs, p.biases, len(phases)*job.N)
	for k, phase := range phases {
		ends[k] = uint32(phase.To)
		spiking.Bias(job, biases[k*job.N:][:job.N], assemblies, phase)
	}
	return *p
}

// fillCells writes the first state of each neuron, and the list of the patterns that it belongs to.
func (u *populationUnit) fillCells(inputs stretch, patternsOf [][]uint32) {
	job := u.job
	streams := random.Streams{N: job.N, Seed: u.seed}
	start := spiking.PopulationStartRange(job)
	cells := arrayIn(inputs, u.plan.cells, job.N)
	lists := arrayIn(inputs, u.plan.patternLists, u.memberships())
	listed := 0
	for i, patterns := range patternsOf {
		cells[i] = cell{
			random: device.Quad(streams.NeuronNoise(i)),
			u:      start.Potential(streams, i),
			free:   uint32(spiking.StartRefractory(job, i)),
			from:   uint32(listed),
			to:     uint32(listed + len(patterns)),
		}
		listed += copy(lists[listed:], patterns)
	}
}

func (u *populationUnit) FetchRest(s *device.Session, batch device.Pointer[byte], outputs stretch) (err error) {
	u.recorded, err = u.plan.recorded.download(s, batch, outputs)
	return err
}

func (u *populationUnit) Result(outputs stretch, _ int) model.PopulationResult {
	counts := arrayIn(outputs, u.plan.counts, u.job.Bins()*u.traces())
	return model.PopulationResult{Seed: u.seed, Counts: slices.Clone(counts), Spikes: u.recorded.inOrder()}
}
