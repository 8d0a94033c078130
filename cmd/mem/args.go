package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/lists"
)

// flagsFirst rewrites a command line as: the command's names, its flags, "--",
// its arguments. The cli package would take a flag after an argument for another
// argument, and knows no flag before the command.
func flagsFirst(list []*cli.Command, args []string) ([]string, error) {
	var names, flags, rest []string
	known, help := commonFlags(), false
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "="); {
		case arg == "--":
			rest, args = append(rest, args...), nil
		case strings.HasPrefix(arg, "-") && name != "" && !strings.ContainsAny(name, " \n"):
			flags = append(flags, arg)
			if hasValue || !takesValue(known, name) {
				break
			}
			if len(args) == 0 {
				return nil, usagef("%s needs a value", arg)
			}
			flags, args = append(flags, args[0]), args[1:]
		case len(list) == 0:
			rest = append(rest, arg)
		case arg == "help":
			help = true
		default:
			at := slices.IndexFunc(list, func(c *cli.Command) bool { return c.HasName(arg) })
			if at < 0 {
				return nil, unknownCommand(list, names, arg)
			}
			names, known, list = append(names, arg), list[at].Flags, list[at].Subcommands
		}
	}
	switch {
	case help || slices.Contains(flags, "--help") && !isValue(known, flags, "--help") || slices.Equal(flags, []string{"-h"}):
		return append(names, "--help"), nil
	case len(list) > 0 && len(names) > 0:
		return nil, usagef("`mem %s` needs one of: %s", strings.Join(names, " "), strings.Join(namesOf(list), ", "))
	case len(rest) == 0:
		return append(names, flags...), nil
	case len(names) == 0:
		return nil, unknownCommand(list, names, rest[0])
	}
	return slices.Concat(names, flags, []string{"--"}, rest), nil
}

func takesValue(known []cli.Flag, name string) bool {
	return slices.ContainsFunc(known, func(flag cli.Flag) bool {
		described, ok := flag.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(flag.Names(), name)
	})
}

// isValue reports whether arg stands in flags as the value of the flag before it.
func isValue(known []cli.Flag, flags []string, arg string) bool {
	at := slices.Index(flags, arg)
	return at > 0 && strings.HasPrefix(flags[at-1], "-") && takesValue(known, strings.TrimLeft(flags[at-1], "-"))
}

func unknownCommand(list []*cli.Command, parents []string, name string) error {
	parent := strings.Join(append([]string{"mem"}, parents...), " ")
	for _, known := range namesOf(list) {
		if near(name, known) {
			return usagef("unknown command %q; did you mean `%s %s`?", name, parent, known)
		}
	}
	return usagef("unknown command %q; see `%s --help`", name, parent)
}

// near reports whether two words differ in at most two neighbouring letters.
func near(a, b string) bool {
	long := len(a) > 3
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return long && len(a) <= 2 && len(b) <= 2
}

func namesOf(list []*cli.Command) []string {
	return lists.Map(list, func(command *cli.Command) string { return command.Name })
}
