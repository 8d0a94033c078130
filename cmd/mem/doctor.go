package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/doctor"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "check the settings, the store, the hooks and the model, and say what is wrong",
		Description: `A model that is set is tried with one small turn over made-up text.
The exit status is 1 if a check fails.

Example:
  mem doctor`,
		Action: plainAction(0, 0, runDoctor),
	}
}

func runDoctor(e *env) error {
	report := doctor.Examine(e.cli.Context, e.request())
	err := e.result(report, func(w io.Writer) {
		for _, check := range report.Checks {
			fmt.Fprintf(w, "%-7s  %-8s  %s\n", check.State, check.Name, check.Detail)
		}
	})
	for _, check := range report.Checks {
		if check.State == doctor.Failed {
			err = errors.Join(err, fmt.Errorf("the %s check failed", check.Name))
		}
	}
	return err
}
