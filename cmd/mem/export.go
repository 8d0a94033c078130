package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/export"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", ArgsUsage: "[FILE]",
		Usage: "write the project's memory as Markdown, to share it",
		Description: `With no file it prints. In a file it writes a marked block, or replaces the one
that it wrote before, and leaves the rest byte for byte. Global pins are your
own, and stay out. Read the result before you commit it: it quotes your sessions.

Examples:
  mem export AGENTS.md
  mem export > docs/memory.md`,
		Action: action(0, 1, runExport),
	}
}

// exported is the outcome of an export.
type exported struct {
	// File is empty when the block was only printed.
	File     string `json:"file"`
	Changed  bool   `json:"changed"`
	Markdown string `json:"markdown"`
}

func runExport(e *env) error {
	return e.withProject(func(p *levels.Project) error {
		view, err := p.Show("")
		if err != nil {
			return err
		}
		markdown := export.Markdown(view)
		out := exported{File: e.cli.Args().First(), Markdown: export.Block(markdown)}
		if out.File == "" || out.File == "-" {
			return e.say(exported{Markdown: out.Markdown}, out.Markdown)
		}
		if out.Changed, err = export.Into(out.File, markdown); err != nil {
			return err
		}
		return e.result(out, func(w io.Writer) {
			if out.Changed {
				fmt.Fprintf(w, "Wrote %s into %s.\n", text.Count(len(view.Entries), "entry"), out.File)
			} else {
				fmt.Fprintf(w, "%s is up to date.\n", out.File)
			}
		})
	})
}
