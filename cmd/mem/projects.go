package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/text"
)

func projectsCommand() *cli.Command {
	return &cli.Command{
		Name:  "projects",
		Usage: "list the projects that have a memory or transcripts",
		Description: `Also lists the transcripts that no project can claim, such as those of a
worktree that was deleted before mem saw it.

Example:
  mem projects`,
		Action: action(0, 0, runProjects),
	}
}

func runProjects(e *env) error {
	overview, err := e.ws.Overview(e.cli.Context)
	if err != nil {
		return err
	}
	return e.result(overview, func(w io.Writer) {
		printProjects(w, overview.Projects)
		if len(overview.Unmatched) > 0 {
			fmt.Fprintln(w, "\nNo project can claim these transcripts. `mem update --project NAME PATH...` adds them to one,")
			fmt.Fprintln(w, "and `mem update --all` reads each folder that is gone as a project of its own.")
		}
		for _, stray := range overview.Unmatched {
			fmt.Fprintf(w, "\n%s\n", cmp.Or(folderCell(stray.Dir, true), "(folder unknown)"))
			for _, path := range stray.Paths {
				fmt.Fprintf(w, "  %s\n", path)
			}
		}
	})
}

func printProjects(w io.Writer, projects []app.ProjectInfo) {
	if len(projects) == 0 {
		fmt.Fprintln(w, "No projects yet.")
		return
	}
	printTable(w, "PROJECT\tSESSIONS READ\tLAST SESSION\tTRANSCRIPTS\tFOLDER", projects, func(p app.ProjectInfo) string {
		return fmt.Sprintf("%s\t%d\t%s\t%d\t%s", cmp.Or(p.Name, "-"), p.Sessions, timeCell(p.LastSession), p.Transcripts,
			cmp.Or(folderCell(p.Folder, p.Gone), "-"))
	})
	unread := 0
	for _, p := range projects {
		if p.Error != "" {
			fmt.Fprintf(w, "\n%s: %s\n", p.Name, p.Error)
		} else if p.Sessions == 0 && p.Transcripts > 0 {
			unread++
		}
	}
	if unread > 0 {
		fmt.Fprintf(w, "\nNot read yet: %s. `mem update --all` reads them all.\n", text.Count(unread, "project"))
	}
}
