package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/store"
)

func contextCommand() *cli.Command {
	return &cli.Command{
		Name:  "context",
		Usage: "print the brief that an agent gets as a session starts",
		Description: `The brief has the pins, the part of the memory that is true of this checkout
today, and a pending handover, which stays pending.

Examples:
  mem context
  mem context --json | jq .left_out`,
		Action: action(0, 0, runContext),
	}
}

func runContext(e *env) error {
	b, err := e.brief()
	if err != nil {
		return err
	}
	if b.Text == "" {
		e.notef("Project %s has no memory yet, so the brief is empty; `mem update` makes one.", e.ws.Project.Name)
	}
	return e.say(b, b.Text)
}

func (e *env) brief() (brief.Brief, error) {
	material, err := brief.Gather(e.cli.Context, e.ws, store.Existing, "")
	if err == nil {
		material.Handover, err = e.ws.Handover().Peek()
	}
	return material.Write(e.ws.Config.Context.Bytes), err
}
