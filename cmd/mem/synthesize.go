package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
)

func synthesizeCommand() *cli.Command {
	return &cli.Command{
		Name:  "synthesize",
		Usage: "make the project's memory from the queries' memories",
		Description: `Reads the level 1 memories in order of query id until the exit gate fires, and
names those left unread. Every query needs a completed run first.

Example:
  mem extract && mem synthesize --json`,
		Action: action(0, 0, runSynthesize),
	}
}

func runSynthesize(e *env) error {
	return e.withModel(func(p *levels.Project) error {
		out, err := p.Synthesize(e.cli.Context)
		if err != nil {
			return err
		}
		e.ws.WarnDropped("synthesis", out.Dropped)
		return e.printSynthesis(out)
	})
}

func (e *env) printSynthesis(out levels.Synthesized) error {
	return e.result(out, func(w io.Writer) {
		fmt.Fprint(w, render.Memory(e.ws.Project.Name, out.Memory))
		if len(out.Unread) > 0 {
			fmt.Fprintf(w, "\nThe exit gate fired at turn %d of %d. Left unread: %s. `mem show QUERY` prints one.\n",
				out.Turns, out.Turns+len(out.Unread), strings.Join(out.Unread, ", "))
		}
	})
}
