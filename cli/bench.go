package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/bench"
	"github.com/spinwalk/spinwalk/cpu"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/perceptron"
	"github.com/spinwalk/spinwalk/study/table"
)

func benchCommand() *cli.Command {
	return &cli.Command{
		Name:      "bench",
		Usage:     "time one core, all cores and the GPU",
		ArgsUsage: "[FILTER...]",
		Description: filterHelp + "Without one, the headline cases run.\n\n" +
			examples("bench", "walk/swf/n=1001", "--backend cpu --threads 1 --tiers portable --format json", "--backend gpu --seeds 1e6 walk/swf/n=101"),
		Flags: append(backendFlags(),
			&cli.StringFlag{Name: "tiers", Usage: "time one core on each tier in `LIST`, such as portable,avx2", DefaultText: "the fastest"},
			&cli.StringFlag{Name: "repeats", Usage: "time each case `COUNT` times", Value: "3"},
			&cli.DurationFlag{Name: "time", Usage: "take enough seeds for about this `DURATION`", Value: time.Second},
			&cli.StringFlag{Name: "seeds", Usage: "take `COUNT` seeds instead"},
			&cli.StringFlag{Name: "baselines", Usage: "also run the baselines that make bench has built in `DIR`"},
			formatFlag(), listFlag()),
		Action: runBench,
	}
}

func runBench(c *cli.Context) error {
	cases, err := bench.Select(append(bench.Cases(), rowsCase()), c.Args().Slice())
	if err != nil {
		return err
	}
	// Cases that are there for the cross-check are timed only if nothing else is asked for.
	if slices.ContainsFunc(cases, func(one bench.Case) bool { return one.Timed }) {
		cases = slices.DeleteFunc(cases, func(one bench.Case) bool { return !one.Timed && !slices.Contains(c.Args().Slice(), one.Name) })
	}
	if c.Bool("list") {
		return listCases(c, cases)
	}
	options, err := benchOptions(c)
	if err != nil {
		return err
	}
	contenders, err := benchContenders(c)
	if err != nil {
		return err
	}
	var rows table.Table
	for _, one := range cases {
		for _, on := range contenders {
			note(c.App.ErrWriter, "timing %s on %s", one.Name, on.Name())
			timing, err := bench.Time(c.Context, one, on, options)
			if err != nil {
				return errors.Join(err, rows.Write(c.App.Writer, outputFormat(c)))
			}
			rows = append(rows, timingRows(one, on, timing)...)
		}
	}
	return rows.Write(c.App.Writer, outputFormat(c))
}

func benchOptions(c *cli.Context) (options bench.Options, err error) {
	options = bench.Options{Duration: c.Duration("time"), Baselines: c.String("baselines")}
	repeats, err := count("repeats", c.String("repeats"), 1)
	if options.Repeats = int(repeats); err == nil && c.IsSet("seeds") {
		options.Seeds, err = count("seeds", c.String("seeds"), 1)
	}
	switch {
	case err != nil:
		return options, err
	case options.Duration <= 0:
		return options, model.Invalid("--time is %v, but must be above 0", options.Duration)
	case c.IsSet("baselines") && !isDir(options.Baselines):
		return options, model.Invalid("--baselines is %q, but there is no such folder; make bench builds one", options.Baselines)
	}
	return options, outputFormat(c).Validate()
}

func benchContenders(c *cli.Context) (contenders []bench.Contender, err error) {
	if c.String("backend") != "gpu" {
		for tier := range strings.SplitSeq(c.String("tiers"), ",") {
			backend, err := cpu.New(cpu.Options{Tier: cpu.Tier(tier), Threads: 1})
			if err != nil {
				return nil, err
			}
			contenders = append(contenders, bench.Contender{Backend: backend, On: bench.OneCore})
		}
		if threads := cmp.Or(c.Int("threads"), runtime.GOMAXPROCS(0)); threads > 1 {
			backend, err := cpu.New(cpu.Options{Threads: threads})
			if err != nil {
				return nil, err
			}
			contenders = append(contenders, bench.Contender{Backend: backend, On: bench.AllCores})
		}
	}
	card, whyNot, err := openGPU(c)
	if card != nil {
		contenders = append(contenders, bench.Contender{Backend: card, On: bench.GPU})
	} else if err == nil && c.String("backend") != "cpu" {
		note(c.App.ErrWriter, "no GPU is timed: %v", whyNot)
	}
	return contenders, err
}

// timingRows returns a row for each baseline, or one if there is none.
func timingRows(one bench.Case, on bench.Contender, t bench.Timing) (rows table.Table) {
	row := func(baseline, rate, ratio, target any) {
		none := baseline == nil
		rows = append(rows, table.Record{
			{Name: "case", Value: one.Name}, {Name: "backend", Value: on.Name()}, {Name: "unit", Value: one.Unit},
			{Name: "units_per_s", Value: t.Rate}, {Name: "ns_per_unit", Value: 1e9 / t.Rate},
			{Name: "seeds_per_s", Value: t.Rate / t.WorkPerSeed}, {Name: "seeds", Value: t.Seeds},
			{Name: "repeats", Value: t.Repeats}, {Name: "spread", Value: t.Spread},
			{Name: "baseline", Value: baseline, Detail: none}, {Name: "baseline_units_per_s", Value: rate, Detail: true},
			{Name: "ratio", Value: ratio, Detail: none}, {Name: "target", Value: target, Detail: none},
		})
	}
	for _, b := range t.Comparisons {
		var target any
		if b.Target > 0 {
			target = math.Round(100*b.Target) / 100
		}
		row(b.Name, b.Rate, t.Rate/b.Rate, target)
	}
	if len(rows) == 0 {
		row(nil, nil, nil, nil)
	}
	return rows
}

// rowsCase compares a whole study that writes a run folder with one that does not.
func rowsCase() bench.Case {
	capacity := func(name string, writes bool) bench.Case {
		run := func(ctx context.Context, backend model.Backend, seeds model.Seeds, emit func(bench.Outcome)) (err error) {
			s := study.Study{Experiment: perceptron.Capacity(), Params: map[string]string{"n": "101"}, Seeds: seeds}
			if writes {
				if s.Dir, err = os.MkdirTemp("", "spinwalk-bench"); err != nil {
					return err
				}
				defer func() { err = errors.Join(err, os.RemoveAll(s.Dir)) }()
			}
			summary, err := s.Run(ctx, study.Machine{Backend: backend})
			if err == nil {
				emit(bench.Outcome{Work: summary.Table()[0].Float("flips")})
			}
			return err
		}
		return bench.Case{Name: name, Run: run, Unit: "flip", Timed: true}
	}
	with, without := capacity("study/out/n=101", true), capacity("no --out", false)
	for _, on := range []bench.Hardware{bench.OneCore, bench.AllCores, bench.GPU} {
		with.Baselines = append(with.Baselines, bench.Baseline{On: on, Rival: &without, Target: 0.95})
	}
	return with
}
