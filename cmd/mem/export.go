package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/export"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", ArgsUsage: "[FILE]",
		Usage: "write the project's memory as Markdown, to share it",
		Description: `With no file it prints. In a file it writes a marked block, or merges into the
one that is there, and leaves the rest byte for byte. A line that someone else
exported or edited stays, unless you retract it. Global pins are your own, and
stay out. Read the result before you commit it: it quotes your sessions.

Examples:
  mem export AGENTS.md
  mem export > docs/memory.md`,
		Action: action(0, 1, runExport),
	}
}

func runExport(e *env) error {
	authorship, err := e.ws.ExportAuthorship()
	if err != nil {
		return err
	}
	return e.withProject(func(p *levels.Project) (err error) {
		m := export.Memory{Root: authorship.Root}
		m.Home, _ = os.UserHomeDir() // With none, no path is in it.
		if m.Retracted, err = p.RetractedTexts(); err != nil {
			return err
		}
		// Someone with no memory of their own may still have retracted a shared line.
		if m.View, err = p.Show(""); err != nil && (len(m.Retracted) == 0 || !errors.Is(err, levels.ErrNoMemory)) {
			return err
		}
		path := e.cli.Args().First()
		if path == "" || path == "-" {
			block := m.Block()
			return e.say(block, block.Markdown)
		}
		result, err := m.Into(path, authorship)
		if err != nil {
			return err
		}
		return e.result(result, func(w io.Writer) { printExport(w, result) })
	})
}

func printExport(w io.Writer, r export.Result) {
	if !r.Changed {
		fmt.Fprintf(w, "%s is up to date.\n", r.File)
		return
	}
	for _, line := range r.Removed {
		fmt.Fprintf(w, "- %s\n", text.Line(line))
	}
	for _, line := range r.Added {
		fmt.Fprintf(w, "+ %s\n", text.Line(line))
	}
	fmt.Fprintf(w, "%s: %s added, %d removed, %d of other people's kept.\n", r.File, text.Count(len(r.Added), "line"), len(r.Removed), r.Kept)
}
