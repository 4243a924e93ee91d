package model

import (
	"context"
	"sync"
)

// A Shelf keeps a backend's form of the last memory whose weights are the same for all seeds, so
// that seeds, tasks and threads share one copy. The zero value is empty.
type Shelf[T any] struct {
	mutex  sync.Mutex
	memory Memory
	get    func() (T, error)
}

// Get returns what build returns, and calls it only if the shelf does not hold the memory's weights.
// Laying out a large matrix takes seconds, and a cancelled caller does not wait for that.
func (s *Shelf[T]) Get(ctx context.Context, memory *Memory, build func() (T, error)) (none T, err error) {
	get := sync.OnceValues(build)
	if memory.SameForAllSeeds() {
		s.mutex.Lock()
		if s.memory != *memory {
			s.memory, s.get = *memory, get
		}
		get = s.get
		s.mutex.Unlock()
	}
	// Up to this size, handing over to another goroutine would cost more than it could save.
	if memory.N <= 2048 {
		return get()
	}
	built := make(chan struct{})
	go func() {
		_, _ = get()
		close(built)
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case <-built:
		return get()
	}
}
