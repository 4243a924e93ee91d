package spiking

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/table"
)

// A spikeSource is the parameters of a point whose spikes can be listed.
type spikeSource interface {
	checkSpikes() error
	// writeSpikes writes a line for each spike of a seed, which begins with the prefix.
	writeSpikes(ctx context.Context, backend model.Backend, seed uint64, prefix string, w io.Writer) error
}

// spikeFile returns the export of all spikes, whose lines end in the given columns. It runs one seed at a time, which
// fixes the order of the lines and bounds the memory.
func spikeFile[P any, S interface {
	*P
	spikeSource
}](columns string) study.ExportOf[P] {
	check := func(tasks []study.TaskOf[P]) error {
		for _, task := range tasks {
			if err := S(task.Params).checkSpikes(); err != nil {
				return err
			}
		}
		return nil
	}
	write := func(ctx context.Context, on study.Machine, tasks []study.TaskOf[P], w io.Writer) error {
		plain := make([]study.Task, len(tasks))
		for i, task := range tasks {
			plain[i] = task.Task
		}
		header, cells := varyingCells(plain)
		if _, err := io.WriteString(w, header+"seed,"+columns+"\n"); err != nil {
			return err
		}
		for i, task := range tasks {
			for k := range task.Seeds.Count {
				seed := task.Seeds.First + k
				prefix := cells[i] + strconv.FormatUint(seed, 10) + ","
				if err := S(task.Params).writeSpikes(ctx, on.Backend, seed, prefix, w); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return study.ExportOf[P]{
		Option:    "spikes",
		Usage:     "write every spike of every seed to `FILE` as CSV",
		Extension: ".csv",
		Check:     check,
		Write:     write,
	}
}

// varyingParams returns the indices of the parameters that differ between the tasks.
func varyingParams(tasks []study.Task) (indices []int) {
	for i, first := range tasks[0].Point.Values {
		if slices.ContainsFunc(tasks, func(task study.Task) bool { return task.Point.Values[i] != first }) {
			indices = append(indices, i)
		}
	}
	return indices
}

// varyingCells returns the header of the parameters that vary, and each task's values of them.
// Each cell ends in a comma.
func varyingCells(tasks []study.Task) (header string, cells []string) {
	cells = make([]string, len(tasks))
	for _, i := range varyingParams(tasks) {
		header += tasks[0].Point.Params[i].FieldName() + ","
		for k, task := range tasks {
			cell := table.Text(task.Point.Values[i])
			if strings.ContainsAny(cell, "\",\r\n") {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			cells[k] += cell + ","
		}
	}
	return header, cells
}

// A spikeList has all spikes of a seed.
type spikeList struct {
	spikes []model.Spike
	dt     model.TimeStep
	// group, if it is not nil, gives the last cell of a neuron's lines.
	group func(neuron uint32) string
}

// write writes a line for each spike, which begins with the prefix.
func (l spikeList) write(ctx context.Context, prefix string, w io.Writer) error {
	const spikesPerWrite = 4096
	var lines, start []byte
	for spikes := range slices.Chunk(l.spikes, spikesPerWrite) {
		if err := ctx.Err(); err != nil {
			return err
		}
		lines = lines[:0]
		for k, spike := range spikes {
			// The spikes of one step share the start of their lines.
			if k == 0 || spike.Step != spikes[k-1].Step {
				start = append(start[:0], prefix...)
				start = append(table.AppendFloat(start, l.dt.Time(int(spike.Step)+1)), ',')
			}
			lines = append(lines, start...)
			lines = strconv.AppendInt(lines, int64(spike.Neuron), 10)
			if l.group != nil {
				lines = append(append(lines, ','), l.group(spike.Neuron)...)
			}
			lines = append(lines, '\n')
		}
		if _, err := w.Write(lines); err != nil {
			return err
		}
	}
	return nil
}
