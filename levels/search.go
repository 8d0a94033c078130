package levels

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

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

	score float64
}

// Search returns the rows, present entries and pins that match a query, the best
// first. Any text is a valid query.
func (p *Project) Search(query string, options SearchOptions) ([]Match, error) {
	search, err := p.Store.Search(query, options.Filter)
	if err != nil {
		return nil, err
	}
	options.Limit = cmp.Or(max(options.Limit, 0), DefaultMatches)
	var entries []Match
	var hits []store.Hit
	var both errgroup.Group
	if options.wants(memory.L1) || options.wants(memory.L2) {
		both.Go(func() (err error) {
			entries, err = p.matchEntries(search, options)
			return err
		})
	}
	if options.wants(memory.L0) {
		hits, err = search.Rows(options.Limit)
	}
	if err := errors.Join(err, both.Wait()); err != nil {
		return nil, err
	}

	matches := append([]Match{}, entries...)
	for _, hit := range hits {
		matches = append(matches, Match{SHA: hit.SHA, ID: hit.SHA.Short(), Text: hit.Text, score: hit.Score}.at(hit.RowInfo))
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.score, a.score) })
	matches = matches[:min(options.Limit, len(matches))]
	for i := range matches {
		matches[i].Quote = search.Quote(matches[i].Text, matchChars)
	}
	return matches, nil
}

func (o SearchOptions) wants(level memory.Level) bool {
	return len(o.Levels) == 0 || slices.Contains(o.Levels, level)
}

func (m Match) at(row store.RowInfo) Match {
	m.Source, m.Line, m.Role, m.Time, m.Session = row.Source, row.Line, row.Role, row.Time, row.Session
	return m
}

// matchEntries finds the best entries, each once, at the highest level wanted.
func (p *Project) matchEntries(search *store.Search, options SearchOptions) ([]Match, error) {
	entries, err := p.standingOrShared()
	if err != nil {
		return nil, err
	}
	pins, err := p.Pins()
	if err != nil {
		return nil, err
	}
	for _, pin := range pins {
		entries = append(entries, held{Entry: memory.Entry{Text: pin.Text}, id: pin.ID, level: memory.L2})
	}
	entries = distinctEntries(slices.DeleteFunc(entries, func(e held) bool { return !options.wants(e.level) }))

	scores := make(map[string]float64, len(entries))
	for _, e := range entries {
		scores[e.id] = entryWeight * search.Score(e.Text)
	}
	slices.SortStableFunc(entries, func(a, b held) int { return cmp.Compare(scores[b.id], scores[a.id]) })

	var matches []Match
	for _, e := range entries {
		if scores[e.id] == 0 || len(matches) == options.Limit {
			break
		}
		match := Match{SHA: e.node, Level: e.level, ID: e.id, Text: e.Text, Topic: e.Topic,
			Pinned: pinIndex(pins, e.id) >= 0, score: scores[e.id]}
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
