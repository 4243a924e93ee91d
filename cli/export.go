package cli

import (
	"bufio"
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
)

// checkExports finds the mistakes in the options of the experiment's exports before a run.
func checkExports(c *cli.Context, s study.Study) error {
	return eachExport(c, s, func(export study.Export, tasks []study.Task) error {
		if s.Shard.Count > 0 {
			return model.Invalid("--%s cannot be written by shards: run it apart, and choose its seeds with --first-seed and --seeds", export.Option)
		}
		return cmp.Or(checkOutputFile(c, export.Option, s.Dir), export.Check(tasks))
	})
}

// writeExports gives a file its name only when it is whole.
func writeExports(c *cli.Context, s study.Study, on study.Machine) error {
	return eachExport(c, s, func(export study.Export, tasks []study.Task) error {
		path := c.String(export.Option)
		file, err := os.Create(path + ".part")
		if err != nil {
			return err
		}
		buffer := bufio.NewWriter(file)
		if err := cmp.Or(export.Write(c.Context, on, tasks, buffer), buffer.Flush(), file.Close()); err != nil {
			return cmp.Or(err, os.Remove(file.Name()))
		}
		return os.Rename(file.Name(), path)
	})
}

func eachExport(c *cli.Context, s study.Study, act func(study.Export, []study.Task) error) error {
	for _, export := range s.Experiment.Exports {
		if !c.IsSet(export.Option) {
			continue
		}
		tasks, err := s.Tasks()
		if err != nil {
			return err
		}
		if err := act(export, tasks); err != nil {
			return err
		}
	}
	return nil
}
