package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/viewer"
	"github.com/mem-engine/mem/internal/userfile"
	"github.com/mem-engine/mem/levels"
)

func viewCommand() *cli.Command {
	return &cli.Command{
		Name:  "view",
		Usage: "open the memory, its evidence and its runs as a web page",
		Description: `The page is one file that loads nothing. It is kept in the store, where
"mem forget" deletes it, and is opened only when the output is a terminal.

Examples:
  mem view
  mem view --out memory.html --no-open`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "write the page to `FILE`", TakesFile: true},
			&cli.BoolFlag{Name: "no-open", Usage: "do not open a browser"},
		},
		Action: action(0, 0, runView),
	}
}

func runView(e *env) error {
	var written struct {
		Path string `json:"path"`
	}
	// The page is written while the store is open, so that it cannot follow an erasure.
	err := e.withProject(func(p *levels.Project) error {
		// Which memories are behind depends on the model, which is not contacted.
		if err := e.ws.UseModel(p); err != nil {
			e.warnf("%v", err)
		}
		flags, err := e.request().Flags()
		if err != nil {
			return err
		}
		page, err := viewer.HTML(e.cli.Context, p, flags)
		if err != nil {
			return err
		}
		if written.Path, err = filepath.Abs(cmp.Or(e.cli.String("out"), filepath.Join(p.Store.CacheDir(), "view.html"))); err != nil {
			return err
		}
		return userfile.Write(written.Path, page, 0o600)
	})
	if err != nil {
		return err
	}
	if err := e.say(written, written.Path+"\n"); err != nil {
		return err
	}
	if !e.cli.Bool("no-open") && isTerminal(os.Stdout) {
		if err := viewer.Open(written.Path); err != nil {
			e.warnf("no browser was opened (%v); open the file above in one", err)
		}
	}
	return nil
}
