package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/study/datafile"
	"github.com/spinwalk/spinwalk/study/hopfield"
	"github.com/spinwalk/spinwalk/study/table"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name:  "show",
		Usage: "draw and save the patterns of a memory, their overlaps and the weights",
		Description: "The table has a row for each pattern.\n\n" +
			examples("hopfield show", "--memory m.npz --plot inside.png",
				"--memory m.npz --weights w.npy --overlaps overlaps.npy"),
		Flags: []cli.Flag{
			inputFlag("memory", "read the stored patterns from `FILE`.npz"),
			resultFlag("patterns", "write the patterns to `FILE`.npy", ".npy"),
			resultFlag("overlaps", "write the P×P overlaps between the patterns to `FILE`.npy", ".npy"),
			outputFlag("weights", "write the N×N weights to `FILE`.npy", ".npy"),
			formatFlag(),
			plotFlag(),
		},
		Action: show,
	}
}

func show(c *cli.Context) error {
	if err := noArguments(c); err != nil {
		return err
	}
	if err := need(c, "memory"); err != nil {
		return err
	}
	if err := checkOutputs(c, filesOf(c)); err != nil {
		return err
	}
	memory, err := readMemory(c)
	if err != nil {
		return err
	}
	network := hopfield.Network{Memory: memory}
	if err := network.Validate(); err != nil {
		return err
	}
	if c.IsSet("weights") {
		if err := network.CheckWeights(); err != nil {
			return err
		}
	}
	inside, err := hopfield.LookInside(c.Context, network)
	if err != nil {
		return err
	}

	// If one output fails, the others are not lost.
	printErr := printTable(c, inside.Table())
	var patternsErr, overlapsErr error
	if c.IsSet("patterns") {
		patternsErr = memory.WritePatterns(c.String("patterns"))
	}
	if c.IsSet("overlaps") {
		overlapsErr = datafile.WriteArray(c.String("overlaps"), inside.Overlaps, memory.Len(), memory.Len())
	}
	return errors.Join(printErr, patternsErr, overlapsErr, saveRuleWeights(c, network), drawInside(c, inside))
}

func saveRuleWeights(c *cli.Context, network hopfield.Network) error {
	if !c.IsSet("weights") {
		return nil
	}
	return network.WriteWeights(c.Context, c.String("weights"))
}

func drawInside(c *cli.Context, inside *hopfield.Inside) error {
	if !wantsFigure(c) {
		return nil
	}
	if c.IsSet("plot") && inside.Len() > hopfield.MostPictures {
		note(c.App.ErrWriter, "the figure shows the first %d patterns as pictures", hopfield.MostPictures)
	}
	sheet, err := inside.Figure(c.Context)
	if err != nil {
		return err
	}
	return saveFigure(c, sheet)
}

var showFields = table.Glossary{
	table.Explain("pattern name", "the pattern's place in the memory, from 0, and its name"),
	table.Explain("mean", "the mean of its values"),
	table.Explain("closest overlap", "the other pattern whose overlap with it is largest in size, and that overlap"),
}
