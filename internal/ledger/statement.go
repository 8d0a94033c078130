package ledger

import (
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/steady"
	"github.com/mem-engine/mem/memory"
)

// Statement is a sentence that may last.
type Statement struct {
	// mask has a bit for each of the terms, so that most pairs are told apart at a glance.
	mask  uint64
	terms prose.Terms
	Time  time.Time

	// Text is the sentence as it would be quoted, and Unfit says that it cannot be
	// shown: it makes no sense alone, or is only a guess, an option or a word for the moment.
	Text  string
	Unfit bool
	// Row has it, as the passage with this Index.
	Row   memory.SHA
	Index int
	// Context is another row that it rests on, such as the offer that a "yes" accepts.
	Context memory.SHA
	Session SessionID
	Voice   prose.Voice
	// Class is the likeliest of the classes that its speaker can state.
	Class prose.Class
	// Sure marks what needs no judging: a user's standing order, or a note.
	Sure bool
	// Foreign marks a user's words in a language that the scorer hardly knows.
	Foreign bool
	// Weight is the worth of a statement that is judged by whoever put it in.
	Weight float32
	// Scope is the folder that a rule is limited to.
	Scope string
	// Replaces lists what it overruled, the latest first.
	Replaces []memory.Former

	// N is its message's place in the ledger. Turn and Edits are its session's counts at the time.
	N           int
	Turn, Edits int
	// Setting is a hash of it and its neighbours, if it stands in a long message of the user's.
	Setting uint32
	Signs   Signs

	// news says whether it may tell of a change, and names are its identifiers.
	news    bool
	names   []string
	meaning *prose.Meaning
	parsed  *prose.Sentence
}

// NewStatement returns the statement that quotes a row.
func NewStatement(quote string, row *memory.Row) *Statement {
	return newStatement(prose.NewQuotation(prose.Parse(quote), prose.VoiceOf(row)), row)
}

func newStatement(quote *prose.Quotation, row *memory.Row) *Statement {
	// The clones let go of the buffer that the row was read into.
	s := &Statement{
		Text: strings.Clone(quote.Text), Row: memory.SHA(strings.Clone(string(row.SHA))),
		Time: row.Time, Session: SessionOf(row), Voice: prose.VoiceOf(row),
		terms: quote.About, mask: maskOf(quote.About), news: quote.MayBeNews(), names: quote.Identifiers(), meaning: quote.Means,
	}
	for i, name := range s.names {
		s.names[i] = strings.Clone(name)
	}
	return s
}

func maskOf(terms prose.Terms) (mask uint64) {
	for _, term := range terms {
		mask |= 1 << (term % 64)
	}
	return mask
}

// Meaning returns what the statement is compared by.
func (s *Statement) Meaning() *prose.Meaning { return s.meaning }

// Parsed returns the statement's words. Few statements are asked for them, so they are not kept from the row.
func (s *Statement) Parsed() prose.Sentence {
	if s.parsed == nil {
		s.parsed = new(prose.Parse(s.Text))
	}
	return *s.parsed
}

// isEditedBy reports whether an edit touches a file or an identifier that the statement names.
func (s *Statement) isEditedBy(edit *memory.Row) bool {
	return slices.ContainsFunc(s.names, func(name string) bool {
		return strings.Contains(edit.Text, name) || slices.ContainsFunc(edit.Paths, func(path string) bool { return strings.HasSuffix(path, name) })
	})
}

// Mended reports whether the statement names the cause of a fault, with no way round it, in a
// turn that edits the code or before one. The fault is then most likely gone.
func (s *Statement) Mended() bool {
	return s.Meaning().Diagnoses && s.Signs[signJoined] == 0 && (s.Signs[signEdits] > 0 || s.Signs[signEditsLater] > 0) &&
		!s.Parsed().GivesWayRound()
}

// NamesOneCase reports whether it is about a thing that only its conversation knows.
func (s *Statement) NamesOneCase() bool { return s.Signs[signMoment] == oneCase }

// Answers reports whether it is a reply to a question that the agent asked with a tool.
func (s *Statement) Answers() bool { return s.Signs[signAnswer] > 0 }

// Instructs reports whether a person tells the agent to do something by it.
func (s *Statement) Instructs() bool { return s.Signs[signInstructs] > 0 }

// IsChoreOrRelease reports whether a person only moves a session along by it, or has its work shipped.
func (s *Statement) IsChoreOrRelease() bool { return s.Signs[signChore] > 0 }

// Binds reports whether a person meant it firmly: by a word such as "must", by breaking in, or by having it written down.
func (s *Statement) Binds() bool {
	return s.Signs[signInsists] > 0 || s.Signs[signBreaksIn] > 0 || s.Signs[signNoted] > 0
}

// IsForNow reports whether it is a request that is tied to when it was made, with no word that binds.
func (s *Statement) IsForNow() bool {
	return s.Instructs() && s.Signs[signMoment] > 0 && s.Signs[signInsists] == 0
}

// Overlaps reports whether the shorter of two statements has most of its terms in the other.
func (s *Statement) Overlaps(other *Statement) bool {
	shared := s.terms.Shared(other.terms)
	return s.Scope == other.Scope && shared >= prose.FewestTerms && 5*shared >= 3*min(len(s.terms), len(other.terms))
}

// Wanted is the chance that the scorer gave it, on its words alone, of being wanted in every session.
func (s *Statement) Wanted() float32 { return steady.Logistic(oddsOf(s.Signs[signWanted])) }

// Typed reports whether the statement is in a person's own words.
func (s *Statement) Typed() bool { return s.Voice == prose.User && s.Signs[signPasted] == 0 }
