package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
)

// Hardware is what a backend or a baseline runs on.
type Hardware int

// The kinds of hardware.
const (
	OneCore Hardware = iota
	AllCores
	GPU
)

// A Baseline is what a case's speed is compared with, on the same hardware and in the same run.
type Baseline struct {
	On Hardware
	// Target is the ratio of the speeds that is aimed for, or 0.
	Target float64

	// Command is a program in the folder of baselines, with its arguments. It prints one JSON object
	// of numbers, from which Rate works out the case's units of work per second.
	Command []string
	Rate    func(printed map[string]float64) float64

	// Rival, in place of a command, is another case on the same backend.
	Rival *Case
}

func (b Baseline) name() string {
	if b.Rival != nil {
		return b.Rival.Name
	}
	return b.Command[0]
}

func (b Baseline) run(ctx context.Context, dir string) (rate float64, err error) {
	program, err := filepath.Abs(filepath.Join(dir, b.Command[0]))
	if err != nil {
		return 0, err
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, b.Command[1:]...)
	command.Stderr = &stderr
	output, err := command.Output()
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	var printed map[string]float64
	if err == nil {
		err = json.Unmarshal(output, &printed)
	}
	if err != nil {
		return 0, fmt.Errorf("baseline %s: %w %s", b.name(), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return b.Rate(printed), nil
}
