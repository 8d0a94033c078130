package levels

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/meaning"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

const (
	// DefaultMatches is how many matches a search gives, unless it is told otherwise.
	DefaultMatches = 10
	// matchChars is the size of a match's quote.
	matchChars = 240
	// entryWeight makes up for the neighbours that an entry lacks, and puts it
	// just ahead of the row that it quotes.
	entryWeight = 1.25
	// These take its place for an entry that matches more by meaning than by words.
	// A statement's rows are favoured instead, since they have its context, and the
	// name of a file or a piece of work is close to all that was said of it.
	statementWeight, nameWeight = 0.63, 0.23
	// finalWordReach is how many times better a statement may match than what
	// replaced it, and still go below it. An exact match is better by more.
	finalWordReach = 1000
)

// SearchOptions narrow a search. The zero value finds ten matches of any level.
type SearchOptions struct {
	Limit  int
	Levels []memory.Level
	// Filter applies to an entry through its evidence, any of which may pass.
	Filter store.RowFilter
}

// Match is a row, an entry or a pin that a search found. An entry has the sha of
// its memory, and the place of its best evidence. A pin is of level 2, and has neither.
type Match struct {
	SHA   memory.SHA   `json:"sha"`
	Level memory.Level `json:"level"`
	// ID is what [Project.Why] takes.
	ID   string `json:"id"`
	Text string `json:"text"`
	// Quote is the part of the text that matches best, on one line.
	Quote   string      `json:"quote"`
	Source  string      `json:"source"`
	Line    int         `json:"line"`
	Role    memory.Role `json:"role,omitempty"`
	Time    time.Time   `json:"time,omitzero"`
	Session string      `json:"session,omitempty"`
	Topic   string      `json:"topic,omitempty"`
	Pinned  bool        `json:"pinned,omitempty"`
	// Shared marks a [SharedEntry], whose place is that of its own line.
	Shared bool `json:"shared,omitempty"`

	// ReplacedBy is the id of the entry that has since replaced what the row says.
	ReplacedBy string `json:"replaced_by,omitempty"`
	// Project is for a caller that merges the matches of several.
	Project string `json:"project,omitempty"`
	// Score compares the matches of one query, and means nothing beyond it.
	Score float64 `json:"-"`
}

// Search returns the rows, present entries and pins that match a query, the best
// first. Any text is a valid query. One that asks what was done on a day gives
// that day's events, in order.
func (p *Project) Search(query string, options SearchOptions) ([]Match, error) {
	ctx := context.Background()
	options.Limit = cmp.Or(max(options.Limit, 0), DefaultMatches)
	var entries []heldEntry
	var pins []Pin
	gathered := beside.Go(func() (err error) {
		entries, pins, err = p.searchable()
		return err
	})
	search, err := p.lookUp(ctx, query, options.Filter)
	if err := cmp.Or(err, <-gathered); err != nil {
		return nil, err
	}
	if options.wants(memory.L0) {
		if events, _, err := p.eventsAsked(ctx, query, search); err != nil {
			return nil, err
		} else if len(events) > 0 {
			return p.eventMatches(events[:min(len(events), options.Limit)])
		}
	}

	search.AddCited(citedRows(entries))
	var matches []Match
	matched := beside.Go(func() (err error) {
		matches, err = p.matchEntries(search, entries, pins, options)
		return err
	})
	var hits []store.Hit
	if options.wants(memory.L0) {
		hits, err = search.Rows(2 * options.Limit) // the last word on a thing may be further down
	}
	if err := errors.Join(err, <-matched); err != nil {
		return nil, err
	}
	passages := map[memory.SHA]string{}
	for _, hit := range hits {
		matches = append(matches, Match{SHA: hit.SHA, ID: hit.SHA.Short(), Text: hit.Text, Score: hit.Score}.at(hit.RowInfo))
		passages[hit.SHA] = hit.Passage
	}
	quote := func(m Match) string { return quoteOf(search, m.Text, passages[m.SHA]) }
	putFinalWordsFirst(search, matches, entries, quote)
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	matches = append([]Match{}, matches[:min(options.Limit, len(matches))]...)
	for i, m := range matches {
		matches[i].Quote = quote(m)
	}
	return matches, nil
}

// citedRows returns the evidence of the entries that state something of the project.
func citedRows(entries []heldEntry) []memory.SHA {
	citing := lists.Filter(entries, func(e heldEntry) bool { return !e.onlyNames() && e.Topic != memory.QueryCommands })
	return lists.FlatMap(citing, func(e heldEntry) []memory.SHA { return e.Evidence })
}

// onlyNames reports whether an entry names a file or a piece of work, and says nothing of it.
func (e heldEntry) onlyNames() bool {
	return e.Topic == memory.QueryCodeMap || e.Topic == memory.QueryTimeline
}

// weightOf returns what an entry's score is multiplied by.
func weightOf(search *store.Search, e heldEntry) float64 {
	// No row with a vector can stand in for a pin or a command.
	alone := len(e.Evidence) == 0 || e.Topic == memory.QueryCommands
	switch {
	case alone || search.Closeness(e.Text) == 0 || search.Coverage(e.Text) >= meaning.PlainMatch:
		return entryWeight
	case e.onlyNames():
		return nameWeight
	}
	return statementWeight
}

// quoteOf returns the part of a text that has the query's words or, if none has
// enough of them, the passage that is closest to its meaning.
func quoteOf(search *store.Search, text, passage string) string {
	quote := search.Quote(text, matchChars)
	if passage != "" && search.Coverage(quote) < meaning.PlainMatch {
		return search.Quote(passage, matchChars)
	}
	return quote
}

// putFinalWordsFirst marks each match that says what an entry has replaced, and
// scores that entry, and the row that it quotes, above it.
func putFinalWordsFirst(search *store.Search, matches []Match, entries []heldEntry, quote func(Match) string) {
	for _, e := range entries {
		for _, former := range e.Replaces {
			at := slices.IndexFunc(matches, func(m Match) bool { return m.SHA == former.Row })
			// The row may have matched for something else that it says.
			if at < 0 || slices.Contains(e.Evidence, former.Row) || search.Coverage(former.Text) < search.Coverage(quote(matches[at]))/2 {
				continue
			}
			old := &matches[at]
			old.ReplacedBy = e.id
			for i, m := range matches {
				if (m.ID == e.id || len(e.Evidence) > 0 && m.SHA == e.Evidence[0]) && m.Score*finalWordReach > old.Score {
					matches[i].Score = max(m.Score, old.Score*1.001)
				}
			}
		}
	}
}

func (p *Project) eventMatches(events []event) ([]Match, error) {
	rows, err := p.Store.ReadRows(rowsOf(events))
	matches := make([]Match, len(rows))
	for i, row := range rows {
		// Their equal scores are above any other project's mere matches.
		matches[i] = Match{SHA: row.SHA, ID: row.SHA.Short(), Text: row.Text, Quote: events[i].Text, Score: math.MaxFloat64}.at(events[i].row)
	}
	return matches, err
}

func (o SearchOptions) wants(level memory.Level) bool {
	return len(o.Levels) == 0 || slices.Contains(o.Levels, level)
}

func (m Match) at(row store.RowInfo) Match {
	m.Source, m.Line, m.Role, m.Time, m.Session = row.Source, row.Line, row.Role, row.Time, row.Session
	return m
}

// searchable returns the entries that stand, and after them the pins as entries.
func (p *Project) searchable() ([]heldEntry, []Pin, error) {
	entries, err := p.currentOrShared()
	if err != nil {
		return nil, nil, err
	}
	pins, err := p.Pins()
	for _, pin := range pins {
		entries = append(entries, heldEntry{Entry: memory.Entry{Text: pin.Text}, id: pin.ID, level: memory.L2})
	}
	return entries, pins, err
}

// matchEntries finds the best entries, each once, at the highest level wanted.
func (p *Project) matchEntries(search *store.Search, entries []heldEntry, pins []Pin, options SearchOptions) ([]Match, error) {
	entries = distinctEntries(slices.DeleteFunc(slices.Clone(entries), func(e heldEntry) bool { return !options.wants(e.level) }))

	scores := make(map[string]float64, len(entries))
	for _, e := range entries {
		scores[e.id] = weightOf(search, e) * search.Score(e.Text)
	}
	slices.SortStableFunc(entries, func(a, b heldEntry) int { return cmp.Compare(scores[b.id], scores[a.id]) })

	var matches []Match
	for _, e := range entries {
		if scores[e.id] == 0 || len(matches) == options.Limit {
			break
		}
		match := Match{SHA: e.node, Level: e.level, ID: e.id, Text: e.Text, Topic: e.Topic,
			Pinned: pinIndex(pins, e.id) >= 0, Score: scores[e.id]}
		if e.shared != nil {
			match.Shared, match.Source, match.Line = true, e.shared.Source, e.shared.Line
		}
		rows, err := p.evidenceRows(e.Entry)
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(rows, search.Allows); at >= 0 {
			matches = append(matches, match.at(rows[at]))
		} else if search.Allows(store.RowInfo{}) { // a pin, and no filter
			matches = append(matches, match)
		}
	}
	return matches, nil
}
