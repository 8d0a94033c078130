package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
)

// updated is the outcome of one project's part in `update --all`.
type updated struct {
	Project string `json:"project"`
	Folder  string `json:"folder"`
	// Gone says that the folder no longer exists.
	Gone    bool   `json:"gone"`
	Files   int    `json:"files"`
	Rows    int    `json:"rows"`
	Entries int    `json:"entries"`
	Error   string `json:"error,omitempty"`
}

func runUpdateAll(e *env) error {
	work, survey, err := e.ws.AllWork(e.cli.Context)
	if err != nil {
		return err
	}
	for _, stray := range survey.Strays {
		e.warnf("not read: %s that name no known folder; `mem projects` lists them", text.Count(len(stray.Paths), "transcript"))
	}
	if len(work) == 0 {
		return fmt.Errorf("found no transcripts. Looked in:\n  %s", strings.Join(survey.Looked, "\n  "))
	}

	var all []updated
	var failures []error
	for _, w := range work {
		outcome := updated{Project: w.Project.Name, Folder: w.Project.Root, Gone: w.Project.Gone()}
		if err := e.updateOther(w.Project, w.Paths, &outcome); err != nil {
			outcome.Error, failures = err.Error(), append(failures, fmt.Errorf("%s: %w", outcome.Project, err))
		}
		if all = append(all, outcome); e.cli.Err() != nil {
			break
		}
	}
	return errors.Join(e.result(all, func(w io.Writer) { printUpdated(w, all) }), errors.Join(failures...))
}

// updateOther updates a project that need not be the working folder's.
func (e *env) updateOther(other project.Project, paths []string, outcome *updated) (err error) {
	there := *e
	if there.ws, err = e.ws.Of(other); err != nil {
		return err
	}
	err = there.withProjectFor(paths, func(p *levels.Project) error {
		ingest := p.Ingest
		if checkout, ok := git.At(other.Root); ok && e.cli.Bool("git") && checkout.Head() != "" {
			ingest = func(ctx context.Context, paths ...string) (levels.Ingested, error) {
				return p.IngestCommits(ctx, other.Root, paths...)
			}
		}
		in, err := e.reportProblems(ingest(e.cli.Context, paths...))
		if outcome.Files, outcome.Rows = in.Files, in.Rows; err != nil {
			return err
		}
		if err := there.useModel(p); err != nil {
			return err
		}
		if _, err := there.extract(p); err != nil {
			return err
		}
		out, err := p.Synthesize(e.cli.Context)
		outcome.Entries = len(out.Memory.Entries)
		return err
	})
	if errors.Is(err, levels.ErrNothingUsable) {
		return nil // A session that was opened and closed again is no failure.
	}
	return err
}

func printUpdated(w io.Writer, all []updated) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROJECT\tFILES\tNEW ROWS\tENTRIES\tFOLDER")
	for _, u := range all {
		entries := fmt.Sprint(u.Entries)
		if u.Error != "" {
			entries = "failed"
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", u.Project, u.Files, u.Rows, entries, folderCell(u.Folder, u.Gone))
	}
	_ = table.Flush() // it writes to memory
}
