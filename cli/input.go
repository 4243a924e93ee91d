package cli

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study/datafile"
)

func labelFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "label", Usage: "take the file's labels from the `COLUMN` of this name or number", DefaultText: "label"},
		&cli.StringFlag{Name: "labels", Usage: "take the file's labels from a second `FILE`"},
	}
}

// readLabelled reads the command's one file of patterns, with the labels that its options name.
func readLabelled(c *cli.Context) (*datafile.Set, error) {
	if c.NArg() != 1 {
		return nil, model.Invalid("one file of patterns is needed, not %d; see %s --help", c.NArg(), c.Command.HelpName)
	}
	options := datafile.Options{Label: c.String("label"), Stdin: c.App.Reader}
	var labels *datafile.Set
	var err error
	if c.IsSet("labels") {
		if labels, err = datafile.Read(c.String("labels"), options); err != nil {
			return nil, err
		}
		options.Label = ""
	}
	set, err := datafile.Read(c.Args().First(), options)
	switch {
	case err != nil:
		return nil, err
	case set.N == 0:
		return nil, model.Invalid("%s has labels, but no patterns", set.Name)
	case labels != nil:
		return set, set.Label(labels)
	}
	return set, nil
}

// describeSet says what was read, so that a column that was taken for something else shows.
func describeSet(c *cli.Context, set *datafile.Set, withoutLabels string) {
	if set.Labels != nil {
		withoutLabels = "with labels"
	}
	note(c.App.ErrWriter, "%s: %d patterns of %d values, %s", set.Name, len(set.Rows), set.N, withoutLabels)
}

const allPlus = "no labels given, so all labels are +1"

func sameFile(a, b string) bool {
	x, xErr := os.Stat(a)
	y, yErr := os.Stat(b)
	return cmp.Or(xErr, yErr) == nil && os.SameFile(x, y)
}

// need returns a one-line error for a missing option, where the library would print the whole help.
func need(c *cli.Context, option string) error {
	if c.String(option) == "" {
		return model.Invalid("--%s is needed; see %s --help", option, c.Command.HelpName)
	}
	return nil
}
