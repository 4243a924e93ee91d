// Survey runs one study through the Go API, for survey.py to time. Its arguments are the name of an experiment, and
// then NAME=VALUE for each option.
package main

import (
	"context"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spinwalk/spinwalk/cpu"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/hopfield"
	"github.com/spinwalk/spinwalk/study/perceptron"
	"github.com/spinwalk/spinwalk/study/spiking"
	"github.com/spinwalk/spinwalk/study/sweep"
	"github.com/spinwalk/spinwalk/study/table"
)

// notAStudy is the exit status for a command that needs more than an experiment's parameters and seeds.
const notAStudy = 3

func main() {
	s, ok := studyOf(os.Args[1], os.Args[2:])
	if !ok {
		os.Exit(notAStudy)
	}
	if err := run(s); err != nil {
		log.Fatal(err)
	}
}

func studyOf(name string, options []string) (s study.Study, ok bool) {
	experiments := slices.Concat(perceptron.Experiments(), hopfield.Experiments(), spiking.Experiments())
	found := slices.IndexFunc(experiments, func(e *study.Experiment) bool { return e.Name == name })
	if found < 0 {
		return s, false
	}
	s.Experiment = experiments[found]
	s.Seeds = model.Seeds{Count: s.Experiment.Seeds}
	s.Params = map[string]string{}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		isParam := slices.ContainsFunc(s.Experiment.Params, func(p sweep.Param) bool { return p.Name == name })
		count, err := strconv.ParseUint(value, 10, 64)
		switch {
		case name == "seeds" && err == nil:
			s.Seeds.Count = count
		case isParam:
			s.Params[name] = value
		default:
			return s, false
		}
	}
	return s, true
}

func run(s study.Study) error {
	backend, err := cpu.New(cpu.Options{})
	if err != nil {
		return err
	}
	summary, err := s.Run(context.Background(), study.Machine{Backend: backend})
	if err != nil {
		return err
	}
	return summary.Table().Write(os.Stdout, table.Aligned)
}
