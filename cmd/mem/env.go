package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/store"
)

// anyNumber is the upper bound of a command that takes any number of arguments.
const anyNumber = -1

// env is what a command runs in: its flags and arguments, its workspace and its
// output. All that is printed through it is safe for a terminal.
type env struct {
	cli      *cli.Context
	ws       *app.Workspace
	progress *progress
}

// action makes a command's action. It checks the number of arguments, and finds the workspace.
func action(minArgs, maxArgs int, do func(*env) error) cli.ActionFunc {
	return plainAction(minArgs, maxArgs, func(e *env) error {
		if err := e.find(); err != nil {
			return err
		}
		return do(e)
	})
}

// plainAction is like action, for a command that needs no workspace or finds its own.
func plainAction(minArgs, maxArgs int, do func(*env) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		usage := strings.TrimSpace(c.Command.HelpName + " " + c.Command.ArgsUsage)
		if c.NArg() < minArgs {
			return usagef("an argument is missing; usage: %s", usage)
		}
		if maxArgs != anyNumber && c.NArg() > maxArgs {
			return usagef("unexpected argument %q; usage: %s", c.Args().Get(maxArgs), usage)
		}
		if err := log.CheckName(c.String("project")); err != nil && c.IsSet("project") {
			return usagef("project name %w", err)
		}
		e := &env{cli: c, progress: newProgress(os.Stderr)}
		defer e.progress.clear()
		return do(e)
	}
}

func (e *env) request() app.Request {
	return app.Request{
		Project: e.cli.String("project"), Config: e.cli.String("config"),
		Notify: func(message string) { e.warnf("%s", message) }, Progress: e.progress.update,
	}
}

// find sets the workspace, by the settings and the register as they are now. On an error it stays as it was.
func (e *env) find() error {
	ws, err := app.Find(e.request())
	if err == nil {
		e.ws = ws
	}
	return err
}

// withProject opens the project, which must exist, for the length of do.
func (e *env) withProject(do func(*levels.Project) error) error {
	return e.ws.Do(e.cli.Context, store.Existing, do)
}

// withModel is like withProject, and gives the project the configured model.
func (e *env) withModel(do func(*levels.Project) error) error {
	return e.withProject(func(p *levels.Project) error {
		if err := e.ws.UseModel(p); err != nil {
			return err
		}
		return do(p)
	})
}

// say is like result, for a human form that is at hand.
func (e *env) say(value any, human string) error {
	return e.result(value, func(w io.Writer) { fmt.Fprint(w, human) })
}

// result prints a command's result: as JSON with --json, else as what human writes.
func (e *env) result(value any, human func(w io.Writer)) error {
	if e.cli.Bool("json") {
		return e.printJSON(value)
	}
	var b strings.Builder
	human(&b)
	return e.print(b.String())
}

// print writes text to stdout.
func (e *env) print(s string) error {
	e.progress.clear()
	_, err := io.WriteString(os.Stdout, text.Printable(s))
	return err
}

func (e *env) printJSON(value any) error {
	encoded, err := jsonscan.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	// JSON escapes only the control characters below the space.
	return e.print(jsonscan.Escape(string(encoded), text.Invisible) + "\n")
}

// notef writes a line of information to stderr.
func (e *env) notef(format string, args ...any) {
	e.progress.clear()
	fmt.Fprintln(os.Stderr, text.Printable(fmt.Sprintf(format, args...)))
}

// warnf writes a warning to stderr.
func (e *env) warnf(format string, args ...any) { e.notef("mem: "+format, args...) }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// choices are shown after a question. The capital is what an empty line means.
type choices string

const defaultNo, defaultYes choices = "[y/N]", "[Y/n]"

// confirm asks a question on stderr, and reports whether the line that is typed
// on in says yes. The end of the input is a no, and so is an interrupt.
func (e *env) confirm(question string, offered choices, in *os.File) bool {
	fmt.Fprintf(os.Stderr, "%s %s ", question, offered)
	lines := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(in).ReadString('\n') // An error leaves the line empty.
		lines <- line
	}()
	var line string
	select {
	case line = <-lines:
	case <-e.cli.Done():
	}
	if line == "" || !isTerminal(in) {
		fmt.Fprintln(os.Stderr)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes" || answer == "" && line != "" && offered == defaultYes
}
