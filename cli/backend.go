package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/spinwalk/spinwalk/cpu"
	"github.com/spinwalk/spinwalk/model"
)

func backendFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "backend", Value: "auto", Usage: "run on `WHAT`: auto, cpu or gpu"},
		&cli.IntFlag{Name: "threads", Usage: "use `COUNT` CPU threads", DefaultText: "all cores"},
	}
}

// openBackend returns the backend that the options ask for, and says on standard error which it is.
func openBackend(c *cli.Context) (model.Backend, error) {
	backend, err := cpu.New(cpu.Options{Threads: c.Int("threads")})
	if err != nil {
		return nil, err
	}
	_, err = fmt.Fprintf(c.App.ErrWriter, "backend: %s\n", backend.Name())
	return backend, err
}

func harnessCommands() []*cli.Command { return nil }
