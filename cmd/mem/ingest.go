package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/workspace"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// maxProblems is how many problems are named on stderr. JSON has them all.
const maxProblems = 20

func ingestCommand() *cli.Command {
	return &cli.Command{
		Name: "ingest", ArgsUsage: "[PATH...]",
		Usage: "store the messages of transcripts and documents",
		Description: `Formats are known by content, and each message is stored once, with secrets
redacted. With no path, it finds this project's transcripts.

Examples:
  mem ingest session.jsonl docs/
  mem ingest --git`,
		Flags:  []cli.Flag{gitFlag()},
		Action: action(0, anyNumber, runIngest),
	}
}

func gitFlag() cli.Flag {
	return &cli.BoolFlag{Name: "git", Usage: "also read the repository's commit messages", DisableDefaultText: true}
}

func runIngest(e *env) error {
	paths, err := e.inputPaths()
	if err != nil {
		return err
	}
	return e.withProjectFor(paths, func(p *levels.Project) error {
		in, err := e.ingest(p, paths)
		if err != nil {
			return err
		}
		return e.result(in, func(w io.Writer) {
			fmt.Fprintf(w, "Read %s: %s, %d skipped.\n", text.Count(in.Files, "file"), text.Count(in.Rows, "new row"), in.Skipped)
		})
	})
}

// withProjectFor is like withProject, and makes the project if it is new and the
// paths hold anything to store in it.
func (e *env) withProjectFor(paths []string, do func(*levels.Project) error) error {
	if !e.ws.Stored() && !e.cli.Bool("git") {
		if _, err := e.reportProblems(levels.Probe(e.cli.Context, paths...)); err != nil {
			return err
		}
	}
	return e.withProject(store.Create, do)
}

// inputPaths returns the command's paths, or with none the project's transcripts.
// To find nothing at all to read is a [workspace.NoTranscriptsError].
func (e *env) inputPaths() ([]string, error) {
	if e.cli.NArg() > 0 {
		return e.cli.Args().Slice(), nil
	}
	search, err := e.ws.Transcripts(e.cli.Context)
	if err != nil {
		return nil, err
	}
	if n := len(search.Strays); n > 0 {
		folders := search.Strays[0].Dir
		if n > 1 {
			folders += " and " + text.Count(n-1, "other folder")
		}
		e.warnf("not read: the transcripts of %s, now gone, which may have been part of this project; see `mem projects`", folders)
	}
	if len(search.Transcripts) == 0 && !e.cli.Bool("git") {
		return nil, &workspace.NoTranscriptsError{Project: e.ws.Project.Name, Search: search}
	}
	return search.Paths(), nil
}

// ingest reads the paths, and names on stderr what it could not.
func (e *env) ingest(p *levels.Project, paths []string) (in levels.Ingested, err error) {
	if e.cli.Bool("git") {
		checkout, err := e.ws.Checkout()
		if err != nil {
			return in, err
		}
		return e.reportProblems(p.IngestCommits(e.cli.Context, checkout.Root, paths...))
	}
	return e.reportProblems(p.Ingest(e.cli.Context, paths...))
}

func (e *env) reportProblems(in levels.Ingested, err error) (levels.Ingested, error) {
	for i, problem := range in.Problems {
		if i == maxProblems {
			e.warnf("and %d more; `mem ingest --json` names them all", len(in.Problems)-i)
			break
		}
		e.warnf("skipped %s", problem)
	}
	return in, err
}
