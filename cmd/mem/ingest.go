package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

func ingestCommand() *cli.Command {
	return &cli.Command{
		Name: "ingest", ArgsUsage: "[PATH...]",
		Usage: "store the messages of transcripts and documents",
		Description: `Formats are known by content, and each message is stored once, with secrets
redacted. With no path, it finds this project's transcripts. The path - is
standard input.

Examples:
  mem ingest session.jsonl docs/
  cat messages.json | mem ingest -
  mem ingest --git`,
		Flags:  []cli.Flag{gitFlag()},
		Action: action(0, anyNumber, runIngest),
	}
}

func gitFlag() cli.Flag {
	return &cli.BoolFlag{Name: "git", Usage: "also read the repository's commit messages"}
}

func runIngest(e *env) error {
	paths, err := e.inputPaths()
	if err != nil {
		return err
	}
	in, err := e.ws.Ingest(e.cli.Context, paths, e.cli.Bool("git"))
	if err != nil {
		return err
	}
	return e.say(in, fmt.Sprintf("Read %s: %s, %d skipped.\n", text.Count(in.Files, "file"), text.Count(in.Rows, "new row"), in.Skipped))
}

var errNoTranscripts = errors.New("found no transcripts")

// inputPaths returns the command's paths, or with none the project's transcripts.
// To find nothing at all to read is [errNoTranscripts].
func (e *env) inputPaths() ([]string, error) {
	if e.cli.NArg() > 0 {
		return lists.Map(e.cli.Args().Slice(), orStdin), nil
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
		return nil, fmt.Errorf("%w of project %s (%s); name a path, or work there with an agent first. Looked in:\n  %s",
			errNoTranscripts, e.ws.Project.Name, search.Root, strings.Join(search.Looked, "\n  "))
	}
	return search.Paths(), nil
}

// orStdin returns the path that an argument stands for.
func orStdin(argument string) string {
	if argument == "-" {
		return transcript.Stdin
	}
	return argument
}
