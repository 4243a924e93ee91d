package model

import (
	"math"
	"sort"
	"sync"
	"sync/atomic"
)

// A Queue hands out the seeds of a list of tasks, in order, to a backend's workers, and passes
// their results on. It is safe for concurrent use.
type Queue[J Job, R any] struct {
	Tasks []Task[J]

	ends  []uint64 // ends[t] is the number of seeds in the tasks up to and including t
	total uint64
	taken atomic.Uint64

	delivering sync.Mutex
	deliver    func(task int, result R) error
	refusal    error
}

// A Delivery is a result on its way to the caller of a backend.
type Delivery[R any] struct {
	Task   int
	Result R
}

// NewQueue validates the tasks and returns their queue.
func NewQueue[J Job, R any](tasks []Task[J], deliver func(task int, result R) error) (*Queue[J, R], error) {
	q := &Queue[J, R]{Tasks: tasks, deliver: deliver}
	for _, task := range tasks {
		if err := task.validate(); err != nil {
			return nil, err
		}
		if task.Seeds.Count > math.MaxUint64-q.total {
			return nil, Invalid("the tasks have more than 2⁶⁴ seeds in all")
		}
		q.total += task.Seeds.Count
		q.ends = append(q.ends, q.total)
	}
	return q, nil
}

func (t Task[J]) validate() error {
	if err := t.Job.Validate(); err != nil {
		return err
	}
	if err := t.Seeds.Validate(); err != nil {
		return err
	}
	if job, ok := any(t.Job).(interface{ validateSeeds(Seeds) error }); ok {
		return job.validateSeeds(t.Seeds)
	}
	return nil
}

// Left returns the number of seeds that nobody has taken yet.
func (q *Queue[J, R]) Left() uint64 { return q.total - q.taken.Load() }

// Take removes up to limit seeds of one task from the queue. It returns none if the queue is empty.
func (q *Queue[J, R]) Take(limit uint64) (task int, seeds Seeds) {
	for {
		at := q.taken.Load()
		if at == q.total {
			return 0, Seeds{}
		}
		task = sort.Search(len(q.ends), func(t int) bool { return q.ends[t] > at })
		left, all := q.ends[task]-at, q.Tasks[task].Seeds
		seeds = Seeds{First: all.First + all.Count - left, Count: min(left, limit)}
		if q.taken.CompareAndSwap(at, at+seeds.Count) {
			return task, seeds
		}
	}
}

// Deliver passes results to the caller, one at a time. After the caller's first error it passes
// no more, and returns that error.
func (q *Queue[J, R]) Deliver(batch []Delivery[R]) error {
	q.delivering.Lock()
	defer q.delivering.Unlock()
	for i := 0; i < len(batch) && q.refusal == nil; i++ {
		q.refusal = q.deliver(batch[i].Task, batch[i].Result)
	}
	return q.refusal
}
