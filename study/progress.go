package study

import (
	"sync"
	"sync/atomic"
	"time"
)

const progressInterval = 100 * time.Millisecond

// progress counts seeds, and reports from a goroutine of its own to keep the clock off their path.
type progress struct {
	done    atomic.Uint64
	quit    chan struct{}
	running sync.WaitGroup
}

func watch(report func(done, total uint64), tasks []Task) *progress {
	p := &progress{quit: make(chan struct{})}
	if report == nil {
		return p
	}
	var total uint64
	for _, task := range tasks {
		total += task.Seeds.Count
	}
	p.running.Go(func() {
		for {
			report(p.done.Load(), total)
			select {
			case <-time.After(progressInterval):
			case <-p.quit:
				report(p.done.Load(), total)
				return
			}
		}
	})
	return p
}

func (p *progress) stop() {
	close(p.quit)
	p.running.Wait()
}
