package gpu

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/spinwalk/spinwalk/gpu/internal/driver"
	"github.com/spinwalk/spinwalk/model"
)

// Options choose the GPUs of a [Backend]. The zero value chooses the first.
type Options struct {
	// Devices are indices into [Inventory.Devices].
	Devices []int
	// All chooses every GPU.
	All bool
}

// Backend runs jobs on one or more GPUs.
type Backend struct {
	cards []*card
}

// A card is a GPU with what has been loaded onto it and proven.
type card struct {
	driver.Device
	index int

	loaded sync.Map // by name, a *kernel
	proven sync.Map // by name, the known-answer cases that it has passed
}

// Open returns a backend, or says why the chosen GPUs cannot be used.
func Open(options Options) (*Backend, error) {
	inventory := List()
	if inventory.Err != nil {
		return nil, inventory.Err
	}
	chosen := slices.Clone(options.Devices)
	if options.All {
		for i := range inventory.Devices {
			chosen = append(chosen, i)
		}
	} else if len(chosen) == 0 {
		chosen = []int{0}
	}
	slices.Sort(chosen)
	b := new(Backend)
	for _, i := range slices.Compact(chosen) {
		if i < 0 || i >= len(inventory.Devices) {
			return nil, model.Invalid("there is no GPU %d: the driver shows %d, counted from 0", i, len(inventory.Devices))
		}
		if err := inventory.Devices[i].Err; err != nil {
			return nil, err
		}
		b.cards = append(b.cards, &card{Device: inventory.Devices[i].handle, index: i})
	}
	// A GPU that another process holds shows only when its context is created.
	if err := b.each(context.Background(), func(*session) error { return nil }); err != nil {
		return nil, err
	}
	return b, nil
}

// Name implements [model.Backend].
func (b *Backend) Name() string {
	names := make([]string, len(b.cards))
	for i, c := range b.cards {
		names[i] = fmt.Sprintf("%d: %s", c.index, c.Properties().Name)
	}
	return "gpu (" + strings.Join(names, ", ") + ")"
}

// each runs work on every card at once, and returns the first error.
func (b *Backend) each(ctx context.Context, work func(*session) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, c := range b.cards {
		group.Go(func() error {
			s := &session{card: c, ctx: ctx, cards: len(b.cards), allocated: map[uint64]bool{}}
			return c.onThread(func() error {
				defer s.releaseAll()
				return work(s)
			})
		})
	}
	return group.Wait()
}

// onThread gives the calling goroutine's thread to the card for good, and runs work.
func (c *card) onThread(work func() error) error {
	runtime.LockOSThread()
	if err := c.Bind(); err != nil {
		return fmt.Errorf("GPU %d: %w", c.index, err)
	}
	return work()
}
