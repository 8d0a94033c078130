package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func unpinCommand() *cli.Command {
	return &cli.Command{
		Name: "unpin", ArgsUsage: "PIN",
		Usage: "remove a pin, named by its id or its text",
		Description: `The project's own pins are tried first, and then the global ones.

Examples:
  mem unpin 3fa9c1d0`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "global", Usage: "try only the global pins", DisableDefaultText: true}},
		Action: action(1, anyNumber, runUnpin),
	}
}

func runUnpin(e *env) error {
	ref := strings.Join(e.cli.Args().Slice(), " ")
	for _, ws := range []*app.Workspace{e.pinsOwner(), e.ws.Global()} {
		err := ws.Do(e.cli.Context, store.Existing, func(p *levels.Project) error {
			pin, err := p.Unpin(e.cli.Context, ref)
			if err != nil {
				return err
			}
			return e.say(pin, "Unpinned:\n"+render.Pin(pin))
		})
		if !errors.Is(err, store.ErrNotFound) && !errors.Is(err, store.ErrNoProject) {
			return err
		}
	}
	return fmt.Errorf("no pin has the id or the text %q; `mem pin` lists them", ref)
}
