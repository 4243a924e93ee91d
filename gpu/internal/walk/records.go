package walk

import (
	"context"
	"slices"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/model"
)

// records holds the results of one launch, as the kernel has written them.
type records struct {
	job   *model.Walk
	plan  *plan
	count int
	words []uint64
}

func (r *records) stride() int { return int(r.plan.resultBytes) / 8 }

func (r *records) record(index int) []uint64 { return r.words[index*r.stride():][:r.stride()] }

func (r *records) header(index int) *result { return &buffer.Reinterpret[result](r.record(index))[0] }

func (r *records) download(s *device.Session, count int) error {
	r.count = count
	r.words = slices.Grow(r.words[:0], count*r.stride())[:count*r.stride()]
	return device.Download(s, buffer.Reinterpret[byte](r.words), r.plan.results)
}

// removeOutgrown drops the records of the walkers that have outgrown their slots, and returns their seeds.
func (r *records) removeOutgrown() (removed []seedRef) {
	for index := r.count - 1; index >= 0; index-- {
		if header := r.header(index); stop(header.stop) == outgrown {
			removed = append(removed, header.seedRef)
			r.count--
			copy(r.record(index), r.record(r.count))
		}
	}
	return removed
}

func (r *records) unpack(_ context.Context, index int) (queue.Delivery[model.WalkResult], error) {
	header := r.header(index)
	body := r.record(index)[device.SizeOf[result]()/8:]
	walked := model.WalkResult{
		Seed:     header.seedRef.resultSeed(r.job),
		N:        r.job.N,
		Learned:  int(header.learned),
		Reached:  int(header.reached),
		Moves:    int64(header.moves),
		Flips:    int64(header.moves) * int64(r.plan.flipsPerMove),
		Stop:     stop(header.stop),
		Restarts: int(header.restarts),
		Rounds:   int(header.rounds),
	}
	if !r.job.OmitWeights {
		walked.Packed = slices.Clone(body[:packed.Words(r.job.N)])
	}
	if r.job.Trace && walked.Learned > 0 {
		trace := buffer.Reinterpret[traceStep](body[device.QuadWords*r.plan.quads:])
		walked.Trace = slices.Clone(trace[:walked.Learned])
	}
	return queue.Delivery[model.WalkResult]{Task: int(header.seedRef.task), Result: walked}, nil
}

// resultSeed returns the seed by which the caller knows the walker.
func (ref seedRef) resultSeed(job *model.Walk) uint64 {
	if job.OneInstance {
		return uint64(ref.walker)
	}
	return ref.seed
}
