package solve

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/internal/solve"
	"github.com/spinwalk/spinwalk/internal/solve/amp"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

const solverModule = "solve/solvers"

// Solvers is the family of the solvers.
type Solvers struct{}

type solverOutcome = device.Outcome[model.Solve, model.SolveResult]

// Proof implements [device.Family].
func (Solvers) Proof(_ *device.Session, job *model.Solve) (device.Proof, error) {
	switch job.Algorithm {
	case model.AMP, model.SBPI:
		return device.Proof{Name: "the solvers", Modules: []string{solverModule}, Passes: knownSolvesPass}, nil
	case model.Anneal:
		modules := []string{solverModule, annealModule}
		return device.Proof{Name: "annealing", Modules: modules, Passes: knownAnnealingPasses}, nil
	default:
		return device.Proof{}, fmt.Errorf("the solver %s needs --backend cpu: it has no GPU kernel", job.Algorithm)
	}
}

// NewBatch implements [device.Family].
func (Solvers) NewBatch(s *device.Session, first device.Claim[model.Solve]) (
	device.Batch[model.Solve, model.SolveResult], error,
) {
	// This is about twice what a multiprocessor holds.
	const threadsPerMultiprocessor = 2048
	b := &solverBatch{session: s, plan: newSolverPlan(first.Job)}
	b.plan.cycles = uint64(s.LaunchCycles())
	threadsPerAttempt := 2 * device.WarpLanes
	if first.Job.Algorithm == model.AMP {
		threadsPerAttempt = solveThreads * max(b.plan.weightQuads, b.plan.patternQuads)
	}
	threads := threadsPerMultiprocessor * s.Properties().Multiprocessors
	b.OneRange = device.NewRange(first, whole.CeilDiv(threads, threadsPerAttempt))
	return b, nil
}

func newSolverPlan(job *model.Solve) solverPlan {
	p := solverPlan{
		n:              job.N,
		load:           job.Load,
		farthest:       job.Farthest(),
		sweepLimit:     solve.SweepLimit(job),
		hasTeacher:     job.Teacher,
		isSymmetric:    job.Symmetric,
		step:           float32(job.Step),
		tilt:           float32(job.Tilt),
		chance:         solve.SBPIChance,
		sharesInstance: job.SharesInstance(),
		instance:       job.Instance,
		weightQuads:    whole.CeilDiv(job.N, device.QuadBits),
		patternQuads:   whole.CeilDiv(job.Load, device.QuadBits),
	}
	p.instanceQuads = uint64(device.QuadBits * p.patternQuads * p.weightQuads)
	var state device.Layout
	state.Add(stateHeaderBytes)
	switch job.Algorithm {
	case model.AMP:
		// Neighbouring threads read the same quad of neighbouring patterns.
		p.patternStride = 1
		p.quadStride = device.QuadBits * p.patternQuads
		p.weightStride, p.columnQuadStride = 1, device.QuadBits*p.weightQuads
		// Each weight has a value, a field and a tilt, and each pattern a force.
		state.Add(device.QuadBits * (3*p.weightQuads + p.patternQuads) * device.SizeOf[float32]())
	case model.Anneal:
		p.planAnnealing(job)
	default:
		p.patternStride, p.quadStride = p.weightQuads, 1
		// There are the weights, their depths, the planes that a hidden state can need, and three that are only read.
		vectors := 2 + bits.Len(uint(p.sweepLimit*p.load)) + 3
		state.Add(vectors * p.weightQuads * device.QuadBytes)
	}
	p.stateBytes = uint64(state.End())
	return p
}

// A solverBatch has a slot for each of its seeds.
type solverBatch struct {
	device.OneRange[model.Solve]
	session *device.Session
	plan    solverPlan

	hasStarted bool
	// sweeps has the sweeps that each slot's attempt took, or 0 while it runs.
	sweeps  []uint32
	running int
}

func (b *solverBatch) Reserve(memory *device.Memory) (kept int, err error) {
	b.plan.first = b.Seeds.First
	b.running, err = memory.Fit(int(b.Seeds.Count), b.place)
	b.sweeps = make([]uint32, b.running)
	return b.running, err
}

// place lays out that many slots. What must start as zeros lies from sweeps up to rows.
func (b *solverBatch) place(layout *device.Layout, slots int) {
	p := &b.plan
	p.slots = slots
	device.Place(layout, &p.sweeps, slots)
	device.Place(layout, &p.states, slots*int(p.stateBytes))
	device.Place(layout, &p.best, slots*p.weightQuads*len(device.Quad{}))
	if b.Job.Algorithm == model.Anneal {
		b.placeReplicas(layout)
	}
	device.Place(layout, &p.rows, b.instances()*int(p.instanceQuads))
	if b.Job.Algorithm != model.SBPI {
		device.Place(layout, &p.columns, b.instances()*int(p.instanceQuads))
	}
	if b.Job.Algorithm == model.AMP {
		device.Place(layout, &p.tables, 1)
		device.Place(layout, &p.normals, device.OneIf(p.isSymmetric)*amp.Entries)
	}
	if b.Job.Given != nil {
		device.Place(layout, &p.given, p.load*p.weightQuads)
	}
}

func (b *solverBatch) instances() int {
	if b.plan.sharesInstance {
		return 1
	}
	return b.plan.slots
}

func (b *solverBatch) Load() float64 { return float64(b.running) / float64(b.Capacity) }

// Ending reports false: nobody knows when an attempt ends, and the next batch needs no set-up on the host.
func (b *solverBatch) Ending() bool { return false }

func (b *solverBatch) Upload() error {
	if b.hasStarted {
		return nil
	}
	s, p := b.session, &b.plan
	if b.Job.Algorithm == model.AMP {
		if err := device.Upload(s, p.tables, []tables{*amp.Functions()}); err != nil {
			return err
		}
	}
	if b.Job.Algorithm == model.AMP && p.isSymmetric {
		if err := device.Upload(s, p.normals, amp.Normals()[:]); err != nil {
			return err
		}
	}
	if b.Job.Given != nil {
		if err := device.Upload(s, p.given, device.PaddedRows(b.Job.Given)); err != nil {
			return err
		}
	}
	if err := device.Zero(s, p.sweeps, p.rows); err != nil || b.Job.Algorithm != model.Anneal {
		return err
	}
	return b.uploadAnnealing()
}

const warpsPerBlock = solveThreads / device.WarpLanes

func (b *solverBatch) Launch(stream int) error {
	if !b.hasStarted {
		if err := b.launchSetUp(stream); err != nil {
			return err
		}
		b.hasStarted = true
	}
	switch b.Job.Algorithm {
	case model.AMP:
		return b.launchSweeps(stream)
	case model.Anneal:
		return b.launchAnnealing(stream)
	default:
		return b.launch(stream, "sbpi", whole.CeilDiv(b.plan.slots, warpsPerBlock), 0)
	}
}

func (b *solverBatch) launchSetUp(stream int) error {
	p := &b.plan
	if err := b.launch(stream, "solveDraw", b.instances()*p.patternQuads, 0); err != nil {
		return err
	}
	if b.Job.Algorithm == model.SBPI {
		return nil
	}
	squares := b.instances() * p.patternQuads * p.weightQuads
	if err := b.launch(stream, "solveTranspose", whole.CeilDiv(squares, warpsPerBlock), 0); err != nil {
		return err
	}
	if b.Job.Algorithm != model.AMP {
		return nil
	}
	return b.launch(stream, "ampStart", p.slots*p.weightQuads, 0)
}

// launchSweeps starts one round's sweeps of message passing.
func (b *solverBatch) launchSweeps(stream int) error {
	// A round multiplies about this many values on each multiprocessor, in a limited number of sweeps.
	const valuesPerRound, maxSweepsPerRound = 1 << 30, 32
	p := &b.plan
	valuesPerSweep := b.Capacity * 2 * device.QuadBits * int(p.instanceQuads)
	sweeps := valuesPerRound * b.session.Properties().Multiprocessors / valuesPerSweep
	sweeps = min(max(sweeps, 1), maxSweepsPerRound, p.sweepLimit-p.sweep)
	for range sweeps {
		if err := b.launch(stream, "ampPatterns", p.slots*p.patternQuads, p.weightQuads); err != nil {
			return err
		}
		if err := b.launch(stream, "ampWeights", p.slots*p.weightQuads, p.patternQuads); err != nil {
			return err
		}
		p.sweep++
	}
	return nil
}

// launch starts a kernel that multiplies rows of that many quads, or of none.
func (b *solverBatch) launch(stream int, kernel string, blocks, rowQuads int) error {
	sharedBytes := min(rowQuads, panelQuads) * tableBytesPerQuad
	grid := device.Grid{Blocks: blocks, Threads: solveThreads, SharedBytes: sharedBytes, Stream: stream}
	return b.session.Launch(solverModule, kernel, grid, &b.plan)
}

func (b *solverBatch) Collect() (solverOutcome, error) {
	sweeps := make([]uint32, len(b.sweeps))
	if err := device.Download(b.session, sweeps, b.plan.sweeps); err != nil {
		return solverOutcome{}, err
	}
	ended := &endedAttempts{batch: b}
	for slot := range sweeps {
		if sweeps[slot] != b.sweeps[slot] {
			ended.slots = append(ended.slots, slot)
		}
	}
	b.sweeps = sweeps
	b.running -= len(ended.slots)
	if len(ended.slots) == 0 {
		return solverOutcome{}, nil
	}
	ended.best = make([]uint64, len(sweeps)*device.QuadWords*b.plan.weightQuads)
	if err := device.Download(b.session, buffer.Reinterpret[uint32](ended.best), b.plan.best); err != nil {
		return solverOutcome{}, err
	}
	return solverOutcome{Ended: len(ended.slots), Finish: ended.finish}, nil
}

// endedAttempts holds the slots whose attempts have ended in one round, and the best weights of all slots.
type endedAttempts struct {
	batch *solverBatch
	slots []int
	best  []uint64
}

// finish checks the weights of an attempt against its patterns.
func (e *endedAttempts) finish(ctx context.Context, index int) (queue.Delivery[model.SolveResult], error) {
	b, slot := e.batch, e.slots[index]
	weights := e.best[slot*device.QuadWords*b.plan.weightQuads:][:packed.Words(b.Job.N)]
	result, err := b.Job.Check(ctx, b.plan.first+uint64(slot), slices.Clone(weights))
	result.Sweeps = int(b.sweeps[slot])
	return queue.Delivery[model.SolveResult]{Task: b.Task, Result: result}, err
}
