package hopfield

import (
	"context"
	"io"

	"github.com/spinwalk/spinwalk/internal/npy"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
)

var ratesExport = study.ExportOf[rateParams]{
	Option:    "rates",
	Usage:     "write the final rates to `FILE`.npy, by point, seed, probe and neuron",
	Extension: ".npy",
	Check:     checkRates,
	Write:     writeRates,
}

func checkRates(tasks []study.TaskOf[rateParams]) error {
	const mostValues = 1 << 28
	first := tasks[0].Params.job()
	for _, task := range tasks {
		if job := task.Params.job(); job.N != first.N || job.Probes != first.Probes {
			return model.Invalid("--rates is one array, so --n and --probes must have one value each")
		}
	}
	values := float64(tasks[0].Seeds.Count) * float64(first.Probes) * float64(first.N)
	if values > mostValues {
		return model.Invalid("--rates would have %.3g values at each point, past the limit of %d: use fewer seeds",
			values, mostValues)
	}
	return nil
}

func writeRates(ctx context.Context, on study.Machine, tasks []study.TaskOf[rateParams], w io.Writer) error {
	jobs, err := rateJobs(tasks)
	if err != nil {
		return err
	}
	header := npy.Header("<f4", len(jobs), int(jobs[0].Seeds.Count), jobs[0].Job.Probes, jobs[0].Job.N)
	if _, err := w.Write(header); err != nil {
		return err
	}
	for _, task := range jobs {
		task.Job.KeepRates = true
		// The seeds go in batches, so that the file need not fit in memory.
		const batchValues = 1 << 24
		batch := uint64(max(1, batchValues/(task.Job.Probes*task.Job.N)))
		for done := uint64(0); done < task.Seeds.Count; done += batch {
			seeds := model.Seeds{First: task.Seeds.First + done, Count: min(batch, task.Seeds.Count-done)}
			if err := writeRatesOf(ctx, on.Backend, task.Job, seeds, w); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeRatesOf(ctx context.Context, backend model.Backend, job model.Rate, seeds model.Seeds, w io.Writer) error {
	results, err := model.Collect(ctx, backend.Rate, job, seeds)
	if err != nil {
		return err
	}
	for _, result := range results {
		for _, probe := range result.Probes {
			if _, err := w.Write(npy.Bytes(probe.Final)); err != nil {
				return err
			}
		}
	}
	return nil
}
