package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/carryover"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

func contractCommand() *cli.Command {
	return &cli.Command{
		Name:  "contract",
		Usage: "keep a few lines word for word across compactions",
		Description: `A compaction appends the contract only if the session owns it or wrote it.

Examples:
  mem contract begin --keep "ticket PAY-212"
  mem contract set --skill release --phase build --preserve "tag v2.1.0" --next "upload the archives"
  mem contract clear`,
		Subcommands: []*cli.Command{{
			Name: "begin", Usage: "start a piece of work, and delete a stale contract",
			Flags:  []cli.Flag{ownerFlag(), &cli.StringFlag{Name: "keep", Usage: "keep `TEXT` on the preserve: line from now on"}},
			Action: action(0, 0, runContractBegin),
		}, {
			Name: "set", Usage: "rewrite the contract, between one phase and the next",
			Flags: termFlags(), Action: action(0, 0, runContractSet),
		}, {
			Name: "show", Usage: "print the contract", Action: action(0, 0, runContractShow),
		}, {
			Name: "hint", Usage: "refresh the contract, and print a line for a question that may wait long",
			Flags: termFlags(), Action: action(0, 0, runContractHint),
		}, {
			Name: "clear", Usage: "delete the contract, when the work is done", Action: action(0, 0, runContractClear),
		}},
	}
}

func ownerFlag() cli.Flag {
	return &cli.StringFlag{Name: "owner", Usage: "the id of the `SESSION` that the contract is for"}
}

func termFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "skill", Usage: "the `NAME` of the work"},
		&cli.StringFlag{Name: "phase", Usage: "the `NAME` of its phase"},
		ownerFlag(),
		&cli.StringFlag{Name: "run-dir", Usage: "the `PATH` of the work's files"},
		&cli.StringFlag{Name: "preserve", Usage: "`TEXT` with the ids, decisions and paths that must survive"},
		&cli.StringFlag{Name: "next", Usage: "`TEXT` that says what the next phase does"},
	}
}

func (e *env) terms() memory.Terms {
	return memory.Terms{
		Skill: e.cli.String("skill"), Phase: e.cli.String("phase"), Owner: e.cli.String("owner"),
		RunDir: e.cli.String("run-dir"), Preserve: e.cli.String("preserve"), Next: e.cli.String("next"),
	}
}

// contractJSON is what each contract command prints with --json: the contract as it now is.
type contractJSON struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
	Text   string `json:"text"`
	memory.Terms
	Hint string `json:"hint,omitempty"`
}

func (e *env) contractJSON(contract memory.Contract) contractJSON {
	return contractJSON{Path: e.ws.Contract().Path(), Exists: contract.Text != "", Text: contract.Text, Terms: contract.Terms()}
}

// contractResult prints a line about the contract, or the contract in JSON.
func (e *env) contractResult(contract memory.Contract, line string) error {
	return e.say(e.contractJSON(contract), line+"\n")
}

func runContractBegin(e *env) error {
	stale, err := e.ws.Contract().Begin(carryover.Beginning{Owner: e.cli.String("owner"), Keep: e.cli.String("keep")})
	if errors.Is(err, carryover.ErrKeepLines) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	line := "Ready for `mem contract set`."
	if stale {
		line = "Deleted a stale contract. " + line
	}
	return e.contractResult(memory.Contract{}, line)
}

func runContractSet(e *env) error {
	missing := lists.Choose([]string{"skill", "phase", "preserve", "next"}, func(name string) (string, bool) {
		return "--" + name, !e.cli.IsSet(name) || name != "preserve" && strings.TrimSpace(e.cli.String(name)) == ""
	})
	if missing != nil {
		return usagef("`mem contract set` needs %s", strings.Join(missing, ", "))
	}
	contract, err := e.ws.Contract().Set(e.terms())
	if err != nil {
		return err
	}
	return e.contractResult(contract, "Wrote "+contract.Path)
}

func runContractShow(e *env) error {
	contract, err := e.ws.Contract().Read()
	switch {
	case err != nil:
		return err
	case e.cli.Bool("json"):
		return e.printJSON(e.contractJSON(contract))
	case contract.Text == "":
		e.notef("There is no contract at %s.", e.ws.Contract().Path())
	}
	_, err = io.WriteString(os.Stdout, text.PrintableFile(contract.Text))
	return err
}

func runContractHint(e *env) error {
	contract, err := e.ws.Contract().Refresh(e.terms())
	if err != nil {
		return err
	}
	view := e.contractJSON(contract)
	view.Hint = "A long wait is a good time to /compact: the state is saved at " + text.Line(contract.Path) + ", and resuming loses nothing."
	return e.say(view, view.Hint+"\n")
}

func runContractClear(e *env) error {
	existed, err := e.ws.Contract().Clear()
	if err != nil {
		return err
	}
	line := "There was no contract."
	if existed {
		line = "Deleted " + e.ws.Contract().Path()
	}
	return e.contractResult(memory.Contract{}, line)
}
