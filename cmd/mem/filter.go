package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/store"
)

// filterFlags are the flags that narrow a search or a question.
func filterFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "role", Usage: "only rows of this `ROLE`: " + app.RoleNames()},
		&cli.StringFlag{Name: "since", Usage: "only rows from `DATE` on: 2026-03-14, or an age such as 7d"},
		&cli.StringFlag{Name: "until", Usage: "only rows up to the end of `DATE`"},
		&cli.StringFlag{Name: "session", Usage: "only rows of the session whose id starts with `ID`"},
	}
}

func (e *env) rowFilter() (store.RowFilter, error) {
	c := e.cli
	rows, err := app.Filter{Roles: c.StringSlice("role"), Since: c.String("since"), Until: c.String("until"), Session: c.String("session")}.Parse()
	if err != nil {
		return rows, usagef("--%w", err)
	}
	return rows, nil
}
