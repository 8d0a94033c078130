package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func rebuildCommand() *cli.Command {
	return &cli.Command{
		Name:  "rebuild",
		Usage: "make the index again from the log",
		Description: `The log is the store, and the index only finds things in it. Nothing is lost.
It ends by verifying the store.

Example:
  mem rebuild`,
		Action: action(0, 0, runRebuild),
	}
}

func runRebuild(e *env) error {
	if err := store.Rebuild(e.cli.Context, e.ws.Home, e.ws.Project.Name, e.storeOptions(store.Existing)); err != nil {
		return e.ws.Explain(err)
	}
	// Opening the store ends the runs that a crash left open.
	if err := e.withProject(store.Existing, func(*levels.Project) error { return nil }); err != nil {
		return err
	}
	e.notef("Rebuilt the index of %s.", e.ws.Project.Name)
	return runVerify(e)
}
