package bench

import (
	"context"
	"slices"
	"strings"

	"github.com/spinwalk/spinwalk/model"
)

// A Case is a job that can be compared and timed.
type Case struct {
	// Name is a path of words, such as "walk/swf/n=101".
	Name string
	// Run computes the seeds, and emits an outcome for each.
	Run func(ctx context.Context, backend model.Backend, seeds model.Seeds, emit func(Outcome)) error
	// Seeds is how many seeds a cross-check compares for each unit of effort, rounded down. One unit
	// takes the stand-in driver well under a second.
	Seeds float64
	// Differ says how two values of one seed differ, or returns "" if they agree. If it is nil, they
	// must be equal.
	Differ func(a, b any) string

	// Unit names the work that outcomes count, in the singular.
	Unit string
	// Timed cases are those that a benchmark runs if it is given no filter.
	Timed     bool
	Baselines []Baseline
}

// An Outcome is the result of one seed.
type Outcome struct {
	Seed  uint64
	Work  float64
	Value any
}

// Cases lists all cases.
func Cases() []Case { return slices.Concat(walkCases(), solveCases(), hopfieldCases(), spikingCases()) }

// Select returns the cases that match any of the filters. A filter matches if each of its words,
// separated by slashes, is a word of the name; one that is a whole name matches that case alone.
func Select(cases []Case, filters []string) ([]Case, error) {
	matches := func(c Case, filter string) bool {
		if slices.ContainsFunc(cases, func(c Case) bool { return c.Name == filter }) {
			return c.Name == filter
		}
		words := strings.Split(c.Name, "/")
		return !slices.ContainsFunc(strings.Split(filter, "/"), func(word string) bool { return !slices.Contains(words, word) })
	}
	for _, filter := range filters {
		if !slices.ContainsFunc(cases, func(c Case) bool { return matches(c, filter) }) {
			return nil, model.Invalid("no case matches %q; --list shows them", filter)
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool {
		return len(filters) > 0 && !slices.ContainsFunc(filters, func(filter string) bool { return matches(c, filter) })
	}), nil
}

// runner returns a [Case.Run] for a job, given the backend's method and a result's seed and work.
func runner[J model.Job, R any](job J,
	method func(model.Backend, context.Context, []model.Task[J], func(int, R) error) error, describe func(R) (seed uint64, work float64),
) func(context.Context, model.Backend, model.Seeds, func(Outcome)) error {
	return func(ctx context.Context, backend model.Backend, seeds model.Seeds, emit func(Outcome)) error {
		return method(backend, ctx, []model.Task[J]{{Job: job, Seeds: seeds}}, func(_ int, result R) error {
			seed, work := describe(result)
			emit(Outcome{seed, work, result})
			return nil
		})
	}
}
