package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/workspace"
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
	ws       *workspace.Workspace
	progress *progress
}

// action makes a command's action. It checks the number of arguments, and finds the workspace.
func action(minArgs, maxArgs int, do func(*env) error) cli.ActionFunc {
	return plainAction(minArgs, maxArgs, func(e *env) (err error) {
		if e.ws, err = workspace.Find(e.request()); err != nil {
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

func (e *env) request() workspace.Request {
	return workspace.Request{Project: e.cli.String("project"), Config: e.cli.String("config")}
}

func (e *env) storeOptions(mode store.Mode) store.Options {
	return store.Options{Mode: mode, Notify: func(message string) { e.warnf("%s", message) }}
}

// withProject opens the project, with no model, for the length of do. Damage in
// the middle of the index shows only in use; then it is rebuilt, and do runs again.
func (e *env) withProject(mode store.Mode, do func(*levels.Project) error) error {
	err := e.tryProject(mode, do)
	if !store.IndexDamaged(err) || mode == store.Peek {
		return err
	}
	e.warnf("the index is damaged; making it again from the log")
	if err := store.Rebuild(e.cli.Context, e.ws.Home, e.ws.Project.Name, e.storeOptions(mode)); err != nil {
		return err
	}
	return e.tryProject(mode, do)
}

func (e *env) tryProject(mode store.Mode, do func(*levels.Project) error) error {
	p, err := e.ws.Open(e.cli.Context, e.storeOptions(mode))
	if err != nil {
		return err
	}
	p.Progress = e.progress.update
	return errors.Join(e.ws.Explain(do(p)), p.Store.Close())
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
	var encoded bytes.Buffer
	enc := json.NewEncoder(&encoded)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(value); err != nil {
		return err
	}
	// JSON escapes only the control characters below the space.
	var safe strings.Builder
	for _, r := range encoded.String() {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return e.print(safe.String())
}

// notef writes a line of information to stderr.
func (e *env) notef(format string, args ...any) {
	e.progress.clear()
	fmt.Fprintln(os.Stderr, text.Printable(fmt.Sprintf(format, args...)))
}

// warnf writes a warning to stderr.
func (e *env) warnf(format string, args ...any) { e.notef("mem: "+format, args...) }
