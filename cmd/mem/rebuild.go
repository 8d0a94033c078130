package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func init() { register(rebuildCommand) }

func rebuildCommand() *cli.Command {
	return &cli.Command{
		Name: "rebuild", Category: groupSteps,
		Usage: "make the index again from the log",
		Description: `The log is the store, and the index only finds things in it. Nothing is lost.

Example:
  mem rebuild && mem verify`,
		Action: action(0, 0, runRebuild),
	}
}

func runRebuild(e *env) error {
	if err := store.Rebuild(e.cli.Context, e.ws.Home, e.ws.Project.Name, e.storeOptions(store.Existing)); err != nil {
		return e.ws.Explain(err)
	}
	return e.withProject(store.Existing, func(p *levels.Project) error {
		counts, err := p.Store.Counts()
		if err != nil {
			return err
		}
		out := struct {
			OK   bool `json:"ok"`
			Rows int  `json:"rows"`
		}{true, counts.Rows}
		return e.result(out, func(w io.Writer) {
			fmt.Fprintf(w, "Rebuilt the index of %s: %s.\n", p.Store.Project(), text.Count(counts.Rows, "row"))
		})
	})
}
