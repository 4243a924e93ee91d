package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/perceptron"
	"github.com/spinwalk/spinwalk/study/sweep"
	"github.com/spinwalk/spinwalk/study/table"
)

// experiments lists all experiments. Each becomes a command, and is known to report and submit.
func experiments() []*study.Experiment {
	return []*study.Experiment{perceptron.Capacity()}
}

// families describes the first word of the experiments' names.
var families = map[string]string{
	"perceptron": "learn by random walks in the Ising perceptron",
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
			Flags: slices.Concat(paramFlags(e), studyFlags(e), backendFlags()),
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
			flags[i] = &cli.StringFlag{Name: p.Name, Usage: p.Usage, DefaultText: p.Default}
		}
	}
	return flags
}

func studyFlags(e *study.Experiment) []cli.Flag {
	seeds := strconv.FormatUint(e.Seeds, 10)
	return []cli.Flag{
		&cli.StringFlag{Name: "seeds", Usage: "run `COUNT` seeds at each point", Value: seeds, DefaultText: seeds},
		&cli.StringFlag{Name: "first-seed", Usage: "start at seed `K`", Value: "0", DefaultText: "0"},
		&cli.StringFlag{Name: "format", Usage: "print the summary as `table`, csv or json", Value: "table"},
	}
}

func readStudy(c *cli.Context, e *study.Experiment) (s study.Study, err error) {
	s = study.Study{Experiment: e, Params: map[string]string{}}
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
	if err := table.Format(c.String("format")).Validate(); err != nil {
		return s, err
	}
	return s, s.Validate()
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
	m := meter{stderr: c.App.ErrWriter}
	s.Progress = m.update
	summary, err := s.Run(c.Context, study.Machine{Backend: backend, Threads: c.Int("threads")})
	m.finish(err == nil)
	if err != nil {
		return err
	}
	return summary.Table().Write(c.App.Writer, table.Format(c.String("format")))
}
