package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/text"
)

// The bounds of a text to forget, in bytes. A shorter one is in nearly every row.
const minForgetText, maxForgetText = 3, 1 << 20

func forgetCommand() *cli.Command {
	return &cli.Command{
		Name:  "forget",
		Usage: "erase a text, a session or a source, and all that derives from it",
		Description: `Shows what will go, and asks first. The memories are then made again without it,
and no later ingest brings it back. It cannot be undone. Your transcripts are not
changed; if you are erasing a secret, revoke it too.

Examples:
  mem forget --text -              reads the text from stdin, out of shell history
  mem forget --session 3f2a91c0
  mem forget --source docs/salaries.md --yes`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "text", Usage: "erase every row that holds `TEXT`, in any case; - reads it from stdin"},
			&cli.StringFlag{Name: "session", Usage: "erase the session with this `ID`, or start of one"},
			&cli.StringFlag{Name: "source", Usage: "erase what was read from the file or folder `PATH`", TakesFile: true},
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask"},
		},
		Action: action(0, 0, runForget),
	}
}

func runForget(e *env) error {
	target, err := forgetTarget(e)
	if err != nil {
		return err
	}
	outcome, err := e.ws.Forget(e.cli.Context, target, func(planned app.Erasure) error {
		if e.previewErasure(target, planned); e.cli.Bool("yes") {
			return nil
		}
		return e.confirmErasure()
	})
	if outcome == nil {
		return err
	}
	for _, synced := range outcome.Folders {
		if e.warnPassedOver(synced) {
			e.warnf("what was passed over may still hold it")
		}
	}
	return errors.Join(err, e.result(outcome.Erasure, func(w io.Writer) {
		if gone := outcome.Erasure.String(); gone != "" {
			fmt.Fprintf(w, "Erased %s.\n", gone)
		} else {
			fmt.Fprintln(w, "Nothing had to be erased.")
		}
		if outcome.Remade {
			fmt.Fprintln(w, "The memory has been made again.")
		}
		for _, synced := range outcome.Folders {
			fmt.Fprintf(w, "It is erased from %s too, and your other machines erase it when they next sync.\n", synced.Folder)
		}
		fmt.Fprintln(w, "Transcripts, exports, backups and other projects are as they were. If this was a secret, revoke it.")
	}))
}

func forgetTarget(e *env) (target app.Target, err error) {
	named := 0
	for flag, field := range map[string]*string{"text": &target.Text, "session": &target.Session, "source": &target.Source} {
		if *field = e.cli.String(flag); e.cli.IsSet(flag) {
			if named++; *field == "" {
				return target, usagef("--%s is empty", flag)
			}
		}
	}
	switch {
	case named != 1:
		return target, usagef("give one of --text, --session and --source; `--text -` reads the text from stdin")
	case target.Text == "":
		return target, nil
	case target.Text == "--yes":
		return target, usagef("--text needs a value; `--text -` reads it from stdin")
	case target.Text == "-":
		if target.Text, err = readUnseen(); err != nil {
			return target, err
		}
	}
	target.Text = strings.TrimSpace(strings.TrimPrefix(target.Text, "\ufeff"))
	if size := len(target.Text); size < minForgetText || size > maxForgetText || !utf8.ValidString(target.Text) {
		return target, usagef("the text must be %d to %d bytes of UTF-8", minForgetText, maxForgetText)
	}
	return target, nil
}

// readUnseen reads all of a pipe, or one line of a terminal without showing it.
func readUnseen() (string, error) {
	if fd := int(os.Stdin.Fd()); term.IsTerminal(fd) {
		fmt.Fprint(os.Stderr, "Text to forget (not shown): ")
		defer fmt.Fprintln(os.Stderr)
		line, err := term.ReadPassword(fd)
		return string(line), err
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, 2*maxForgetText))
	return string(data), err
}

func (e *env) previewErasure(target app.Target, outcome app.Erasure) {
	if gone := outcome.String(); gone != "" {
		e.notef("This erases, from project %s, %s.", e.ws.Project.Name, gone)
	} else {
		e.notef("Nothing in project %s holds this.", e.ws.Project.Name)
	}
	for _, sample := range outcome.Samples {
		e.notef("  %s", sample)
	}
	if more := outcome.Rows + outcome.Pins - len(outcome.Samples); more > 0 {
		e.notef("  and %s", text.Count(more, "more row"))
	}
	if outcome.ModelTurns > 0 {
		e.notef("Making the memories again takes the model about %s.", text.Count(outcome.ModelTurns, "call"))
	}
	if target.Text != "" {
		e.notef("From now on the text is taken out of all that this project stores.")
	}
}

// confirmErasure asks on stdin or, where that held the text, on the terminal.
func (e *env) confirmErasure() error {
	in := os.Stdin
	if e.cli.String("text") == "-" && isTerminal(os.Stderr) {
		if terminal, err := os.Open("/dev/tty"); err == nil {
			defer terminal.Close()
			in = terminal
		}
	}
	if !e.confirm("Erase for good?", defaultNo, in) {
		return errors.New("nothing was erased; answer y, or give --yes")
	}
	return nil
}
