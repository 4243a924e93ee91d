package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "merge run folders, and print or draw their summary",
		ArgsUsage: "DIR...",
		Description: "Of an unfinished run, only the unbroken stretch of seeds from the start of each shard is used.\n\n" +
			examples("report", "runs/sizes", "runs/monday runs/tuesday --format csv --plot sizes.pdf"),
		Flags:  outputFlags(true),
		Action: report,
	}
}

func report(c *cli.Context) error {
	if err := checkOutputs(c, ""); err != nil {
		return err
	}
	summary, gaps, err := study.Report(c.Context, experiments(), c.Args().Slice()...)
	if err != nil {
		return err
	}
	if c.IsSet("curves") && !summary.Experiment.HasCurves() {
		return model.Invalid("%s has no curves: its figure shows the summary, which --format csv prints", summary.Experiment.Name)
	}
	const most = 20
	for _, gap := range gaps[:min(most, len(gaps))] {
		note(c.App.ErrWriter, "unfinished: %s", gap)
	}
	if len(gaps) > most {
		note(c.App.ErrWriter, "unfinished: %d more points", len(gaps)-most)
	}
	if len(gaps) > 0 {
		note(c.App.ErrWriter, "a last row without a line end counts as missing; the run's own command computes what is missing")
	}
	return writeOutputs(c, summary)
}
