package solve

import (
	"context"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/parallel"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/internal/solve"
	"github.com/spinwalk/spinwalk/internal/solve/hamming"
	"github.com/spinwalk/spinwalk/model"
)

const (
	// A batch of blocks goes through one pattern after another, and stays in the first-level cache.
	batchBlocks = 128
	// A thread takes this many blocks at a time, which is about a millisecond of work.
	shareBlocks = 1 << 16
	// listBytes is the memory that one listed solution takes while its clusters are found.
	listBytes = 32
)

// A batch lists blocks of weight vectors that still have survivors.
type batch struct {
	alive [batchBlocks]hamming.Set
	// places holds each block's number, counted from the start of the batch.
	places [batchBlocks]uint32
}

// satisfyingSets has the vectors of a block that satisfy one pattern, by the block's distance from it.
type satisfyingSets [model.MaxEnumerateN - hamming.Low + 1]hamming.Set

// sift keeps the vectors of the first blocks of src that satisfy a pattern. The distance of a block
// from that pattern is the number of bits in place^high.
func sift(dst, src *batch, blocks int, satisfying *satisfyingSets, high uint32) (kept int, survivors uint64) {
	for b, place := range src.places[:blocks] {
		from := &src.alive[b]
		to := &dst.alive[kept]
		passes := &satisfying[bits.OnesCount32(place^high)]
		count := 0
		for k := range to {
			word := from[k] & passes[k]
			to[k] = word
			count = count + bits.OnesCount64(word)
		}
		dst.places[kept] = place
		kept = kept + min(count, 1)
		survivors = survivors + uint64(count)
	}
	return kept, survivors
}

// A sieve enumerates parts of an instance on one thread.
type sieve struct {
	full       batch
	halves     [2]batch
	satisfying [model.MaxEnumerateLoad]satisfyingSets
	highs      [model.MaxEnumerateLoad]uint32
	drawn      int

	solve.Enumeration
	n      int // for which full is filled
	result model.EnumerateResult
}

// start forgets the last instance.
func (s *sieve) start(e solve.Enumeration, seed uint64) {
	job := e.Job
	if s.n != job.N {
		s.n = job.N
		all := hamming.All(job.N)
		for b := range batchBlocks {
			s.full.alive[b], s.full.places[b] = all, uint32(b)
		}
	}
	s.Enumeration = e
	s.drawn = 0
	s.result = model.EnumerateResult{Seed: seed, N: job.N, Counts: make([]uint64, 0, job.N+4)}
}

func (s *sieve) draw() {
	pattern := solve.EnumeratedPattern(s.Job, s.result.Seed, s.drawn)
	for distance := range max(0, s.Job.N-hamming.Low) + 1 {
		nearest, farthest := s.Window.Nearest-distance, s.Window.Farthest-distance
		s.satisfying[s.drawn][distance] = hamming.Between(pattern, nearest, farthest)
	}
	s.highs[s.drawn] = uint32(pattern >> hamming.Low)
	s.drawn++
}

// run takes the batch that starts at the given block through the patterns, until nothing is left.
// Batches must come in ascending order.
func (s *sieve) run(k *kernels, first uint64, listed *atomic.Uint64) {
	r := &s.result
	src := &s.full
	blocks := int(min(batchBlocks, hamming.Blocks(s.Job.N)))
	for mu := range s.Patterns {
		if mu == s.drawn {
			s.draw()
		}
		dst := &s.halves[mu%2]
		kept, survivors := k.sift(dst, src, blocks, &s.satisfying[mu], s.highs[mu]^uint32(first))
		if kept == 0 {
			return
		}
		src, blocks = dst, kept
		if mu == len(r.Counts) {
			r.Counts = append(r.Counts, 0)
			r.Best = src.firstVector(first, 0) + src.alive[0].Least()
		}
		r.Counts[mu] += survivors
		if mu+1 == s.Job.ClusterLoad && listed.Add(survivors) <= model.MaxListed {
			r.Solutions = src.appendVectors(r.Solutions, first, blocks)
		}
	}
}

func (b *batch) firstVector(first uint64, block int) uint64 {
	return (first + uint64(b.places[block])) << hamming.Low
}

func (b *batch) appendVectors(vectors []uint64, first uint64, blocks int) []uint64 {
	for block := range blocks {
		for word, rest := range &b.alive[block] {
			for ; rest != 0; rest &= rest - 1 {
				vectors = append(vectors, b.firstVector(first, block)+uint64(64*word+bits.TrailingZeros64(rest)))
			}
		}
	}
	return vectors
}

// sieves keeps the large scratch between seeds. Objects of this size start a page, and so a cache line.
var sieves = sync.Pool{New: func() any { return new(sieve) }}

// Enumerate runs seeds as one of the given number of workers, until the queue is empty or the run
// is cancelled.
func (p *Pool) Enumerate(ctx context.Context, source *queue.Enumerations, tier isa.Tier, workers int) error {
	// What follows from a job takes as long as a small instance does, so it is kept from seed to seed.
	var e solve.Enumeration
	var footprint int64
	for task, seeds := source.Take(1); seeds.Count > 0; task, seeds = source.Take(1) {
		if job := &source.Tasks[task].Job; job != e.Job {
			e = solve.NewEnumeration(job)
			footprint = ListFootprint(job)
		}
		err := p.withMemory(ctx, footprint, func() error {
			result := enumerate(ctx, e, seeds.First, kernelsFor(tier), p.threads/workers)
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := e.Complete(ctx, &result); err != nil {
				return err
			}
			return source.DeliverOne(task, result)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ListFootprint returns about the bytes of the solutions that a job lists.
func ListFootprint(job *model.Enumerate) int64 {
	return listBytes * int64(solve.MeanListed(job))
}

func enumerate(ctx context.Context, e solve.Enumeration, seed uint64, k *kernels, threads int) model.EnumerateResult {
	blocks := hamming.Blocks(e.Job.N)
	parts := make([]model.EnumerateResult, min(uint64(threads), max(1, blocks/shareBlocks)))
	var taken, listed atomic.Uint64
	parallel.Ranges(len(parts), len(parts), func(part, _ int) {
		s := sieves.Get().(*sieve)
		s.start(e, seed)
		for ctx.Err() == nil {
			from := taken.Add(shareBlocks) - shareBlocks
			if from >= blocks {
				break
			}
			for first := from; first < min(from+shareBlocks, blocks); first += batchBlocks {
				s.run(k, first, &listed)
			}
		}
		parts[part] = s.result
		s.result = model.EnumerateResult{}
		sieves.Put(s)
	})
	all := parts[0]
	for _, part := range parts[1:] {
		if part.Capacity() > all.Capacity() || part.Capacity() == all.Capacity() && part.Best < all.Best {
			all, part = part, all
		}
		for mu, count := range part.Counts {
			all.Counts[mu] += count
		}
		all.Solutions = append(all.Solutions, part.Solutions...)
	}
	return all
}
