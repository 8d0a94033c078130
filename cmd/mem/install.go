package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/mem-engine/mem/cmd/mem/internal/install"
	"github.com/mem-engine/mem/cmd/mem/internal/workspace"
	"github.com/mem-engine/mem/internal/hosts"
	"github.com/mem-engine/mem/internal/text"
)

func init() { register(installCommand) }

func installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", Category: groupSetup, ArgsUsage: "HOST",
		Usage: "add mem's hooks and MCP server to " + install.Names,
		Description: `From then on each session starts with its project's memory, and updates it when
it ends. All else in the host's settings stays as it is, and a second install
changes nothing. It offers to read this project's earlier sessions, with no model.

Examples:
  mem install claude
  mem install codex --dry-run
  mem install gemini --repo --yes`,
		Flags: append(installFlags(),
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "read the earlier sessions without asking", DisableDefaultText: true}),
		Action: action(1, 1, runInstall),
	}
}

// installFlags are those that uninstall has too.
func installFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "dry-run", Usage: "show the change, and make none", DisableDefaultText: true},
		&cli.BoolFlag{Name: "repo", Usage: "use this repository's settings for the host, not your own", DisableDefaultText: true},
	}
}

// installed is the outcome of an install or an uninstall.
type installed struct {
	Host   string `json:"host"`
	DryRun bool   `json:"dry_run"`
	// Files are those that change.
	Files []changedFile `json:"files"`
	// Next is what the user must still do.
	Next  []string `json:"next"`
	Brief string   `json:"brief,omitempty"`
}

type changedFile struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}

func runInstall(e *env) error {
	host, out, err := e.changeHost(install.Add)
	if err != nil {
		return err
	}
	if !out.DryRun {
		out.Next = host.Next
	}
	if !e.cli.Bool("json") {
		var b strings.Builder
		printChanges(&b, out, "Added mem to "+host.Title, "mem is installed in "+host.Title+" already.")
		if err := e.print(b.String()); err != nil {
			return err
		}
	}
	if !out.DryRun {
		// The install stands whatever becomes of this, and the first session tries again.
		if out.Brief, err = e.firstBrief(); err != nil {
			e.warnf("%v", err)
		}
	}
	return e.result(out, func(w io.Writer) {
		if out.Brief != "" {
			fmt.Fprintf(w, "\nA session here will start with this:\n\n%s", out.Brief)
		}
		if len(out.Next) > 0 {
			fmt.Fprintf(w, "\n%s\n", strings.Join(out.Next, "\n"))
		}
	})
}

// changeHost plans a change to the named host's settings, and makes it unless this is a dry run.
func (e *env) changeHost(plan func(string, install.Host, install.Program) (*install.Plan, error)) (install.Host, installed, error) {
	out := installed{Host: e.cli.Args().First(), DryRun: e.cli.Bool("dry-run"), Files: []changedFile{}, Next: []string{}}
	folders, foldersErr := hosts.FromEnv()
	program, programErr := install.Self(e.cli.String("config"))
	if err := errors.Join(foldersErr, programErr); err != nil {
		return install.Host{}, out, err
	}
	var repo string
	if e.cli.Bool("repo") {
		repo = e.ws.Project.Root
	}
	host, err := install.Find(out.Host, folders, repo)
	if err != nil {
		return host, out, usageError{err}
	}
	changes, err := plan(e.ws.Home, host, program)
	if err != nil {
		return host, out, err
	}
	for _, warning := range changes.Warnings {
		e.warnf("%s", warning)
	}
	for _, change := range changes.Changes {
		out.Files = append(out.Files, changedFile{change.Path, change.Diff()})
	}
	if out.DryRun {
		return host, out, nil
	}
	return host, out, changes.Apply()
}

func printChanges(w io.Writer, out installed, done, nothing string) {
	switch {
	case len(out.Files) == 0:
		fmt.Fprintln(w, nothing)
	case out.DryRun:
		for _, file := range out.Files {
			fmt.Fprintf(w, "Would change %s:\n%s\n", file.Path, file.Diff)
		}
		fmt.Fprintln(w, "Nothing was changed.")
	default:
		fmt.Fprintln(w, done+":")
		for _, file := range out.Files {
			fmt.Fprintln(w, " ", file.Path)
		}
	}
}

// firstBrief offers to read the project's transcripts, and returns its brief.
func (e *env) firstBrief() (string, error) {
	search, err := e.ws.Transcripts(e.cli.Context)
	if err != nil {
		return "", err
	}
	if n := len(search.Transcripts); n > 0 && e.wantsHistory(n) {
		if err := e.ws.Update(e.cli.Context, search.Paths(), workspace.UpdateOptions{Progress: e.progress.update}); err != nil {
			return "", err
		}
	}
	e.notef("`mem update --all` reads every project's earlier sessions, before the agents delete them.")
	b, err := e.brief()
	return b.Text, err
}

// wantsHistory asks whether to read the transcripts now, if there is somebody to ask.
func (e *env) wantsHistory(transcripts int) bool {
	found := fmt.Sprintf("Project %s has %s", e.ws.Project.Name, text.Count(transcripts, "transcript"))
	switch {
	case e.cli.Bool("yes"):
		return true
	case !term.IsTerminal(int(os.Stdin.Fd())):
		e.notef("%s. `mem update` reads that history now; otherwise the next session does.", found)
		return false
	}
	fmt.Fprintf(os.Stderr, "%s. Read that history now? [Y/n] ", found)
	answer := make(chan string, 1)
	go func() {
		line, err := bufio.NewReader(os.Stdin).ReadString('\n')
		if err != nil {
			line = "no"
		}
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line == "" || line[0] == 'y'
	case <-e.cli.Context.Done():
		return false
	}
}
