package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/install"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/memory"
)

func installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", ArgsUsage: "HOST",
		Usage: "add mem's hooks and MCP server to " + install.Choices(),
		Description: `From then on each session starts with its project's memory, and updates it when
it ends. All else in the host's settings stays as it is, and a second install
changes nothing.

It shows an estimate, and asks whether the host's own program should write the
memory, now and in the background. Nothing is spent without a yes, or --model.
It reads every project's earlier sessions if you agree; with nobody to ask,
those of the working folder's project.

For any other agent, see "mem mcp" and "mem export".

Examples:
  mem install claude
  mem install claude --model
  mem install codex --dry-run
  mem install claude --repo`,
		Flags: append(installFlags(),
			&cli.BoolFlag{Name: "model", Usage: "let the host's own program write the memory, without asking"},
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "read every project's earlier sessions without asking"}),
		Action: action(1, 1, runInstall),
	}
}

// otherAgents says how to use mem where it cannot be installed.
const otherAgents = `Any other agent can use mem in two ways:
  MCP     add {"mcpServers": {"mem": {"command": "mem", "args": ["mcp"]}}} to its settings
  export  "mem export AGENTS.md" writes the memory into the file that it reads`

// installFlags are those that uninstall has too.
func installFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "dry-run", Usage: "show the change, and make none"},
		&cli.BoolFlag{Name: "repo", Usage: "use this repository's settings for the host, not your own"},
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
	// Estimate is what the host's program would spend as the model, and Model is set if it now is.
	Estimate *memory.Usage `json:"estimate,omitempty"`
	Model    string        `json:"model,omitempty"`
}

type changedFile struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}

func runInstall(e *env) error {
	offer, err := e.offeredModel()
	if err != nil {
		return err
	}
	target, out, err := e.changeHost(install.Add)
	if errors.As(err, new(usageError)) { // The host is unknown.
		return usageError{fmt.Errorf("%w.\n%s", err, otherAgents)}
	} else if err != nil {
		return err
	}
	if !out.DryRun {
		out.Next = target.Next
	}
	if !e.cli.Bool("json") {
		var b strings.Builder
		printChanges(&b, out, "Added mem to "+target.Title, "mem is installed in "+target.Title+" already.")
		if err := e.print(b.String()); err != nil {
			return err
		}
	}
	withModel, err := e.acceptModel(offer, &out)
	if err != nil {
		return fmt.Errorf("mem is installed, but with no model: %w", err)
	}
	if !out.DryRun {
		e.offerEmbeddings()
		// The install stands whatever becomes of this, and the first session tries again.
		if out.Brief, err = e.firstBrief(withModel); err != nil {
			e.warnf("%v", err)
		}
	}
	return e.result(out, func(w io.Writer) {
		if out.Brief != "" {
			fmt.Fprintf(w, "\nA session here will start with this:\n\n%s", out.Brief)
		} else if !out.DryRun {
			fmt.Fprintf(w, "\nProject %s has no memory yet. Its sessions will make one.\n", e.ws.Project.Name)
		}
		if len(out.Next) > 0 {
			fmt.Fprintf(w, "\n%s\n", strings.Join(out.Next, "\n"))
		}
	})
}

// changeHost plans a change to the named host's settings, and makes it unless this is a dry run.
func (e *env) changeHost(plan func(string, install.Target, install.Program) (*install.Plan, error)) (install.Target, installed, error) {
	out := installed{Host: e.cli.Args().First(), DryRun: e.cli.Bool("dry-run"), Files: []changedFile{}, Next: []string{}}
	home, homeErr := config.Home()
	user, userErr := host.CurrentUser()
	flags, flagsErr := e.request().Flags()
	program, programErr := install.Self(flags)
	if err := errors.Join(homeErr, userErr, flagsErr, programErr); err != nil {
		return install.Target{}, out, err
	}
	var repo string
	if e.cli.Bool("repo") {
		here, err := project.Lookup(home, ".")
		if err != nil {
			return install.Target{}, out, err
		}
		repo = here.Root
	}
	target, err := install.Find(out.Host, user, repo)
	if err != nil {
		return target, out, usageError{err}
	}
	// An uninstall reads no settings.
	if e.ws != nil {
		program = program.With(e.ws.Config)
	}
	changes, err := plan(home, target, program)
	if err != nil {
		return target, out, err
	}
	for _, warning := range changes.Warnings {
		e.warnf("%s", warning)
	}
	out.Files = lists.Map(changes.Changes, func(c install.Change) changedFile { return changedFile{c.Path, c.Diff()} })
	if out.DryRun {
		return target, out, nil
	}
	return target, out, changes.Apply()
}

// warnOfOutdatedHosts names the installs to repeat after a change of the settings.
func (e *env) warnOfOutdatedHosts() {
	user, _ := host.CurrentUser() // With no home folder, none is found.
	for _, in := range install.Inspect(user, e.ws.Project.Root) {
		if in.Outdated(e.ws.Home, install.Program{}.With(e.ws.Config)) {
			e.warnf("run `%s` again, so that %s passes on what mem now needs", in.Command(), host.Title(in.Host))
		}
	}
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
