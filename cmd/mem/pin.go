package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func pinCommand() *cli.Command {
	return &cli.Command{
		Name: "pin", ArgsUsage: "[TEXT | ENTRY]",
		Usage: "keep a line word for word in every brief and every compaction",
		Description: `With no argument, it lists the pins.

Examples:
  mem pin "Never edit the generated files under api/."
  mem pin 3fa9c1d0
  mem pin --global "Write commit messages in the imperative."`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "global", Usage: "pin it for every project"}},
		Action: action(0, anyNumber, runPin),
	}
}

func runPin(e *env) error {
	if e.cli.NArg() == 0 {
		return listPins(e)
	}
	text := strings.Join(e.cli.Args().Slice(), " ")
	if strings.TrimSpace(text) == "" {
		return usagef("the text to pin is empty")
	}
	err := e.withProject(func(p *levels.Project) (err error) {
		text, err = p.TextOf(text)
		return err
	})
	if err != nil && !errors.Is(err, store.ErrNoProject) {
		return err
	}
	return e.pinsOwner().Do(e.cli.Context, store.Create, func(p *levels.Project) error {
		pin, err := p.Pin(e.cli.Context, text)
		if err != nil {
			return err
		}
		return e.say(pin, "Pinned:\n"+render.Pin(pin))
	})
}

func listPins(e *env) error {
	pins, err := e.pinsOwner().Pins(e.cli.Context, store.Existing)
	if err != nil {
		return err
	}
	return e.say(pins, cmp.Or(render.Pins(pins), "Nothing is pinned.\n"))
}

// pinsOwner returns the workspace whose pins the command is about.
func (e *env) pinsOwner() *app.Workspace {
	if e.cli.Bool("global") {
		return e.ws.Global()
	}
	return e.ws
}

func unpinCommand() *cli.Command {
	return &cli.Command{
		Name: "unpin", ArgsUsage: "PIN",
		Usage: "remove a pin, named by its id or its text",
		Description: `The project's own pins are tried first, and then the global ones.

Examples:
  mem unpin 3fa9c1d0`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "global", Usage: "try only the global pins"}},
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
