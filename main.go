// Spinwalk runs thousands of independent seeds of classic neural-network models, on CPUs and GPUs.
package main

import (
	"os"

	"github.com/spinwalk/spinwalk/cli"
)

func main() { os.Exit(cli.Run(os.Args, os.Stdout, os.Stderr)) }
