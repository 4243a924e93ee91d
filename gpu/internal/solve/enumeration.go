package solve

import (
	"context"
	"math/bits"
	"slices"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/internal/solve"
	"github.com/spinwalk/spinwalk/internal/solve/hamming"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

const (
	enumerationModule = "solve/enumerate"
	enumerationWarps  = enumerateThreads / device.WarpLanes
)

// Enumerations is the family of exact enumerations.
type Enumerations struct{}

type enumerationOutcome = device.Outcome[model.Enumerate, model.EnumerateResult]

// Proof implements [device.Family].
func (Enumerations) Proof(*device.Session, *model.Enumerate) (device.Proof, error) {
	return device.Proof{Name: "enumeration", Modules: []string{enumerationModule}, Passes: knownEnumerationPasses}, nil
}

// NewBatch implements [device.Family].
func (Enumerations) NewBatch(s *device.Session, first device.Claim[model.Enumerate]) (
	device.Batch[model.Enumerate, model.EnumerateResult], error,
) {
	// A batch of that size takes a few rounds, and has few enough seeds that their counts stay small.
	const chunksPerMultiprocessor, maxSeeds = 1 << 14, 1 << 14
	kernel, err := s.Kernel(enumerationModule, "enumerate")
	if err != nil {
		return nil, err
	}
	job := first.Job
	derived := solve.NewEnumeration(job)
	residentBlocks, err := kernel.ResidentBlocks(enumerateThreads, enumerationSharedBytes(derived.Patterns))
	if err != nil {
		return nil, err
	}
	blocks := hamming.Blocks(job.N)
	e := &enumeration{session: s, kernel: kernel, residentBlocks: residentBlocks, derived: derived}
	e.plan = enumerationPlan{
		n:           job.N,
		nearest:     int32(derived.Window.Nearest),
		farthest:    int32(derived.Window.Farthest),
		patterns:    derived.Patterns,
		hasTeacher:  job.Teacher,
		clusterLoad: job.ClusterLoad,
		blocks:      blocks,
		chunkShift:  bits.TrailingZeros64(whole.CeilDiv(blocks, chunkBlocks)),
		cycles:      uint64(s.LaunchCycles()),
	}
	chunks := chunksPerMultiprocessor * s.Properties().Multiprocessors
	seeds := min(maxSeeds, chunks>>e.plan.chunkShift, model.MaxListed/max(1, usualSolutions(job)))
	e.OneRange = device.NewRange(first, seeds)
	return e, nil
}

func enumerationSharedBytes(patterns int) int {
	return enumerationWarps * (countBytes + patternBytes*patterns)
}

// usualSolutions returns a number of listed solutions that hardly any instance exceeds: eight times the mean.
func usualSolutions(job *model.Enumerate) int {
	if job.ClusterLoad == 0 {
		return 0
	}
	return 8*solve.MeanListed(job) + 64
}

// An enumeration is a batch whose solutions go into one list. If they do not fit, it starts again with a longer one.
type enumeration struct {
	device.OneRange[model.Enumerate]
	session        *device.Session
	memory         *device.Memory
	kernel         *device.Kernel
	residentBlocks int
	derived        solve.Enumeration
	plan           enumerationPlan
	slots          int

	hasStarted, hasEnded bool
	// These are set when the batch has ended, and have entries for each slot.
	counts, bests []uint64
	solutions     [][]uint64
}

func (e *enumeration) Reserve(memory *device.Memory) (kept int, err error) {
	e.memory = memory
	e.plan.first = e.Seeds.First
	return memory.Fit(int(e.Seeds.Count), e.place)
}

// place lays out that many slots. What must start as zeros lies from counters up to balls.
func (e *enumeration) place(layout *device.Layout, slots int) {
	p := &e.plan
	e.slots = slots
	p.chunks = uint64(slots) << p.chunkShift
	p.maxListed = uint64(min(slots*usualSolutions(e.Job), model.MaxListed))
	if e.Job.Given != nil {
		p.isGiven = true
		device.Place(layout, &p.given, p.patterns)
	}
	device.Place(layout, &p.counters, 1)
	device.Place(layout, &p.counts, slots*p.patterns)
	device.Place(layout, &p.bests, slots)
	device.Place(layout, &p.balls, len(buffer.Reinterpret[device.Quad](hamming.Balls()[:])))
	device.Place(layout, &p.list, int(p.maxListed))
}

func (e *enumeration) blocks() int {
	return min(e.residentBlocks, whole.CeilDiv(int(e.plan.chunks), enumerationWarps))
}

func (e *enumeration) Load() float64 {
	if e.hasEnded {
		return 0
	}
	return float64(e.blocks()) / float64(e.residentBlocks)
}

// Ending reports false, as the next batch needs no set-up on the host.
func (e *enumeration) Ending() bool { return false }

func (e *enumeration) Upload() error {
	if e.hasStarted {
		return nil
	}
	e.hasStarted = true
	if err := device.Upload(e.session, e.plan.balls, ballsOf(e.Job.N)); err != nil {
		return err
	}
	if given := e.Job.Given; given != nil {
		used := &model.Patterns{N: given.N, Rows: given.Rows[:e.plan.patterns]}
		if err := device.Upload(e.session, e.plan.given, device.PaddedRows(used)); err != nil {
			return err
		}
	}
	return device.Zero(e.session, e.plan.counters, e.plan.balls)
}

// ballsOf returns the table of Hamming balls. Below nine weights, it leaves out the places that stand for no vector.
func ballsOf(n int) []device.Quad {
	balls := *hamming.Balls()
	existing := hamming.All(n)
	for centre := range balls {
		for radius := range balls[centre] {
			for k := range existing {
				balls[centre][radius][k] &= existing[k]
			}
		}
	}
	return buffer.Reinterpret[device.Quad](balls[:])
}

func (e *enumeration) Launch(stream int) error {
	grid := device.Grid{
		Blocks:      e.blocks(),
		Threads:     enumerateThreads,
		SharedBytes: enumerationSharedBytes(e.plan.patterns),
		Stream:      stream,
	}
	return e.kernel.Launch(grid, &e.plan)
}

func (e *enumeration) Collect() (enumerationOutcome, error) {
	counted, err := device.DownloadOne(e.session, e.plan.counters)
	if err != nil || counted.chunks < e.plan.chunks {
		return enumerationOutcome{}, err
	}
	listed := counted.listed
	if e.slots == 1 && listed > model.MaxListed {
		// No list may be that long. Completing the result refuses the seed, from its counts.
		listed = 0
	}
	if listed > e.plan.maxListed {
		return enumerationOutcome{}, e.startAgain(listed)
	}
	if err := e.download(int(listed)); err != nil {
		return enumerationOutcome{}, err
	}
	e.hasEnded = true
	return enumerationOutcome{Ended: e.slots, Finish: e.finish}, nil
}

// startAgain prepares another run, with a list for that many solutions.
func (e *enumeration) startAgain(solutions uint64) error {
	e.hasStarted = false
	e.plan.maxListed = solutions
	_, err := e.memory.Fit(1, func(layout *device.Layout, _ int) { device.Place(layout, &e.plan.list, int(solutions)) })
	return err
}

func (e *enumeration) download(listed int) error {
	e.counts = make([]uint64, e.slots*e.plan.patterns)
	if err := device.Download(e.session, e.counts, e.plan.counts); err != nil {
		return err
	}
	e.bests = make([]uint64, e.slots)
	if err := device.Download(e.session, e.bests, e.plan.bests); err != nil {
		return err
	}
	list := make([]uint64, listed)
	if err := device.Download(e.session, list, e.plan.list); err != nil {
		return err
	}
	e.solutions = make([][]uint64, e.slots)
	for _, entry := range list {
		slot := entry >> slotShift
		weights := entry % (1 << slotShift)
		e.solutions[slot] = append(e.solutions[slot], weights)
	}
	return nil
}

func (e *enumeration) finish(ctx context.Context, slot int) (queue.Delivery[model.EnumerateResult], error) {
	capacity := int(e.bests[slot] >> 32)
	bestBlock := uint64(^uint32(e.bests[slot]))
	result := model.EnumerateResult{
		Seed:      e.plan.first + uint64(slot),
		N:         e.Job.N,
		Counts:    slices.Clone(e.counts[slot*e.plan.patterns:][:capacity]),
		Solutions: e.solutions[slot],
	}
	best, ok := bestOfBlock(e.derived, result.Seed, bestBlock, capacity)
	if !ok {
		return queue.Delivery[model.EnumerateResult]{}, device.ErrImpossibleResult
	}
	result.Best = best
	err := e.derived.Complete(ctx, &result)
	return queue.Delivery[model.EnumerateResult]{Task: e.Task, Result: result}, err
}

// bestOfBlock returns the first vector of a block that satisfies that many patterns. The kernel names only the block.
func bestOfBlock(e solve.Enumeration, seed, block uint64, patterns int) (best uint64, ok bool) {
	alive := hamming.All(e.Job.N)
	for mu := range patterns {
		pattern := solve.EnumeratedPattern(e.Job, seed, mu)
		distance := bits.OnesCount64(block ^ pattern>>lowWeights)
		for k, passes := range hamming.Between(pattern, e.Window.Nearest-distance, e.Window.Farthest-distance) {
			alive[k] &= passes
		}
	}
	if alive == (hamming.Set{}) {
		return 0, false
	}
	return block<<lowWeights + alive.Least(), true
}
