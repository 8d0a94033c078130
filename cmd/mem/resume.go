package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/store"
)

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name: "resume", ArgsUsage: "[SESSION]",
		Usage: "say where a session left off, for any agent to carry on",
		Description: `With no argument it takes this branch's latest session, from any agent. SESSION
is an id from "mem sessions", or the start of one. It asks no model, and works
after the transcript is deleted.

Examples:
  mem resume
  codex "$(mem resume 7acd37a8) Carry on."`,
		Action: action(0, 1, runResume),
	}
}

func runResume(e *env) error {
	resumed, err := e.ws.Resume(e.cli.Context, e.cli.Args().First(), e.storeOptions(store.Existing))
	if err != nil {
		return err
	}
	return e.result(resumed, func(w io.Writer) { fmt.Fprint(w, resumed.Text) })
}
