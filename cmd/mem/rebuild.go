package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/levels"
)

func rebuildCommand() *cli.Command {
	return &cli.Command{
		Name:  "rebuild",
		Usage: "make the index again from the log",
		Description: `The log is the store, and the index only finds things in it. Nothing is lost.
The vectors of search by meaning are made again too. It ends by verifying
the store.

Example:
  mem rebuild`,
		Action: action(0, 0, runRebuild),
	}
}

func runRebuild(e *env) error {
	if err := e.ws.Rebuild(e.cli.Context); err != nil {
		return err
	}
	// Opening the store ends the runs that a crash left open.
	if err := e.withProject(func(*levels.Project) error { return nil }); err != nil {
		return err
	}
	e.notef("Rebuilt the index of %s.", e.ws.Project.Name)
	if err := e.ws.EmbedAgain(e.cli.Context); err != nil {
		return err
	}
	return runVerify(e)
}
