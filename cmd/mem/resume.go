package main

import (
	"github.com/urfave/cli/v2"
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
	resumed, err := e.ws.Resume(e.cli.Context, e.cli.Args().First())
	if err != nil {
		return err
	}
	return e.say(resumed, resumed.Text)
}
