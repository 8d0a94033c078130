package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
)

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// run carries out a command line.
func run(ctx context.Context, args []string) error {
	root := newApp()
	args, err := flagsFirst(root.Commands, args)
	if err != nil {
		return err
	}
	err = root.RunContext(ctx, append([]string{root.Name}, args...))
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; what was done is kept, and the same command carries on from there")
	}
	return err
}

// exitCode prints an error, if there is one, and returns the process's status.
func exitCode(err error) int {
	if err == nil {
		return 0
	}
	for line := range strings.SplitSeq(text.Printable(err.Error()), "\n") {
		fmt.Fprintln(os.Stderr, "mem:", line)
	}
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

func newApp() *cli.App {
	root := &cli.App{
		Name:                      "mem",
		Usage:                     "a memory of each project, made from your coding agents' transcripts",
		Version:                   version(),
		DisableSliceFlagSeparator: true,
		HideHelpCommand:           true,
		OnUsageError:              onUsageError,
		// Errors are printed once, by exitCode.
		ExitErrHandler: func(*cli.Context, error) {},
	}
	groups := commandGroups()
	root.Commands = lists.FlatMap(groups, func(g group) []*cli.Command { return g.commands })
	prepare(root.Commands)
	root.CustomAppHelpTemplate = appHelp(groups)
	return root
}

// prepare gives commands what they all share.
func prepare(list []*cli.Command) {
	for _, command := range list {
		command.HideHelpCommand, command.OnUsageError = true, onUsageError
		command.CustomHelpTemplate = commandHelp
		command.Flags = append(command.Flags, commonFlags()...)
		for _, flag := range command.Flags {
			if flag, ok := flag.(*cli.BoolFlag); ok {
				flag.DisableDefaultText = true
			}
		}
		prepare(command.Subcommands)
	}
}

func commonFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "project", Usage: "use the project `NAME`, not the working folder's"},
		&cli.StringFlag{Name: "config", Usage: "read the settings from `FILE`", TakesFile: true},
		&cli.BoolFlag{Name: "json", Usage: "print JSON"},
	}
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	if c.Command.ArgsUsage != "" && strings.Contains(err.Error(), "not defined") {
		err = fmt.Errorf("%w; put -- before an argument that starts with a dash", err)
	}
	return usagef("%w; see `%s --help`", err, c.Command.HelpName)
}
