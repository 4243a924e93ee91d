package hopfield

import (
	"errors"
	"runtime"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/ram"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

const setupModule = "hopfield/setup"

// A sweepKernel describes one of the kernels that sweep.
type sweepKernel struct {
	module, name string
	threads      int
	// probes is the number that a block sweeps together.
	probes int
}

// refillsSlots reports whether a block starts its next probe as soon as one ends.
func (k sweepKernel) refillsSlots() bool { return k == syncTensorKernel || k == denseTensorKernel }

func (k sweepKernel) sharedBytes() int {
	bytes := k.probes * blockStateBytes
	if k == denseSyncKernel || k == denseSyncPlanesKernel || k == denseTensorKernel {
		bytes += k.threads / 32 * voteTotalsBytes
	}
	return bytes
}

// From this number of probes on, it pays to sweep several in one block.
const probesWorthSharing = 4

// networks is the part of a batch that is the same for binary and rate networks: the memory on the card, and the
// launches that fill it. If one seed has too many probes, they run in parts, one after another.
type networks struct {
	session *device.Session
	memory  *model.Memory
	probing *model.Probing
	kernel  sweepKernel
	plan    plan
	// votes is empty unless the memory is dense.
	votes hopfield.VoteTable
	// stateBytes is the size of a probe's state on the host.
	stateBytes int
	// residentBlocks is the number of the kernel's blocks that the card runs at once.
	residentBlocks int
	probesPerPart  int
	// memoryEnd is the end of the batch's allocation.
	memoryEnd device.Pointer[byte]
}

func newNetworks(s *device.Session, memory *model.Memory, probing *model.Probing) *networks {
	const vectorBits = 256
	rule := hopfield.HebbianOf(memory)
	n := &networks{session: s, memory: memory, probing: probing, plan: plan{
		n:              memory.N,
		p:              memory.P,
		paddedN:        whole.CeilDiv(memory.N, vectorBits) * vectorBits,
		paddedP:        whole.CeilDiv(memory.P, vectorBits) * vectorBits,
		active:         memory.Active(),
		copyChance:     hopfield.CopyChance(memory),
		flips:          hopfield.NoisyNeurons(probing, memory.N),
		sharesPatterns: memory.Stored != nil,
		sharesMatrix:   hopfield.SameForAllSeeds(memory),
		lowActivity:    memory.LowActivity(),
		bernoulli:      memory.Ensemble == model.Bernoulli,
		selfCoupling:   memory.SelfCoupling,
		unit:           int32(rule.Unit),
		activity:       int32(rule.Activity),
		offset:         int32(rule.Offset),
		scale:          rule.Scale,
		maxSweeps:      probing.Sweeps,
	}}
	if probing.Cues != nil {
		n.plan.cueCount = len(probing.Cues.Rows)
	}
	return n
}

// A batch fills a card, and stays small enough to stop soon and to pass through the host's memory.
const (
	batchProbes   = 1 << 16
	batchSynapses = 1 << 36
	batchBytes    = 1 << 30
)

// size settles the number of probes in a part, and returns the most seeds of a batch.
func (n *networks) size() (seeds int, err error) {
	kernel, err := n.session.Kernel(n.kernel.module, n.kernel.name)
	if err != nil {
		return 0, err
	}
	n.residentBlocks, err = kernel.ResidentBlocks(n.kernel.threads, n.kernel.sharedBytes())
	if err != nil {
		return 0, err
	}
	// The limits are for bits, and a weight of a matrix costs as much as 16 of them.
	synapses := n.plan.n * n.plan.paddedP
	if n.memory.NeedsMatrix() {
		synapses = 16 * n.plan.n * n.plan.n
	}
	probes := min(batchProbes, batchSynapses/synapses, batchBytes/n.stateBytes)
	probes = max(probes, n.session.Properties().Multiprocessors*n.kernel.probes)
	n.probesPerPart = min(n.probing.Probes, probes)
	seeds = min(probes/n.probing.Probes, batchBytes/n.hostBytesPerSeed())
	if !n.memory.NeedsMatrix() {
		return seeds, nil
	}

	// The host needs this much to build a matrix and to lay it out for the card.
	buildBytes := int64(16*n.plan.n*n.plan.n + 16*n.plan.n*n.plan.p)
	limits := ram.AtHand()
	if err := limits.Check("building the weights", buildBytes); err != nil {
		return 0, err
	}
	if n.buildsEachSeedOnHost() {
		seeds = min(seeds, limits.Workers(4*runtime.GOMAXPROCS(0), buildBytes))
	}
	return seeds, nil
}

// hostBytesPerSeed returns the host memory that a seed holds while it is in a batch.
func (n *networks) hostBytesPerSeed() int {
	p, probes := &n.plan, n.probing.Probes
	bytes := probes * n.stateBytes
	if n.buildsEachSeedOnHost() {
		bytes += 8 * p.n * p.n
	}
	if hopfield.Records(n.probing) {
		bytesPerSweep := device.SizeOf[model.Moment]() + device.OneIf(n.probing.History)*n.stateBytes
		bytes += probes*(p.maxSweeps+1)*bytesPerSweep + p.n*p.p/8
	}
	return bytes
}

func (n *networks) buildsEachSeedOnHost() bool {
	return n.memory.NeedsMatrix() && !hopfield.SameForAllSeeds(n.memory)
}

// reserve allocates memory for as many of the seeds as fit. If not even one does, it makes the parts smaller.
func (n *networks) reserve(memory *device.Memory, seeds model.Seeds) error {
	n.plan.firstSeed = seeds.First
	_, err := memory.Fit(int(seeds.Count), n.place)
	for errors.Is(err, device.ErrNoRoom) && n.probesPerPart > 1 {
		n.probesPerPart /= 2
		_, err = memory.Fit(1, n.place)
	}
	return err
}

// copies returns how many the batch has of something that its seeds may share.
func (n *networks) copies(isShared bool) int {
	if isShared {
		return 1
	}
	return n.plan.seeds
}

// place lays out that many seeds. What each part needs as zeros comes last, from the states on.
func (n *networks) place(layout *device.Layout, seeds int) {
	p := &n.plan
	p.seeds = seeds
	patternSets := n.copies(p.sharesPatterns)
	hebbianSets, matrices := patternSets, 0
	if n.memory.NeedsMatrix() {
		hebbianSets = 0
		matrices = n.copies(p.sharesMatrix)
	}
	vectorQuads := p.paddedN / device.QuadBits
	probes := seeds * n.probesPerPart
	scratchProbes := seeds * whole.CeilDiv(n.probesPerPart, n.kernel.probes) * n.kernel.probes

	device.Place(layout, &p.rows, patternSets*p.paddedP*vectorQuads)
	device.Place(layout, &p.columns, hebbianSets*p.paddedP*vectorQuads)
	device.Place(layout, &p.sizes, hebbianSets*p.paddedP)
	device.Place(layout, &p.counts, hebbianSets*p.paddedN)
	device.Place(layout, &p.matrix, matrices*p.n*p.n)
	device.Place(layout, &p.cues, p.cueCount*vectorQuads)
	device.Place(layout, &p.heats, seeds)
	device.Place(layout, &p.logarithms, len(hopfield.Logarithms()))
	device.Place(layout, &p.votes, len(n.votes.Votes))
	device.Place(layout, &p.digits, len(n.votes.Digits))
	device.Place(layout, &p.rates, probes*n.stateBytes/device.SizeOf[float32]())
	device.Place(layout, &p.states, probes*vectorQuads)
	device.Place(layout, &p.status, probes)
	device.Place(layout, &p.scratch, scratchProbes*int(p.scratchWords))
	device.Place(layout, &p.running, 1)
	n.memoryEnd = layout.End()
}

// uploadPatterns copies the patterns and the cues that the job brings, and clears the patterns that will be drawn.
func (n *networks) uploadPatterns() error {
	s, p := n.session, &n.plan
	if cues := n.probing.Cues; cues != nil {
		if err := device.Upload(s, p.cues, sideBySide(cues, p.cueCount, p.paddedN)); err != nil {
			return err
		}
	}
	if stored := n.memory.Stored; stored != nil {
		return device.Upload(s, p.rows, sideBySide(stored, p.paddedP, p.paddedN))
	}
	if p.p == 0 {
		return nil
	}
	return device.Zero(s, p.rows, p.columns)
}

// sideBySide lays out patterns as the BitVectors of the kernels, of that count and that length in bits.
func sideBySide(patterns *model.Patterns, count, bits int) []device.Quad {
	quads := make([]device.Quad, count*bits/device.QuadBits)
	words := buffer.Reinterpret[uint64](quads)
	for mu, row := range patterns.Rows {
		for k, word := range row {
			quad := k/device.QuadWords*count + mu
			words[quad*device.QuadWords+k%device.QuadWords] = word
		}
	}
	return quads
}

// launchPatterns draws the rows that are not stored, and builds the columns.
func (n *networks) launchPatterns(stream int) error {
	p := &n.plan
	if !p.sharesPatterns && p.p > 0 {
		if err := n.launchSetUp(stream, "hopfieldRows", p.seeds*p.p); err != nil {
			return err
		}
	}
	if n.memory.NeedsMatrix() {
		return nil
	}
	return n.launchSetUp(stream, "hopfieldColumns", n.copies(p.sharesPatterns)*p.paddedN)
}

func (n *networks) launchSetUp(stream int, kernel string, threads int) error {
	grid := device.Grid{Blocks: whole.CeilDiv(threads, setupThreads), Threads: setupThreads, Stream: stream}
	return n.session.Launch(setupModule, kernel, grid, &n.plan)
}

// partProbes returns the number of probes of all seeds in the present part.
func (n *networks) partProbes() int { return n.plan.seeds * n.plan.probes }

func (n *networks) blocks() int {
	return n.plan.seeds * whole.CeilDiv(n.plan.probes, n.plan.probesPerBlock)
}

// binaryStates has the state of each probe of a part.
type binaryStates struct {
	all           model.Bits
	stride, words int
}

func (s binaryStates) of(slot int) model.Bits { return s.all[slot*s.stride:][:s.words:s.words] }

func (n *networks) downloadStates() (binaryStates, error) {
	states := binaryStates{stride: n.plan.paddedN / 64, words: packed.Words(n.plan.n)}
	states.all = make(model.Bits, n.partProbes()*states.stride)
	err := device.Download(n.session, buffer.Reinterpret[device.Quad](states.all), n.plan.states)
	return states, err
}
