package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/install"
)

func uninstallCommand() *cli.Command {
	return &cli.Command{
		Name: "uninstall", ArgsUsage: "HOST",
		Usage: "take mem out of a host's settings",
		Description: `All else in the host's settings stays as it is, and so do the memories.

Example:
  mem uninstall claude`,
		Flags: installFlags(),
		// It must work even when mem's own settings do not.
		Action: plainAction(1, 1, runUninstall),
	}
}

func runUninstall(e *env) error {
	host, out, err := e.changeHost(install.Remove)
	if err != nil {
		return err
	}
	return e.result(out, func(w io.Writer) {
		printChanges(w, out, "Took mem out of "+host.Title, "mem is not installed in "+host.Title+".")
		if len(out.Files) > 0 && !out.DryRun {
			home, _ := config.Home() // changeHost has found it
			fmt.Fprintf(w, "The memories stay in %s.\n", home)
		}
	})
}
