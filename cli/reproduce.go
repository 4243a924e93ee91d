package cli

import (
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/paper"
)

func reproduceCommand() *cli.Command {
	return &cli.Command{
		Name:  "reproduce",
		Usage: "draw figures 2 to 4 of Huang and Zhou's paper, and compare its numbers with ours",
		Description: "The default takes about two minutes on two cores. An interrupted run goes on where it stopped.\n\n" +
			examples("reproduce", "--out paper", "--out paper --full --backend gpu"),
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "put the figures and their run folders in `DIR`"},
			&cli.BoolFlag{Name: "full", Usage: "use more seeds and larger sizes, for a GPU", DisableDefaultText: true},
			formatFlag(),
		}, backendFlags()...),
		Action: reproduce,
	}
}

func reproduce(c *cli.Context) error {
	dir := c.String("out")
	if err := noArguments(c); err != nil {
		return err
	}
	if dir == "" {
		return model.Invalid("reproduce needs a folder for its figures: add --out DIR")
	}
	if err := outputFormat(c).Validate(); err != nil {
		return err
	}
	plan := paper.NewPlan(dir, c.Bool("full"))
	if err := plan.Validate(); err != nil {
		return err
	}
	backend, err := openBackend(c, nil)
	if err != nil {
		return err
	}
	comparison, err := plan.Reproduce(func(s study.Study) (*study.Summary, error) {
		note(c.App.ErrWriter, "%s", s.Dir)
		s.Program = programVersion()
		return runStudy(c, s, backend)
	})
	if err != nil {
		return err
	}
	if err := comparison.Write(c.App.Writer, outputFormat(c)); err != nil {
		return err
	}
	note(c.App.ErrWriter, "figures 2, 3 and 4 and the overview are in %s", dir)
	return saveCSV(filepath.Join(dir, "comparison.csv"), comparison)
}
