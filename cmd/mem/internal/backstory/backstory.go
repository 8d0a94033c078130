// Package backstory says why a file or a commit is as it is: what was asked for in
// the turns that made it, and what was decided and learnt in them. It uses no model.
package backstory

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// Story is what lies behind a file or a commit.
type Story struct {
	// Kind is "file" or "commit".
	Kind string `json:"kind"`
	// Subject is the file's path, or the commit's hash and subject line.
	Subject  string `json:"subject"`
	Edits    int    `json:"edits"`
	Sessions int    `json:"sessions"`
	// Requests are in order of time. Of many, Omitted are left out after the first few.
	Requests []Request `json:"requests"`
	Omitted  int       `json:"omitted"`
	// Entries are those of today's memories that name the file, or rest on the commit's turns.
	Entries []levels.EntryView `json:"entries"`
}

// Request is a turn in which the agent made some of the edits.
type Request struct {
	// Quote is what the user asked, or the plan that they approved. Its text is empty if neither is stored.
	Quote
	Session string    `json:"session"`
	Time    time.Time `json:"time,omitzero"`
	// Files are those of the story that were edited.
	Files     []string `json:"files"`
	Decisions []Quote  `json:"decisions"`
	Pitfalls  []Quote  `json:"pitfalls"`
}

// Quote is a part of a row.
type Quote struct {
	// Row is an id for `mem why`.
	Row  string `json:"row"`
	Text string `json:"text"`
}

// Why explains what ref names: an entry, a pin or a row, or else a file or a
// commit. It returns a [levels.Explanation] or a [Story], for JSON, and the same as text.
func Why(ws *app.Workspace, p *levels.Project, ref string) (result any, human string, err error) {
	explanation, err := p.Why(ref)
	if !errors.Is(err, store.ErrNotFound) || strings.TrimSpace(ref) == "" {
		return explanation, render.Explanation(explanation), err
	}
	checkout, err := ws.Checkout()
	if err != nil {
		return nil, "", err
	}
	h := history{p, checkout}
	story, err := h.ofFile(ws.Dir(), ref)
	if errors.Is(err, store.ErrNotFound) {
		story, err = h.ofCommit(ref)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%q: %w as an entry, a row, an edited file or a commit; `mem show` and `mem search` print the ids", ref, err)
	}
	return story, story.String(), err
}

// String returns the story as text.
func (s Story) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n", text.Line(s.Subject))
	if len(s.Requests) == 0 {
		fmt.Fprintf(&b, "No stored session edited this %s. It was made by hand or by a shell command, or `mem update` has not read that session.\n", s.Kind)
	} else {
		fmt.Fprintf(&b, "(%s in %s)\n", text.Count(s.Edits, "edit"), text.Count(s.Sessions, "session"))
	}
	for i, request := range s.Requests {
		if i == firstTurns && s.Omitted > 0 {
			fmt.Fprintf(&b, "\n… %s\n", text.Count(s.Omitted, "more request"))
		}
		b.WriteString("\n")
		if !request.Time.IsZero() {
			b.WriteString(request.Time.Format(time.DateOnly) + "  ")
		}
		fmt.Fprintf(&b, "session %s\n", text.Line(request.Session))
		say := func(label string, quotes ...Quote) {
			for _, quote := range quotes {
				if quote.Text != "" {
					fmt.Fprintf(&b, "  %-8s %s (%s)\n", label, quote.Text, quote.Row)
				}
			}
		}
		say("Asked:", request.Quote)
		say("Decided:", request.Decisions...)
		say("Pitfall:", request.Pitfalls...)
		if s.Kind == "commit" && len(request.Files) > 0 {
			fmt.Fprintf(&b, "  Edited:  %s\n", text.Shorten(text.Line(strings.Join(request.Files, ", ")), quoteChars))
		}
	}
	if len(s.Entries) > 0 {
		b.WriteString("\nIn the memory today:\n" + render.Entries(s.Entries))
	}
	return b.String()
}
