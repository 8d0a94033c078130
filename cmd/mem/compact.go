package main

import (
	"encoding/json"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
)

func compactCommand() *cli.Command {
	return &cli.Command{
		Name: "compact", ArgsUsage: "FILE",
		Usage: "print a session with a summary in place of its middle turns",
		Description: `The file is not changed. Each call summarises only what no earlier one did.
The file - is standard input.

Examples:
  mem compact session.jsonl
  mem compact --keep "The ticket is PAY-212." session.jsonl
  mem compact --if-due --window 128000 --format openai messages.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "markdown", Usage: "print as `FORMAT`: markdown, openai or anthropic"},
			&cli.IntFlag{Name: "summary-chars", Usage: "give the summary at most `N` characters", DefaultText: "6000"},
			&cli.IntFlag{Name: "keep-first", Usage: "keep the first `N` turns whole", DefaultText: "2"},
			&cli.IntFlag{Name: "keep-recent", Usage: "keep the last `N` turns whole", DefaultText: "10"},
			&cli.StringSliceFlag{Name: "keep", KeepSpace: true, Usage: "carry `TEXT` word for word in this session's summaries"},
			&cli.BoolFlag{Name: "if-due", Usage: "compact only if the context has passed compact.at of --window"},
			&cli.IntFlag{Name: "window", Usage: "the agent's context holds `N` tokens", DefaultText: "none"},
		},
		Action: action(1, 1, runCompact),
	}
}

// compactJSON is what compact prints with --json.
type compactJSON struct {
	Compacted bool              `json:"compacted"`
	Summary   string            `json:"summary"`
	Contract  string            `json:"contract,omitempty"`
	Merged    bool              `json:"merged"`
	Epochs    int               `json:"epochs"`
	Block     *memory.Block     `json:"block"`
	Messages  []json.RawMessage `json:"messages"`
}

func runCompact(e *env) error {
	opts, err := e.compactOptions()
	if err != nil {
		return err
	}
	path := orStdin(e.cli.Args().First())
	session, err := e.readSession(path)
	if err != nil {
		return err
	}
	if opts.Model, err = e.ws.ModelFor(path, session); err != nil {
		return &compact.SummaryError{Err: err}
	}
	result, err := e.ws.Compact(e.cli.Context, session, opts)
	if err != nil {
		return err
	}
	e.reportCompaction(result, opts)

	switch {
	case e.cli.Bool("json"):
		return e.printJSON(compactJSON{
			Compacted: result.Outcome == compact.Compacted, Summary: result.Summary, Contract: result.Contract,
			Merged: result.State.Merged(), Epochs: result.State.Epochs, Block: result.State.Block, Messages: result.Messages,
		})
	case opts.Form == compact.OpenAI:
		return e.printJSON(result.Messages)
	case opts.Form == compact.Anthropic:
		return e.printJSON(struct {
			System   json.RawMessage   `json:"system,omitempty"`
			Messages []json.RawMessage `json:"messages"`
		}{result.System, result.Messages})
	}
	// It is safe already, and a contract in it keeps its line endings.
	_, err = io.WriteString(os.Stdout, result.Markdown())
	return err
}

func (e *env) readSession(path string) (compact.Session, error) {
	session, notes, err := levels.ReadSession(e.cli.Context, path)
	for _, note := range notes {
		e.warnf("%s", note)
	}
	return session, err
}

// compactOptions lays the flags over the settings.
func (e *env) compactOptions() (compact.Options, error) {
	opts := e.ws.Config.Compact.Options()
	opts.Keep = e.cli.StringSlice("keep")
	for _, flag := range []struct {
		name  string
		value *int
		least int
	}{{"summary-chars", &opts.SummaryChars, 1}, {"keep-first", &opts.KeepFirst, 0}, {"keep-recent", &opts.KeepRecent, 0}, {"window", &opts.Window, 1}} {
		if !e.cli.IsSet(flag.name) {
			continue
		}
		if *flag.value = e.cli.Int(flag.name); *flag.value < flag.least {
			return opts, usagef("--%s must be at least %d", flag.name, flag.least)
		}
	}
	if e.cli.Bool("if-due") != (opts.Window > 0) {
		return opts, usagef("--if-due and --window N go together")
	}

	forms := map[string]compact.Form{"markdown": compact.AsGiven, "openai": compact.OpenAI, "anthropic": compact.Anthropic}
	var known bool
	if opts.Form, known = forms[e.cli.String("format")]; !known {
		return opts, usagef("--format is %q, but must be markdown, openai or anthropic", e.cli.String("format"))
	}
	if e.cli.Bool("json") {
		opts.Form = compact.OpenAI
	}

	var err error
	if opts.Prompt, err = e.ws.Config.CompactPrompt(); err != nil {
		return opts, &compact.SummaryError{Err: err}
	}
	return opts, nil
}

func (e *env) reportCompaction(result compact.Result, opts compact.Options) {
	block := result.State.Block
	switch {
	case result.Outcome == compact.Compacted:
		e.notef("Compacted %s in %s; %s kept whole.", text.Count(block.KeepCompacted.End-block.KeepCompacted.Start, "turn"),
			text.Count(result.State.Epochs, "epoch"), text.Count(block.KeepFirst.End+block.Turns()-block.KeepCompacted.End, "turn"))
	case result.Outcome == compact.NotDue:
		e.notef("Nothing to compact: not due, at about %d of %d tokens.", result.Tokens, opts.Window)
	case block != nil:
		e.notef("Nothing to compact: no new turn lies between the last summary and the %s kept.", text.Count(opts.KeepRecent, "recent turn"))
	default:
		e.notef("Nothing to compact: no turn lies between the first %d and the last %d.", opts.KeepFirst, opts.KeepRecent)
	}
	if len(opts.Keep) > 0 && (block == nil || result.Outcome == compact.NotDue) {
		e.warnf("the --keep text was not saved; give it again when the session is compacted")
	}
	for _, warning := range result.Warnings {
		e.warnf("%v", warning)
	}
}
