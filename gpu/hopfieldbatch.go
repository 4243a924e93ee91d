package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/spinwalk/spinwalk/gpu/internal/driver"
	"github.com/spinwalk/spinwalk/model"
)

// A batch is some probes of some seeds of one job, on one card. Either it has all probes of its
// seeds, or it has one seed.
type batch struct {
	*session
	memory  *model.Memory
	probing *model.Probing
	shape   networkKernel
	plan    networkPlan
	rates   bool // whether the states are rates

	mostSeeds, mostProbes uint64
	address               uint64
}

// A batch keeps a card full, and stays small enough to stop soon and to pass through host memory.
const (
	batchProbes   = 1 << 16
	batchSynapses = 1 << 36
	batchBytes    = 1 << 30
)

// reserve settles the size of the batches for that many seeds, and allocates their memory.
func (b *batch) reserve(seeds uint64) error {
	budget, err := b.budget()
	if err != nil {
		return err
	}
	synapses := b.plan.n * b.plan.paddedP
	if b.memory.NeedsMatrix() {
		synapses = 16 * b.plan.n * b.plan.n
	}
	probes := max(min(batchProbes, batchSynapses/synapses), uint64(b.Properties().Multiprocessors*b.shape.probes))
	if b.memory.NeedsMatrix() && !b.memory.SameForAllSeeds() {
		seeds = min(seeds, uint64(4*runtime.GOMAXPROCS(0))) // the host builds their weights
	}
	if b.probing.Records() {
		seeds = min(seeds, max(1, batchBytes/b.recordBytes()))
	}
	b.mostProbes = min(uint64(b.probing.Probes), probes)
	b.mostSeeds = min(seeds, probes/b.mostProbes)
	for {
		bytes, last := b.place(0), b.mostSeeds == 1 && b.mostProbes == 1
		if bytes <= budget && (bytes <= batchBytes || b.mostSeeds == 1 && b.mostProbes <= batchProbes/64) {
			// Another process can take memory between the question and the allocation.
			if b.address, err = b.allocate(bytes); !errors.Is(err, driver.ErrOutOfMemory) {
				return err
			}
		}
		switch {
		case last:
			return fmt.Errorf("%w: one network of n=%d needs %.1f MB, and GPU %d can spare %.1f MB",
				errNoRoom, b.plan.n, float64(bytes)/1e6, b.index, float64(budget)/1e6)
		case b.mostSeeds > 1:
			b.mostSeeds /= 2
		default:
			b.mostProbes /= 2
		}
	}
}

// recordBytes returns the most host memory that the records of one seed take.
func (b *batch) recordBytes() uint64 {
	perSweep := 16 + asFlag(b.probing.History)*b.plan.n/8*(1+31*asFlag(b.rates))
	return uint64(b.probing.Probes)*(b.plan.sweeps+1)*perSweep + b.plan.n*b.plan.p/8
}

func (b *batch) groups(probes uint64) uint64 { return ceilDiv(probes, uint64(b.shape.probes)) }

func (b *batch) networks(shared uint64, seeds uint64) uint64 { return max(1, (1-shared)*seeds) }

// place lays the arrays out from an address on, and returns their size. Those that each run of the
// probes wants zeroed come last.
func (b *batch) place(address uint64) int64 {
	all, p := layout{address}, &b.plan
	add := func(bytes uint64) uint64 { return all.add(int(bytes)) }
	networks, hebbian, probes := b.networks(p.sharesPatterns, b.mostSeeds), asFlag(!b.memory.NeedsMatrix()), b.mostSeeds*b.mostProbes
	p.rows, p.columns = add(networks*p.paddedN*p.paddedP/8), add(hebbian*networks*p.paddedN*p.paddedP/8)
	p.sizes, p.counts = add(hebbian*networks*4*p.paddedP), add(hebbian*networks*4*p.paddedN)
	p.matrix, p.cues = add((1-hebbian)*b.networks(p.sharesMatrix, b.mostSeeds)*4*p.n*p.n), add(p.cueCount*p.paddedN/8)
	p.heats, p.logarithms = add(8*b.mostSeeds), add(uint64(4*len(model.Logarithms())))
	p.rates = add(asFlag(b.rates) * probes * 4 * p.n)
	p.states, p.status = add(probes*p.paddedN/8), add(8*probes)
	p.scratch = add(b.mostSeeds * b.groups(b.mostProbes) * uint64(b.shape.probes) * 4 * p.scratchWords)
	p.running = add(4)
	return int64(all.size - address)
}

// open allocates the batch, and uploads the patterns and cues that are the same for all seeds.
func (b *batch) open(seeds uint64) error {
	err := b.reserve(seeds)
	if err != nil {
		return err
	}
	b.place(b.address)
	p := &b.plan
	if stored := b.memory.Stored; stored != nil {
		err = cmp.Or(b.Upload(p.rows, sideBySide(stored, p.paddedP, p.paddedN)), b.findColumns(1))
	}
	if cues := b.probing.Cues; cues != nil {
		err = cmp.Or(err, b.Upload(p.cues, sideBySide(cues, p.cueCount, p.paddedN)))
	}
	return err
}

func (b *batch) setUp(name string, threads uint64) error {
	k, err := b.kernel("hopfieldSetup", name)
	if err != nil {
		return err
	}
	return launch(k, grid{blocks: int(ceilDiv(threads, setupThreads)), threads: setupThreads}, &b.plan)
}

func (b *batch) findColumns(networks uint64) error {
	if b.memory.NeedsMatrix() {
		return nil
	}
	return b.setUp("hopfieldColumns", networks*b.plan.paddedN)
}

// draw turns to the given seeds, and draws their patterns.
func (b *batch) draw(seeds model.Seeds) error {
	p := &b.plan
	if p.firstSeed, p.seeds = seeds.First, seeds.Count; b.memory.Stored != nil || p.p == 0 {
		return nil
	}
	return cmp.Or(b.Zero(p.rows, int64(p.seeds*p.paddedN*p.paddedP/8)), b.setUp("hopfieldRows", p.seeds*p.p), b.findColumns(p.seeds))
}

// uploadMatrices builds the weights of the batch's seeds on all cores, and uploads them.
func (b *batch) uploadMatrices(lay func(seed int, weights *model.Weights) []byte) error {
	if !b.memory.NeedsMatrix() {
		return nil
	}
	laid := make([][]byte, b.networks(b.plan.sharesMatrix, b.plan.seeds))
	err := inParallel(len(laid), func(k int) error {
		weights, err := b.memory.Matrix(b.ctx, b.plan.firstSeed+uint64(k))
		if err == nil {
			laid[k] = lay(k, weights)
		}
		return err
	})
	for k := 0; k < len(laid) && err == nil; k++ {
		err = b.Upload(b.plan.matrix+uint64(k*len(laid[k])), laid[k])
	}
	return err
}

// inParallel shares the numbers below count among the cores.
func inParallel(count int, work func(k int) error) error {
	var group errgroup.Group
	for cores, core := runtime.GOMAXPROCS(0), 0; core < min(cores, count); core++ {
		group.Go(func() (err error) {
			share := ceilDiv(count, cores)
			for k := core * share; k < min(count, (core+1)*share) && err == nil; k++ {
				err = work(k)
			}
			return err
		})
	}
	return group.Wait()
}

// sweep runs all probes of the batch's seeds. It calls look when they have ended and, if the job
// keeps records, also at the start and after each sweep.
func (b *batch) sweep(look func(status []probeStatus, round uint32) error) error {
	k, err := b.kernel(b.shape.module, b.shape.name)
	for first := uint64(0); first < uint64(b.probing.Probes) && err == nil; first += b.mostProbes {
		b.plan.firstProbe, b.plan.probes = first, min(b.mostProbes, uint64(b.probing.Probes)-first)
		err = b.sweepSome(k, look)
	}
	return err
}

func (b *batch) sweepSome(k *kernel, look func(status []probeStatus, round uint32) error) error {
	p := &b.plan
	g := grid{blocks: int(p.seeds * b.groups(p.probes)), threads: b.shape.threads, sharedBytes: max(16, b.shape.probes*booksBytes)}
	resident, err := k.Resident(g.threads, g.sharedBytes)
	if err := cmp.Or(err, b.Zero(p.states, int64(p.running-p.states)), b.setUp("hopfieldCues", p.seeds*p.probes)); err != nil {
		return err
	}
	status, running := make([]probeStatus, p.seeds*p.probes), []uint32{uint32(g.blocks)}
	for round := uint32(0); ; round++ {
		if b.probing.Records() || running[0] == 0 {
			if err := b.Download(asBytes(status), p.status); err != nil {
				return err
			}
			if err := look(status, round); err != nil || running[0] == 0 {
				return err
			}
		}
		if err := b.ctx.Err(); err != nil {
			return err
		}
		// Blocks that cannot all be resident share the launch's time. Each makes at least one sweep.
		waves := ceilDiv(min(g.blocks, int(running[0])), max(1, resident)*b.Properties().Multiprocessors)
		p.cycles = asFlag(!b.probing.Records()) * b.sliceCycles() / uint64(waves)
		if err := cmp.Or(b.Zero(p.running, 4), launch(k, g, p), b.Synchronize(), b.Download(asBytes(running), p.running)); err != nil {
			return err
		}
	}
}

// states downloads the binary states, and returns that of a probe by its place in the batch.
func (b *batch) states() (func(slot int) model.Bits, error) {
	stride, words := int(b.plan.paddedN/64), model.Words(b.memory.N)
	all := make(model.Bits, int(b.plan.seeds*b.plan.probes)*stride)
	return func(slot int) model.Bits { return all[slot*stride:][:words:words] }, b.Download(asBytes(all), b.plan.states)
}

// eachProbe calls use, on all cores, for the probes that have news in a round, with their targets.
func eachProbe[P any](b *batch, results []model.Probed[P], status []probeStatus, round uint32, use func(seed, slot int, probe *P, target model.Bits)) error {
	const chunk = 64
	return inParallel(ceilDiv(len(status), chunk), func(k int) error {
		target := model.NewBits(b.memory.N)
		for slot := k * chunk; slot < min(len(status), (k+1)*chunk); slot++ {
			if err := b.ctx.Err(); err != nil {
				return err
			}
			if seed, probe := slot/int(b.plan.probes), int(b.plan.firstProbe)+slot%int(b.plan.probes); !b.probing.Records() || status[slot].sweeps == round {
				b.probing.Target(target, b.memory, results[seed].Seed, probe)
				use(seed, slot, &results[seed].Probes[probe], target)
			}
		}
		return nil
	})
}
