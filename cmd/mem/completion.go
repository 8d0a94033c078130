package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/complete"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: "SHELL",
		Usage: "print the completion script for " + complete.Shells,
		Description: `Put the line for your shell in its start-up file.

Examples:
  eval "$(mem completion bash)"    # ~/.bashrc
  eval "$(mem completion zsh)"     # ~/.zshrc, after compinit
  mem completion fish | source     # ~/.config/fish/config.fish`,
		// With --words, which the scripts pass, the arguments are a command line to complete.
		Flags: []cli.Flag{&cli.BoolFlag{Name: "words", Hidden: true}},
		Action: func(c *cli.Context) error {
			if c.Bool("words") {
				return plainAction(0, anyNumber, runCompleteWords)(c)
			}
			return plainAction(1, 1, runCompletion)(c)
		},
	}
}

func runCompletion(e *env) error {
	script, err := complete.Script(e.cli.Args().First())
	if err != nil {
		return usagef("%w", err)
	}
	return e.say(map[string]string{"script": script}, script)
}

func runCompleteWords(e *env) error {
	// A tree of its own, since the cli package adds to the one that it runs.
	root := &cli.Command{Subcommands: newApp().Commands, Flags: append(commonFlags(), cli.VersionFlag)}
	return e.print(complete.Complete(e.cli.Context, root, e.cli.Args().Slice()).String())
}
