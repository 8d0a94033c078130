package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// maxProblems is how many problems are named on stderr. JSON has them all.
const maxProblems = 20

func init() { register(ingestCommand) }

func ingestCommand() *cli.Command {
	return &cli.Command{
		Name: "ingest", Category: groupSteps, ArgsUsage: "[PATH...]",
		Usage: "store the messages of transcripts and documents",
		Description: `Formats are known by content, and each message is stored once, with secrets
redacted. With no path, it finds this project's transcripts.

Example:
  mem ingest session.jsonl docs/`,
		Action: action(0, anyNumber, runIngest),
	}
}

func runIngest(e *env) error {
	return e.withProject(store.Create, func(p *levels.Project) error {
		in, err := e.ingest(p)
		if err != nil {
			return err
		}
		return e.result(in, func(w io.Writer) {
			fmt.Fprintf(w, "Read %s: %s, %d skipped.\n", text.Count(in.Files, "file"), text.Count(in.Rows, "new row"), in.Skipped)
		})
	})
}

// ingest reads the command's paths, and names on stderr what it could not.
func (e *env) ingest(p *levels.Project) (levels.Ingested, error) {
	in, err := p.Ingest(e.cli.Context, e.cli.Args().Slice()...)
	for i, problem := range in.Problems {
		if i == maxProblems {
			e.warnf("and %d more; `mem ingest --json` names them all", len(in.Problems)-i)
			break
		}
		e.warnf("skipped %s", problem)
	}
	return in, err
}
