package extractive

import (
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// noteKind says which query a note belongs to: each note is shown once.
func noteKind(note prose.Sentence) string {
	switch {
	case note.Has(prose.Deferral | prose.Undone):
		return memory.QueryOpenWork
	case note.Has(prose.Cause|prose.Trouble|prose.Quirk|prose.Remedy) && !note.Has(prose.Choice):
		return memory.QueryPitfalls
	}
	return memory.QueryDecisions
}

// noteWeight puts what an agent asked to have remembered above most of what is merely found.
const noteWeight = 6

// noteClaim returns the claim for a note that belongs to the query, or nil.
func noteClaim(row *memory.Row, query string) *claim {
	note := prose.Parse(shorten(row.Text, 2*prose.LongestQuote))
	if len(note.Words) == 0 || noteKind(note) != query {
		return nil
	}
	c := verbatimClaim(note.Text, noteWeight, row)
	c.Firm = true
	return c
}
