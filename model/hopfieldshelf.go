package model

import "sync"

// A Shelf keeps a backend's form of the last memory whose weights are the same for all seeds, so
// that seeds, tasks and threads share one copy. The zero value is empty.
type Shelf[T any] struct {
	mutex  sync.Mutex
	memory Memory
	get    func() (T, error)
}

// Get returns what build returns, and calls it only if the shelf does not hold the memory's weights.
func (s *Shelf[T]) Get(memory *Memory, build func() (T, error)) (T, error) {
	if !memory.SameForAllSeeds() {
		return build()
	}
	s.mutex.Lock()
	if s.memory != *memory {
		s.memory, s.get = *memory, sync.OnceValues(build)
	}
	get := s.get
	s.mutex.Unlock()
	return get()
}
