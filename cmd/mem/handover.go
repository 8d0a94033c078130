package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/carryover"
	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/memory"
)

func handoverCommand() *cli.Command {
	note := func(name, what string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Usage: "add `TEXT` to " + what}
	}
	return &cli.Command{
		Name:  "handover",
		Usage: "leave a note for a fresh session, which reads it once",
		Description: `Examples:
  mem handover dump --open "The retry test is still flaky."
  mem handover load`,
		Subcommands: []*cli.Command{{
			Name: "dump", ArgsUsage: "[FILE]",
			Usage: "write the handover from a transcript, by default this project's latest",
			Flags: []cli.Flag{
				note("plan", "the plan"), note("decision", "the decisions"), note("lesson", "the lessons"), note("open", "the open loops"),
			},
			Action: action(0, 1, runHandoverDump),
		}, {
			Name: "load", Usage: "print the handover, and delete it", Action: action(0, 0, runHandoverLoad),
		}},
	}
}

// handoverJSON is what both handover commands print with --json.
type handoverJSON struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func runHandoverDump(e *env) error {
	notes := carryover.Notes{
		Plan: e.cli.StringSlice("plan"), Decisions: e.cli.StringSlice("decision"),
		Lessons: e.cli.StringSlice("lesson"), Open: e.cli.StringSlice("open"),
	}
	rows, err := e.handoverRows()
	if err != nil {
		return err
	}
	text, err := e.ws.WriteHandover(notes, rows)
	if err != nil {
		return err
	}
	path := e.ws.Handover().Path()
	return e.say(handoverJSON{path, text}, "Wrote "+path+"\n")
}

// handoverRows returns the rows of the named transcript, else of the project's latest session, if any.
func (e *env) handoverRows() ([]memory.Row, error) {
	if e.cli.NArg() == 0 {
		return e.ws.LastSessionRows(e.cli.Context)
	}
	session, err := e.readSession(e.cli.Args().First())
	return session.Rows(), err
}

func runHandoverLoad(e *env) error {
	handover := e.ws.Handover()
	show := func(text string) error { return e.say(handoverJSON{handover.Path(), text}, marker.Wrap(text)+"\n") }
	taken, err := handover.Take(show)
	// An agent's sandbox may let it read the checkout and no more.
	if !taken && disk.Refused(err) {
		var text string
		if text, err = handover.Peek(); text != "" {
			e.warnf("the handover stays pending, since %s cannot be deleted", handover.Path())
			return show(text)
		}
	}
	if err != nil || taken {
		return err
	}
	e.notef("There is no handover to load.")
	return e.result(handoverJSON{Path: handover.Path()}, func(io.Writer) {})
}
