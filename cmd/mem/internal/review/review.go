// Package review is the dialogue in which a person goes through a memory's entries.
package review

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

const (
	usualPrompt  = "[k]eep, re[w]ord, [p]in, [r]etract, [s]kip or [q]uit? "
	globalPrompt = "[g]lobal pin, " + usualPrompt
	errorPrompt  = "[w]rite a pin about it, [d]ismiss, [s]kip or [q]uit? "
)

// Walk is one review.
type Walk struct {
	// In has the answers, one a line. Its end is the same as quitting.
	In io.Reader
	// Echo prints each answer, as a terminal would.
	Echo  bool
	Print func(string) error
	// Workspace is opened for the length of each step, so that the store is not held while a person thinks.
	Workspace *app.Workspace
}

// dialogue is a walk under way.
type dialogue struct {
	Walk
	lines *bufio.Scanner
}

// Run asks about each entry in turn, and saves each answer before the next question.
func (w Walk) Run(ctx context.Context, entries []Entry) error {
	if len(entries) == 0 {
		return w.Print("Nothing is left to review.\n")
	}
	d := dialogue{w, bufio.NewScanner(w.In)}
	done := 0
	for i, entry := range entries {
		settled, err := d.review(ctx, entry, fmt.Sprintf("%d of %d", i+1, len(entries)))
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if settled {
			done++
		}
	}
	return w.Print(fmt.Sprintf("\nReviewed %s; %d left.\n", text.Count(done, "entry"), len(entries)-done))
}

// review shows an entry and acts on the answer. The error is io.EOF if the person quits.
func (d dialogue) review(ctx context.Context, entry Entry, place string) (settled bool, err error) {
	if entry.Error != nil {
		return d.reviewError(ctx, entry, place)
	}
	why, err := app.Get(ctx, d.Workspace, store.Existing, func(p *levels.Project) (levels.Explanation, error) { return p.Why(entry.ID) })
	if err != nil || why.Standing != levels.IsCurrent { // an earlier answer has settled this one too
		return err == nil, err
	}
	why.Sessions = entry.Sessions
	if entry.Tentative {
		place += ", less sure"
	}
	prompt, offer := usualPrompt, ""
	if entry.Global != nil {
		prompt, offer = globalPrompt, entry.Global.String()+" A global pin holds in every project.\n"
	}
	question := "\n" + render.Review(why, place) + "\n" + entry.Instruction.describe() + offer + prompt
	pin := func(p *levels.Project) error {
		_, err := p.Pin(ctx, entry.Text)
		return err
	}
	for {
		answer, err := d.ask(ctx, question)
		if err != nil {
			return false, err
		}
		switch verb, wording, _ := strings.Cut(answer, " "); strings.ToLower(verb) {
		case "k", "keep":
			return true, d.save(ctx, "Kept.", func(p *levels.Project) error { return p.Keep(ctx, entry.ID) })
		case "p", "pin":
			return true, d.save(ctx, "Pinned.", pin)
		case "g", "global":
			if err := d.Workspace.Global().Do(ctx, store.Create, pin); err != nil {
				return false, err
			}
			return true, d.Print("Pinned for every project.\n")
		case "r", "retract":
			return true, d.save(ctx, "Retracted.", func(p *levels.Project) error {
				_, err := p.Retract(ctx, entry.ID)
				return err
			})
		case "w", "reword":
			if settled, err := d.reword(ctx, entry, wording); settled || err != nil {
				return settled, err
			}
			question = prompt
		case "s", "skip", "":
			return false, nil
		case "q", "quit":
			return false, io.EOF
		default:
			question = fmt.Sprintf("%q is not one of the answers.\n%s", answer, prompt)
		}
	}
}

// reviewError is review for an error, which is no entry, and so cannot be pinned or retracted as it is.
func (d dialogue) reviewError(ctx context.Context, entry Entry, place string) (settled bool, err error) {
	dismiss := func(p *levels.Project) error { return p.Keep(ctx, entry.ID) }
	for question := "\n" + entry.describeError(place) + "\n" + entry.Instruction.describe() + errorPrompt; ; {
		answer, err := d.ask(ctx, question)
		if err != nil {
			return false, err
		}
		switch verb, wording, _ := strings.Cut(answer, " "); strings.ToLower(verb) {
		case "d", "dismiss", "k", "keep", "r", "retract":
			return true, d.save(ctx, "Dismissed.", dismiss)
		case "w", "write", "reword":
			if wording == "" {
				if wording, err = d.ask(ctx, "Your wording: "); wording == "" {
					return false, err
				}
			}
			return true, d.save(ctx, "Pinned.", func(p *levels.Project) error {
				if _, err := p.Pin(ctx, wording); err != nil {
					return err
				}
				return dismiss(p)
			})
		case "s", "skip", "":
			return false, nil
		case "q", "quit":
			return false, io.EOF
		default:
			question = fmt.Sprintf("%q is not one of the answers.\n%s", answer, errorPrompt)
		}
	}
}

// reword asks for the wording if it was not given. An empty one changes nothing.
func (d dialogue) reword(ctx context.Context, entry Entry, wording string) (settled bool, err error) {
	if wording == "" {
		if wording, err = d.ask(ctx, "Your wording: "); wording == "" {
			return false, err
		}
	}
	return true, d.save(ctx, "Your wording is pinned in its place.", func(p *levels.Project) error {
		_, err := p.Reword(ctx, entry.ID, wording)
		return err
	})
}

func (d dialogue) save(ctx context.Context, done string, change func(*levels.Project) error) error {
	if err := d.Workspace.Do(ctx, store.Existing, change); err != nil {
		return err
	}
	return d.Print(done + "\n")
}

func (d dialogue) ask(ctx context.Context, question string) (string, error) {
	if err := d.Print(question); err != nil {
		return "", err
	}
	// An interrupt need not wait for a line.
	var more bool
	if beside.Until(ctx, func() error {
		more = d.lines.Scan()
		return nil
	}) != nil || !more {
		return "", io.EOF
	}
	line := d.lines.Text()
	if d.Echo {
		return strings.TrimSpace(line), d.Print(line + "\n")
	}
	return strings.TrimSpace(line), nil
}
