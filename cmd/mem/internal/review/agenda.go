package review

import (
	"context"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/recall"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// few is how many repeated rules, and how many errors, a review starts with.
const few = 5

// Entry is an entry to review, or an error in the form of one.
type Entry struct {
	levels.EntryView
	// Global is set on a rule that is offered as a global pin.
	Global *Reach `json:"global,omitempty"`
	// Error is set on an error that keeps coming back, which no memory holds.
	Error *Failure `json:"error,omitempty"`
	// Instruction is the line of an instruction file that bears on a repeated rule or an error.
	Instruction *Instruction `json:"instruction,omitempty"`
}

// Failure is what is known of an error that keeps coming back.
type Failure struct {
	Times int `json:"times"`
	// Command met it last.
	Command string `json:"command"`
	// Remedy has the commands that once got a session past it.
	Remedy []string `json:"remedy,omitempty"`
}

// Agenda returns what there is to review: the rules that the user had to repeat,
// the errors that keep coming back, and then the rest. With a query id it has only that query's entries.
func Agenda(ctx context.Context, ws *app.Workspace, queryID string) ([]Entry, error) {
	checkout, err := ws.Checkout()
	if err != nil {
		return nil, err
	}
	lines := readInstructions(checkout.Root)
	var failures []Entry
	entries, err := app.Get(ctx, ws, store.Existing, func(p *levels.Project) (_ []Entry, err error) {
		if queryID == "" {
			if failures, err = recurringErrors(p, lines); err != nil {
				return nil, err
			}
		}
		return unreviewed(ctx, ws, p, queryID)
	})
	if err != nil {
		return nil, err
	}
	first := []Entry{}
	var rest, commands []Entry
	for _, entry := range entries {
		if entry.isRepeated() {
			entry.Instruction = lines.onRule(entry.Text)
		}
		switch {
		case entry.isRepeated() && len(first) < few:
			first = append(first, entry)
		case entry.Topic == memory.QueryCommands: // They are run in every session, and are seldom wrong.
			commands = append(commands, entry)
		default:
			rest = append(rest, entry)
		}
	}
	return append(first, slices.Concat(failures, rest, commands)...), nil
}

// isRepeated reports whether the entry is a rule that the user gave in several sessions.
func (e Entry) isRepeated() bool {
	return e.Topic == memory.QueryRules && e.Sessions > 1 && !e.Tentative &&
		slices.ContainsFunc(e.Evidence, func(row levels.Evidence) bool { return row.Role == memory.RoleUser })
}

// recurringErrors returns the commonest errors that the user has not dismissed.
func recurringErrors(p *levels.Project, lines instructions) (entries []Entry, _ error) {
	all, err := recall.RecurringErrors(p.Store)
	if err != nil {
		return nil, err
	}
	settled, err := p.Settled()
	for _, r := range all {
		id := memory.Entry{Text: r.Signature}.ID()
		if settled[id] || len(entries) == few {
			continue
		}
		view := levels.EntryView{ID: id, Text: r.Cause, Date: r.Results[0].Time, Topic: memory.QueryPitfalls, Sessions: r.Sessions}
		for _, row := range r.Results[:min(len(r.Results), few)] {
			view.Evidence = append(view.Evidence, levels.Evidence{
				SHA: row.SHA, Source: row.Source, Line: row.Line, Role: row.Role, Time: row.Time, Session: row.Session, Branch: row.Branch,
			})
		}
		failure := Failure{Times: len(r.Results), Command: r.Culprits[0].String(), Remedy: r.Remedy}
		entries = append(entries, Entry{EntryView: view, Error: &failure, Instruction: lines.onError(r)})
	}
	return entries, err
}

// describeError returns an error as a review shows it.
func (e Entry) describeError(place string) string {
	const width, steps = 200, 3
	brief := func(s string) string { return text.Shorten(text.Line(s), width) }
	out := fmt.Sprintf("[%s] An error that keeps coming back: %d times in %d sessions\n\n  %s\n\n  Last met by: %s (`mem why %s`)\n",
		place, e.Error.Times, e.Sessions, brief(e.Text), brief(e.Error.Command), e.Evidence[0].SHA.Short())
	for _, step := range e.Error.Remedy[max(0, len(e.Error.Remedy)-steps):] {
		out += "  Got past with: " + brief(step) + "\n"
	}
	return out
}
