package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
)

func init() { register(initCommand) }

func initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Category: groupSetup,
		Usage: "write a settings file to start from",
		Description: `mem needs no settings. A file that is there already is left as it is.

Example:
  mem init`,
		Action: plainAction(0, 0, runInit),
	}
}

func runInit(e *env) error {
	path, _ := config.Path(e.cli.String("config"))
	created, err := config.Create(path)
	if err != nil {
		return err
	}
	out := struct {
		Config  string `json:"config"`
		Created bool   `json:"created"`
	}{path, created}
	return e.result(out, func(w io.Writer) {
		if created {
			fmt.Fprintf(w, "Wrote %s.\n", path)
		} else {
			fmt.Fprintf(w, "%s is there already, and was left as it is.\n", path)
		}
	})
}
