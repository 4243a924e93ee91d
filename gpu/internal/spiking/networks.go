package spiking

import (
	"slices"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

const wiringModule = "spiking/wiring"

// Networks returns the family of random networks.
func Networks() device.Family[model.RandomNetwork, model.NetworkResult] {
	return &family[model.RandomNetwork, model.NetworkResult, networkPlan]{
		modules:      []string{"spiking/networks", wiringModule},
		kernel:       "spikeNetworks",
		sharedBytes:  networkSharedBytes,
		seedsPerUnit: 1,
		fullBlocks:   32,
		newUnit:      newNetworkUnit,
		startUp:      wire,
		known:        knownNetworks(),
		knownDigest:  knownNetworksDigest,
	}
}

// wire draws the synapses of as many of the batch's tiles as one round has time for.
func wire(s *device.Session, all device.Grid, launch *launchPlan, plans []networkPlan) (isDone bool, err error) {
	const synapsesPerRound = 1 << 28
	degree := 1
	for _, p := range plans {
		degree = max(degree, int(p.excitatoryDegree+p.inhibitoryDegree))
	}
	blocks := max(s.Properties().Multiprocessors, synapsesPerRound/(degree*tileSize))
	grid := device.Grid{Blocks: min(blocks, all.Blocks-launch.firstBlock), Threads: tileSize, Stream: all.Stream}
	if err := s.Launch(wiringModule, "wireNetworks", grid, launch); err != nil {
		return false, err
	}
	launch.firstBlock += grid.Blocks
	return launch.firstBlock == all.Blocks, nil
}

type networkUnit struct {
	job  *model.RandomNetwork
	plan networkPlan
	// The first unit of a job in a batch fills in the tables of its external spikes.
	fillsDrives bool
	recorded    recording
}

func newNetworkUnit(job *model.RandomNetwork, seeds model.Seeds) unit[model.NetworkResult, networkPlan] {
	return &networkUnit{job: job, plan: networkPlan{seed: seeds.First}}
}

func (u *networkUnit) tiles() int { return whole.CeilDiv(u.job.N, tileSize) }

func (u *networkUnit) steps(milliseconds float64) int { return u.job.Step.Steps(milliseconds) }

func (u *networkUnit) Shape() shape {
	epoch := min(u.steps(u.job.Delay), longestEpoch)
	return shape{blocks: u.tiles(), threads: tileSize, slices: whole.CeilDiv(u.job.Steps(), epoch)}
}

func (u *networkUnit) PlaceInputs(l *layout) {
	p := &u.plan
	u.fillsDrives = placeShared(l, drivesKey(u.job), &p.low, 2)
	p.high = p.low + device.Offset[noiseTable](noiseTableBytes)
}

func (u *networkUnit) PlaceOutputs(l *layout) {
	place(l, &u.plan.activity, u.job.Steps())
	place(l, &u.plan.intervals, u.job.N)
	place(l, &u.plan.recorded.count, 1)
}

func (u *networkUnit) PlaceWork(l *layout) {
	job, p := u.job, &u.plan
	place(l, &p.cells, job.N)
	place(l, &p.wiring, u.tiles()*job.N*tileSize/device.QuadBits)
	place(l, &p.lists, 2*u.steps(job.Delay)*job.N)
	p.recorded.placeWork(l, job.Record, job.Steps(), u.steps(job.LIF.Refractory))
}

func (u *networkUnit) Fill(inputs stretch) networkPlan {
	job, p := u.job, &u.plan
	excitatoryDegree, inhibitoryDegree := job.InDegrees()
	p.n = uint32(job.N)
	p.excitatory = uint32(job.Excitatory())
	p.excitatoryDegree = uint32(excitatoryDegree)
	p.inhibitoryDegree = uint32(inhibitoryDegree)
	p.steps = uint32(job.Steps())
	p.delay = uint32(u.steps(job.Delay))
	p.warmUp = uint32(u.steps(job.WarmUp))
	p.stepAt = uint32(u.steps(job.StepAt))
	p.stepUntil = uint32(u.steps(job.StepUntil))
	p.membrane = spiking.NetworkMembrane(job)
	p.jumps = spiking.JumpsOf(job)
	if u.fillsDrives {
		low, high := spiking.Drives(job)
		arrayIn(inputs, p.low, 1)[0] = *low
		arrayIn(inputs, p.high, 1)[0] = *high
	}
	return *p
}

func (u *networkUnit) FetchRest(s *device.Session, batch device.Pointer[byte], outputs stretch) (err error) {
	u.recorded, err = u.plan.recorded.download(s, batch, outputs)
	return err
}

func (u *networkUnit) Result(outputs stretch, _ int) model.NetworkResult {
	return model.NetworkResult{
		Seed:     u.plan.seed,
		Activity: slices.Clone(arrayIn(outputs, u.plan.activity, u.job.Steps())),
		Neurons:  slices.Clone(arrayIn(outputs, u.plan.intervals, u.job.N)),
		Spikes:   u.recorded.inOrder(),
	}
}
