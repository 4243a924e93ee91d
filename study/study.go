package study

import (
	"context"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study/folder"
	"github.com/spinwalk/spinwalk/study/sweep"
)

// A Study is an experiment with its parameters and seeds.
type Study struct {
	Experiment *Experiment
	// Params maps a parameter's name to a value, a list or a range. The others keep their defaults.
	Params map[string]string
	Seeds  model.Seeds
	// Progress, if not nil, is called now and then with the seeds computed and those to compute.
	Progress func(done, total uint64)
}

// Validate returns a [model.InputError] if the study cannot be run.
func (s Study) Validate() error {
	_, err := s.grid()
	return err
}

func (s Study) grid() (sweep.Grid, error) {
	grid, err := sweep.NewGrid(s.Experiment.Params, s.Params)
	if err != nil {
		return grid, err
	}
	for _, point := range grid.Points() {
		if err := s.Experiment.Check(point); err != nil {
			return grid, err
		}
	}
	if s.Seeds.Count == 0 {
		return grid, model.Invalid("--seeds must be at least 1")
	}
	return grid, s.Seeds.Validate()
}

// Run computes the study.
func (s Study) Run(ctx context.Context, on Machine) (*Summary, error) {
	grid, err := s.grid()
	if err != nil {
		return nil, err
	}
	summary := &Summary{Experiment: s.Experiment}
	var tasks []Task
	for _, point := range grid.Points() {
		tasks = append(tasks, Task{point, s.Seeds})
		summary.Results = append(summary.Results, Result{Point: point, Tally: s.Experiment.NewTally(point)})
	}
	progress := watch(s.Progress, tasks)
	defer progress.stop()
	err = s.Experiment.Compute(ctx, on, tasks, func(task int, row *folder.Row) error {
		summary.Results[task].add(row)
		progress.done.Add(1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return summary, nil
}
