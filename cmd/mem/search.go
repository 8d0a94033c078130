package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

func searchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", ArgsUsage: "TEXT",
		Usage: "find what was said, done or remembered",
		Description: `Any text is a valid query, and none of it is syntax. Exact matches come first.
After ` + "`mem init --embeddings`" + `, it also finds what was said in other words.

Examples:
  mem search flaky upload test
  mem search --role user --since 30d retryLimit
  mem search --all how to sign a release
  mem search -- --dry-run`,
		Flags: append([]cli.Flag{
			&cli.IntFlag{Name: "limit", Value: levels.DefaultMatches, Usage: "print at most `N` matches"},
			&cli.IntFlag{Name: "level", Usage: "only level `N`: 0 for rows, 1 for the queries' entries, 2 for the project's", DefaultText: "all"},
			&cli.BoolFlag{Name: "all", Usage: "search every project"},
		}, filterFlags()...),
		Action: action(1, anyNumber, runSearch),
	}
}

func runSearch(e *env) (err error) {
	options := levels.SearchOptions{Limit: e.cli.Int("limit")}
	if options.Limit < 1 {
		return usagef("--limit must be at least 1")
	}
	if level := memory.Level(e.cli.Int("level")); level < memory.L0 || level > memory.L2 {
		return usagef("--level must be 0, 1 or 2")
	} else if e.cli.IsSet("level") {
		options.Levels = []memory.Level{level}
	}
	if options.Filter, err = e.rowFilter(); err != nil {
		return err
	}
	search := e.ws.Search
	if e.cli.Bool("all") {
		if search = e.ws.SearchAll; e.ws.Named {
			return usagef("--all searches every project, so it takes no --project")
		}
	}
	matches, err := search(e.cli.Context, strings.Join(e.cli.Args().Slice(), " "), options)
	if err != nil {
		return err
	}
	return e.say(matches, render.Matches(matches))
}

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
