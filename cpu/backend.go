package cpu

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/internal/ram"
	"github.com/spinwalk/spinwalk/model"
)

// A Tier is a set of inner loops for one instruction set: "portable", "avx2" or "avx512".
type Tier = isa.Tier

// Tiers lists the tiers that this processor can run, from slowest to fastest.
func Tiers() []Tier { return isa.Tiers() }

// Features lists the extensions of the instruction set that the tiers use, by whether this
// processor has them.
func Features() (present, missing []string) {
	for _, f := range isa.Features() {
		if f.Present {
			present = append(present, f.Name)
		} else {
			missing = append(missing, f.Name)
		}
	}
	return present, missing
}

// MaxThreads is the most threads that a backend accepts.
const MaxThreads = 4096

// Options configure a [Backend]. The zero value uses the whole machine as well as it can.
type Options struct {
	// Threads defaults to GOMAXPROCS, which follows the process's CPU affinity and cgroup limit.
	Threads int
	// Tier defaults to the fastest that the processor has.
	Tier Tier
	// Memory is the number of bytes that jobs may take. It defaults to what the machine, the process's cgroup and its
	// resource limits allow. Threads share half of it, and a job of which one seed does not fit is refused.
	Memory int64
}

// Backend runs jobs on the CPU. It is a [model.Backend].
type Backend struct {
	queue.Methods

	threads int
	tier    Tier
	memory  ram.Limits
}

// New returns a backend, or a [model.InputError] if this machine cannot meet the options.
func New(options Options) (*Backend, error) {
	b := &Backend{threads: options.Threads, tier: options.Tier, memory: ram.AtHand()}
	if options.Memory != 0 {
		b.memory = ram.Within(options.Memory)
	}
	b.Methods = queue.MethodsOf(b)
	if b.threads == 0 {
		b.threads = runtime.GOMAXPROCS(0)
	}
	if b.threads < 0 || b.threads > MaxThreads {
		return nil, model.Invalid("threads is %d, but must be from 1 to %d", b.threads, MaxThreads)
	}
	tiers := Tiers()
	if b.tier == "" {
		b.tier = isa.Fastest()
	}
	if !slices.Contains(tiers, b.tier) {
		return nil, model.Invalid("this processor has no tier %q: choose from %v", b.tier, tiers)
	}
	return b, nil
}

// Name implements [model.Backend].
func (b *Backend) Name() string {
	if b.threads == 1 {
		return fmt.Sprintf("cpu (%s, 1 thread)", b.tier)
	}
	return fmt.Sprintf("cpu (%s, %d threads)", b.tier, b.threads)
}
