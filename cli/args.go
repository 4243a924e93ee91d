package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// optionsFirst moves a command's options in front of its file names, because the library stops
// reading options at the first of those.
func optionsFirst(commands []*cli.Command, args []string) []string {
	i := slices.IndexFunc(commands, func(c *cli.Command) bool { return len(args) > 0 && c.HasName(args[0]) })
	if i < 0 || commands[i].SkipFlagParsing {
		return args
	}
	command, sorted, rest := commands[i], args[:1:1], args[1:]
	if len(command.Subcommands) > 0 {
		return append(sorted, optionsFirst(command.Subcommands, rest)...)
	}
	var names []string
	for len(rest) > 0 {
		arg, width := rest[0], 1
		switch {
		case arg == "--":
			names, width = append(names, rest[1:]...), len(rest)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			names = append(names, arg)
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			sorted = append(sorted, arg)
		case len(rest) == 1:
			// The option must stay last, so that it is reported as lacking its value.
			return append(sorted, arg)
		default:
			sorted, width = append(sorted, rest[:2]...), 2
		}
		rest = rest[width:]
	}
	if len(names) == 0 || slices.Contains(sorted, "--help") || slices.Contains(sorted, "-h") {
		return sorted
	}
	return slices.Concat(sorted, []string{"--"}, names)
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		described, ok := f.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(f.Names(), name)
	})
}
