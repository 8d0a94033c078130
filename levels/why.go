package levels

import (
	"errors"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// quoteChars is the size of the quote from a row that bears an entry out.
const quoteChars = 500

// Standing says where the subject of an [Explanation] is today.
type Standing string

// The standings.
const (
	IsCurrent   Standing = "current"   // in the project's memory or a query's
	IsPinned    Standing = "pinned"    // a pin, which has evidence only if it was an entry too
	IsRetracted Standing = "retracted" // taken out by the user
	IsFormer    Standing = "former"    // it has left the memory
	IsAnswer    Standing = "answer"    // in the answer to a question
	IsShared    Standing = "shared"    // in someone else's memory, where its evidence is
	IsRow       Standing = "row"       // no entry, but a row, which is its own evidence
)

// Explanation is an entry with the words that it came from.
type Explanation struct {
	ID       string    `json:"id"`
	Text     string    `json:"text"`
	Standing Standing  `json:"standing"`
	Date     time.Time `json:"date,omitzero"`
	Topic    string    `json:"topic,omitempty"`
	Sessions int       `json:"sessions,omitempty"`
	Evidence []Passage `json:"evidence"`
	// Replaces lists what the entry superseded, the latest first.
	Replaces []Superseded `json:"replaces"`
}

// RowView is a row as it is shown.
type RowView struct {
	Evidence
	Text string `json:"text"`
	Tool string `json:"tool,omitempty"`
}

// Passage is a row with the rows around it.
type Passage struct {
	RowView
	// Quote is the part of the row that is most like the entry, on one line.
	Quote  string    `json:"quote"`
	Before []RowView `json:"before"`
	After  []RowView `json:"after"`
}

// Superseded is a statement that an entry replaced.
type Superseded struct {
	Text     string     `json:"text"`
	Date     time.Time  `json:"date,omitzero"`
	Evidence []Evidence `json:"evidence"`
}

// Why explains an entry, present or past, a pin or a row. It is named by the
// start of its id or sha, or an entry by its text. Only the store is read, so the
// transcripts need not exist.
func (p *Project) Why(ref string) (Explanation, error) {
	current, err := p.currentOrShared()
	if err != nil {
		return Explanation{}, err
	}
	entry, state, err := p.subject(ref, current)
	if err != nil {
		return Explanation{}, err
	}
	why := Explanation{ID: entry.id, Text: entry.Text, Standing: state, Date: entry.Date, Topic: entry.Topic, Sessions: entry.Sessions}
	if why.Evidence, err = p.passages(entry.Entry); err != nil {
		return why, err
	}
	why.Replaces, err = p.superseded(withSources(entry, current))
	return why, err
}

// subject finds what ref names. The past is searched last, because that is slow.
func (p *Project) subject(ref string, current []heldEntry) (heldEntry, Standing, error) {
	pins, err := p.Pins()
	if err != nil {
		return heldEntry{}, "", err
	}
	entry, err := pickEntry(ref, current)
	state := IsCurrent
	if entry.shared != nil {
		state = IsShared
	}
	if errors.Is(err, store.ErrNotFound) {
		entry, err = p.rowEntry(ref)
		state = IsRow
	}
	if errors.Is(err, store.ErrNotFound) {
		entry, state, err = p.formerEntry(ref)
	}
	for _, pin := range pins {
		if errors.Is(err, store.ErrNotFound) && names(ref, pin.ID) {
			entry, err = heldEntry{Entry: memory.Entry{Text: pin.Text, Date: pin.Time}, id: pin.ID}, nil
		}
		if entry.id == pin.ID {
			state = IsPinned
		}
	}
	return entry, state, err
}

func (p *Project) formerEntry(ref string) (heldEntry, Standing, error) {
	entry, err := p.pastEntry(ref)
	if err != nil {
		return entry, "", err
	}
	retracted, err := p.retracted(entry.Entry)
	switch {
	case retracted:
		return entry, IsRetracted, err
	case entry.Topic == log.Ask:
		return entry, IsAnswer, err
	}
	return entry, IsFormer, err
}

// rowEntry returns the row whose sha ref starts, as an entry that cites it.
func (p *Project) rowEntry(ref string) (heldEntry, error) {
	if len(idIn(ref)) < minRef {
		return heldEntry{}, store.ErrNotFound
	}
	infos, err := p.Store.RowsByPrefix(idIn(ref))
	switch {
	case err != nil:
		return heldEntry{}, err
	case len(infos) == 0:
		return heldEntry{}, store.ErrNotFound
	case len(infos) > 1:
		return heldEntry{}, ambiguous(ref, string(infos[0].SHA), string(infos[1].SHA))
	}
	rows, err := p.Store.ReadRows(infos)
	if err != nil {
		return heldEntry{}, err
	}
	row := rows[0]
	return heldEntry{Entry: memory.Entry{Text: row.Text, Date: row.Time, Evidence: []memory.SHA{row.SHA}}, id: row.SHA.Short()}, nil
}

// passages returns an entry's evidence in context, in the entry's order.
func (p *Project) passages(entry memory.Entry) ([]Passage, error) {
	infos, err := p.evidenceRows(entry)
	if err != nil {
		return nil, err
	}
	search, err := p.Store.Search(entry.Text, store.RowFilter{})
	if err != nil {
		return nil, err
	}
	return lists.Try(infos, func(info store.RowInfo) (Passage, error) {
		before, after, err := p.neighbours(info)
		if err != nil {
			return Passage{}, err
		}
		rows, err := p.rowViews(slices.Concat(before, []store.RowInfo{info}, after))
		if err != nil {
			return Passage{}, err
		}
		at := len(before)
		return Passage{rows[at], search.Quote(rows[at].Text, quoteChars), rows[:at], rows[at+1:]}, nil
	})
}

func (p *Project) rowViews(infos []store.RowInfo) ([]RowView, error) {
	rows, err := p.Store.ReadRows(infos)
	views := make([]RowView, len(rows))
	for i, row := range rows {
		views[i] = RowView{evidenceOf(infos[i]), row.Text, row.Tool}
	}
	return views, err
}

// superseded returns what any of the entries replaced.
func (p *Project) superseded(entries []heldEntry) ([]Superseded, error) {
	formers := lists.FlatMap(entries, func(e heldEntry) []memory.Former { return e.Replaces })
	formers = lists.Distinct(formers, func(former memory.Former) string { return former.Text })
	views, err := p.entryViews(lists.Map(formers, func(former memory.Former) memory.Entry {
		return memory.Entry{Text: former.Text, Date: former.Date, Evidence: []memory.SHA{former.Row}}
	}), "")
	return lists.Map(views, func(view EntryView) Superseded { return Superseded{view.Text, view.Date, view.Evidence} }), err
}
