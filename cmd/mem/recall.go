package main

import (
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/cmd/mem/internal/recall"
	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func recallCommand() *cli.Command {
	return &cli.Command{
		Name: "recall", ArgsUsage: "TEXT",
		Usage: "print up to three entries that bear on a text, and are not in the brief",
		Description: `It goes by shared words and names, and asks no model. With the setting
hooks.recall, an agent is given the same for each prompt.

Example:
  mem recall "add a retry to the upload job"`,
		Action: action(1, anyNumber, runRecall),
	}
}

func runRecall(e *env) error {
	dir, _ := os.Getwd() // Without it, the checkout's top stands in.
	entries, err := recall.Entries(e.cli.Context, e.ws, store.Existing, brief.Reader{Dir: dir}, strings.Join(e.cli.Args().Slice(), " "))
	if err != nil {
		return err
	} else if len(entries) == 0 {
		e.notef("Nothing beyond the brief bears on this; `mem search` looks in the whole history.")
	}
	return e.say(map[string][]levels.EntryView{"entries": entries}, render.Entries(entries))
}
