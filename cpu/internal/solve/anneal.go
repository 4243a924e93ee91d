package solve

import (
	"context"

	"github.com/spinwalk/spinwalk/internal/bitmatrix"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/solve"
	"github.com/spinwalk/spinwalk/internal/solve/anneal"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// An annealSolver runs Metropolis' rule on coupled replicas. Package anneal defines the arithmetic.
type annealSolver struct {
	job      *model.Solve
	kernel   annealKernel
	schedule anneal.Schedule
	chain    chain
	// rows holds the patterns, from which the distances at the start are counted.
	rows []uint64
}

// A chain is the state of an attempt, as the kernels see it.
type chain struct {
	// A column holds one weight's value in all patterns, and is padded to whole vectors of vectorWords.
	columns                  []uint64
	columnWords, vectorWords int
	// present marks the patterns, as against the padding.
	present model.Bits

	effects []anneal.Effect
	gapBits int
	// A pattern is learned at the distances from nearest to farthest.
	nearest, farthest int16

	replicas []*replica
	// totals holds the sum of each weight over the replicas.
	totals []int32

	// These are from the schedule, for the sweep under way.
	beta  int64
	pulls []int64

	drawn *proposals
}

// A replica is one copy of the weights, with what it takes to weigh their flips.
type replica struct {
	// signs has 0 for a weight of +1, and -1 for a weight of -1. XOR with a column marks the patterns that agree.
	signs     []int32
	distances []int16
	// masks has, for each vector of a column, one vector for each of the low 1 + gapBits bits of the patterns' effects.
	masks []uint64
	// cheapest is the sum of the patterns' cheaper changes.
	cheapest int64
	errors   int
}

// proposalBatch is the number of proposals that are drawn at once.
const proposalBatch = 512

type proposals struct {
	replicas, weights, heats [proposalBatch]int32
}

func newAnnealSolver(job *model.Solve, kernel annealKernel) *annealSolver {
	allowed := solve.Window(job)
	words := packed.Words(job.Load)
	c := chain{
		columnWords: whole.RoundUp(words, kernel.vectorWords),
		vectorWords: kernel.vectorWords,
		present:     packed.New(job.Load),
		effects:     anneal.NewCosts(job).Effects(),
		gapBits:     anneal.GapBits(job.Annealing.Energy),
		nearest:     int16(allowed.Nearest),
		farthest:    int16(allowed.Farthest),
		totals:      make([]int32, job.N),
		drawn:       &buffer.Aligned[proposals](1)[0],
	}
	c.present.Negate(job.Load)
	c.columns = buffer.Aligned[uint64](job.N * c.columnWords)
	for range job.Annealing.Replicas {
		c.replicas = append(c.replicas, &replica{
			signs:     make([]int32, job.N),
			distances: buffer.Aligned[int16](64 * words),
			masks:     buffer.Aligned[uint64]((1 + c.gapBits) * c.columnWords),
		})
	}
	rows := make([]uint64, job.Load*packed.Words(job.N))
	return &annealSolver{job: job, kernel: kernel, schedule: anneal.NewSchedule(job), chain: c, rows: rows}
}

// annealFootprint returns about the bytes that annealing holds besides its patterns.
func annealFootprint(job *model.Solve) int64 {
	return 4*int64(job.Annealing.Replicas)*int64(job.N+job.Load) + 64*int64(job.N)
}

func (s *annealSolver) pattern(mu int) model.Bits {
	words := packed.Words(s.job.N)
	return s.rows[mu*words:][:words]
}

func (s *annealSolver) load(ctx context.Context, instance random.Instance) {
	c := &s.chain
	for word := 0; word < len(c.present) && ctx.Err() == nil; word++ {
		patterns := min(64, s.job.Load-64*word)
		for k := range patterns {
			instance.Pattern(s.pattern(64*word+k), 64*word+k)
		}
		for first := 0; first < s.job.N; first += 64 {
			var tile [64]uint64
			for k := range patterns {
				tile[k] = s.pattern(64*word + k)[first/64]
			}
			bitmatrix.Transpose(&tile)
			for k := range min(64, s.job.N-first) {
				c.columns[(first+k)*c.columnWords+word] = tile[k]
			}
		}
	}
}

func (s *annealSolver) attempt(ctx context.Context, streams random.Streams, best model.Bits) (sweeps int) {
	c := &s.chain
	s.start(streams)
	generator := streams.Proposals()
	next := proposalBatch
	solved := c.bestReplica().errors == 0
	for fewest := s.job.Load + 1; fewest > 0 && sweeps < s.job.MaxSweeps; sweeps++ {
		c.beta, c.pulls = s.schedule.At(sweeps)
		for left := len(c.replicas) * s.job.N; left > 0 && !solved; {
			if next == proposalBatch {
				if ctx.Err() != nil {
					return sweeps
				}
				s.kernel.draw(c.drawn, generator, len(c.replicas), s.job.N)
				generator.Skip(proposalBatch)
				next = 0
			}
			count := min(left, proposalBatch-next)
			solved = s.kernel.metropolis(c, next, next+count)
			next += count
			left -= count
		}
		if r := c.bestReplica(); r.errors < fewest {
			fewest = r.errors
			r.pack(best)
		}
	}
	return sweeps
}

// start gives each replica its random weights.
func (s *annealSolver) start(streams random.Streams) {
	c := &s.chain
	weights := packed.New(s.job.N)
	clear(c.totals)
	for index, r := range c.replicas {
		streams.Start(weights, index)
		for i := range r.signs {
			r.signs[i] = int32(weights[i/64]>>(i%64)&1) - 1
			c.totals[i] += r.signs[i] | 1
		}
		for mu := range s.job.Load {
			r.distances[mu] = int16(s.pattern(mu).Distance(weights))
		}
		// The padding moves like patterns of all -1, so its distances stay within the table of effects.
		for mu := s.job.Load; mu < len(r.distances); mu++ {
			r.distances[mu] = int16(weights.Count())
		}
		c.classify(r)
	}
}

// bestReplica returns the first of those that have the fewest errors.
func (c *chain) bestReplica() *replica {
	best := c.replicas[0]
	for _, r := range c.replicas[1:] {
		if r.errors < best.errors {
			best = r
		}
	}
	return best
}

func (r *replica) pack(weights model.Bits) {
	for k := range weights {
		var word uint64
		for bit, sign := range r.signs[64*k : min(64*k+64, len(r.signs))] {
			word |= uint64(sign+1) << (bit & 63)
		}
		weights[k] = word
	}
}
