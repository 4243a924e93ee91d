package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/folder"
	"github.com/spinwalk/spinwalk/study/hopfield"
	"github.com/spinwalk/spinwalk/study/perceptron"
	"github.com/spinwalk/spinwalk/study/spiking"
	"github.com/spinwalk/spinwalk/study/sweep"
)

// experiments lists all experiments. Each becomes a command, and is known to report and submit.
func experiments() []*study.Experiment {
	return slices.Concat(perceptron.Experiments(), hopfield.Experiments(), spiking.Experiments())
}

// families describes the first word of the experiments' names.
var families = map[string]string{
	"perceptron": "learn by random walks in the Ising perceptron",
	"hopfield":   "store and recall patterns in Hopfield and rate networks",
	"spiking":    "simulate spiking neurons, populations and networks",
}

// experimentCommands returns commands that check their options and pass the study to act.
func experimentCommands(act func(*cli.Context, study.Study) error) []*cli.Command {
	var groups []*cli.Command
	for _, e := range experiments() {
		family, name, _ := strings.Cut(e.Name, " ")
		i := slices.IndexFunc(groups, func(group *cli.Command) bool { return group.Name == family })
		if i < 0 {
			i = len(groups)
			groups = append(groups, &cli.Command{Name: family, Usage: families[family], Action: needCommand})
		}
		groups[i].Subcommands = append(groups[i].Subcommands, &cli.Command{
			Name:  name,
			Usage: e.Usage,
			Description: "A parameter takes a value, a list (101,1001) or an inclusive range (0.1:0.2:0.02).\n" +
				"Several of them give their product.\n\n" + examples(e.Name, e.Examples...),
			Flags: slices.Concat(paramFlags(e), studyFlags(e), outputFlags(e.HasCurves()), backendFlags()),
			Action: func(c *cli.Context) error {
				s, err := readStudy(c, e)
				if err != nil {
					return err
				}
				return act(c, s)
			},
		})
	}
	return groups
}

func paramFlags(e *study.Experiment) []cli.Flag {
	flags := make([]cli.Flag, len(e.Params))
	for i, p := range e.Params {
		if p.Kind == sweep.Switch {
			flags[i] = &cli.BoolFlag{Name: p.Name, Usage: p.Usage, DisableDefaultText: true}
		} else {
			flags[i] = &cli.StringFlag{Name: p.Name, Usage: p.Usage, DefaultText: p.Typed(p.Default)}
		}
	}
	return flags
}

func studyFlags(e *study.Experiment) []cli.Flag {
	seeds := strconv.FormatUint(e.Seeds, 10)
	flags := []cli.Flag{
		&cli.StringFlag{Name: "seeds", Usage: "run `COUNT` seeds at each point", Value: seeds, DefaultText: seeds},
		&cli.StringFlag{Name: "first-seed", Usage: "start at seed `K`", Value: "0", DefaultText: "0"},
		&cli.StringFlag{Name: "out", Usage: "keep every seed's row in the run folder `DIR`, and compute only what it lacks"},
		&cli.StringFlag{Name: "shard", Usage: "run only slice `I/N` of the seeds, with I from 1 to N"},
	}
	for _, export := range e.Exports {
		flags = append(flags, &cli.StringFlag{Name: export.Option, Usage: export.Usage})
	}
	if e.WeightShape != nil {
		flags = append(flags, &cli.BoolFlag{Name: "save-weights", Usage: "also keep the final weights, as .npy", DisableDefaultText: true})
	}
	return flags
}

func readStudy(c *cli.Context, e *study.Experiment) (s study.Study, err error) {
	s = study.Study{
		Experiment: e, Params: map[string]string{},
		Dir: c.String("out"), SaveWeights: c.Bool("save-weights"), Program: programVersion(),
	}
	for _, p := range e.Params {
		if c.IsSet(p.Name) {
			s.Params[p.Name] = c.String(p.Name)
		}
	}
	if err := noArguments(c); err != nil {
		return s, err
	}
	if s.Seeds.Count, err = count("seeds", c.String("seeds"), 1); err != nil {
		return s, err
	}
	if s.Seeds.First, err = count("first-seed", c.String("first-seed"), 0); err != nil {
		return s, err
	}
	if c.IsSet("out") && s.Dir == "" {
		return s, model.Invalid("--out is empty, but must name a folder")
	}
	if c.IsSet("shard") {
		if s.Shard, err = parseShard(c.String("shard")); err != nil {
			return s, err
		}
	}
	if err := checkOutputs(c, s.Dir); err != nil {
		return s, err
	}
	return s, cmp.Or(s.Validate(), checkExports(c, s))
}

// parseShard takes 0/n for n/n, so that numbering the shards from 0 covers them all too.
func parseShard(text string) (folder.Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, indexErr := count("shard", i, 0)
	shards, shardsErr := count("shard", n, 1)
	if indexErr != nil || shardsErr != nil {
		return folder.Shard{}, model.Invalid("--shard is %q, but must be I/N, such as 3/8", text)
	}
	return folder.Shard{Index: cmp.Or(index, shards), Count: shards}, nil
}

// count reads an option that is one whole number, such as 1000 or 1e6.
func count(option, text string, least int) (uint64, error) {
	values, err := sweep.Ints(text)
	if err != nil || len(values) != 1 || values[0] < least {
		return 0, model.Invalid("--%s is %q, but must be one whole number from %d to 2^63-1", option, text, least)
	}
	return uint64(values[0]), nil
}

func runExperiment(c *cli.Context, s study.Study) error {
	backend, err := openBackend(c)
	if err != nil {
		return err
	}
	summary, err := runStudy(c, s, backend)
	if err != nil {
		return err
	}
	return cmp.Or(writeOutputs(c, summary), writeExports(c, s, study.Machine{Backend: backend, Threads: c.Int("threads")}))
}

func runStudy(c *cli.Context, s study.Study, backend model.Backend) (*study.Summary, error) {
	m := meter{stderr: c.App.ErrWriter}
	s.Progress = m.update
	summary, err := s.Run(c.Context, study.Machine{Backend: backend, Threads: c.Int("threads")})
	m.finish(err == nil)
	if errors.Is(err, context.Canceled) && s.Dir == "" {
		err = fmt.Errorf("%w; nothing is kept, but a run with --out DIR can be resumed", err)
	}
	return summary, err
}
