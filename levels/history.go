package levels

import (
	"slices"
	"time"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Change says what happened to an entry.
type Change string

// The changes in a memory's history.
const (
	Entered   Change = "entered"
	Left      Change = "left"
	Outdated  Change = "outdated" // it was read after what had replaced it, and so never entered
	Pinned    Change = "pinned"
	Unpinned  Change = "unpinned"
	Retracted Change = "retracted"
)

// Event is one change to a memory.
type Event struct {
	// Time is when the memory changed, and Date is that of the entry's latest evidence.
	Time   time.Time `json:"time"`
	Change Change    `json:"change"`
	ID     string    `json:"id"`
	Text   string    `json:"text"`
	Date   time.Time `json:"date,omitzero"`
	Topic  string    `json:"topic,omitempty"`
	// Replaces lists what an entry that entered superseded, the latest first.
	Replaces []memory.Former `json:"replaces"`
}

func eventOf(when time.Time, change Change, entry memory.Entry) Event {
	return Event{when, change, entry.ID(), entry.Text, entry.Date, entry.Topic, append([]memory.Former{}, entry.Replaces...)}
}

// History returns the changes to a query's memory, or with an empty id the
// project's, the latest first. It compares the memories that runs ended on. A
// limit of zero is none.
func (p *Project) History(queryID string, limit int) ([]Event, error) {
	stream := log.Synthesis
	if queryID != "" {
		if _, err := p.queries(queryID); err != nil {
			return nil, err
		}
		stream = queryID
	}
	corrected, err := p.correctionEvents(queryID)
	if err != nil {
		return nil, err
	}
	events, err := p.runEvents(stream, limit)
	if err != nil {
		return nil, err
	}
	events = append(events, corrected...)
	slices.SortStableFunc(events, func(a, b Event) int { return b.Time.Compare(a.Time) })
	events = withoutEchoes(events)
	if limit > 0 && len(events) > limit {
		events = events[:limit]
	}
	return events, nil
}

// withoutEchoes drops the leaving of an entry that a retraction had already taken out.
func withoutEchoes(events []Event) []Event {
	kept, retracted := []Event{}, map[string]bool{}
	for _, event := range slices.Backward(events) {
		if event.Change != Left || !retracted[event.ID] {
			kept = append(kept, event)
		}
		if event.Change == Retracted || event.Change == Entered {
			retracted[event.ID] = event.Change == Retracted
		}
	}
	slices.Reverse(kept)
	return kept
}

// runEvents walks back through a stream's runs until it has enough events.
func (p *Project) runEvents(stream string, limit int) ([]Event, error) {
	events := []Event{}
	var after store.Result
	compare := func(before memory.Memory) {
		when := log.RunTime(after.RunID)
		events = append(events, slices.Concat(onlyIn(after.Memory, before, when, Entered), onlyIn(before, after.Memory, when, Left),
			outdated(before, after.Memory, when))...)
	}
	for before, err := range p.Store.Results(stream) {
		if err != nil || limit > 0 && len(events) >= limit {
			return events, err
		}
		if after.RunID != "" {
			compare(before.Memory)
		}
		after = before
	}
	compare(memory.Memory{}) // the first run follows the empty memory
	return events, nil
}

// onlyIn returns an event for each entry that m has and other lacks.
func onlyIn(m, other memory.Memory, when time.Time, change Change) []Event {
	var events []Event
	for _, e := range heldBy(m) {
		if slices.ContainsFunc(other.Entries, func(o memory.Entry) bool { return o.Text == e.Text }) {
			continue
		}
		if change == Left {
			e.Replaces = nil
		}
		events = append(events, eventOf(when, change, e.Entry))
	}
	return events
}

// outdated returns an event for each statement that an entry of both memories
// is newly known to have replaced.
func outdated(before, after memory.Memory, when time.Time) []Event {
	var events []Event
	for _, e := range heldBy(after) {
		at := slices.IndexFunc(before.Entries, func(o memory.Entry) bool { return o.Text == e.Text })
		for _, former := range e.Replaces {
			if at >= 0 && !slices.ContainsFunc(before.Entries[at].Replaces, func(f memory.Former) bool { return f.Text == former.Text }) {
				events = append(events, eventOf(when, Outdated, memory.Entry{Text: former.Text, Date: former.Date, Topic: e.Topic}))
			}
		}
	}
	return events
}

// correctionEvents returns the user's own changes. Pins belong to no query.
func (p *Project) correctionEvents(queryID string) ([]Event, error) {
	retractions, err := p.corrections(log.Retract)
	if err != nil {
		return nil, err
	}
	pins, err := p.corrections(log.Pin)
	changes := map[log.CorrectionKind]Change{log.Pin: Pinned, log.Unpin: Unpinned, log.Retract: Retracted}
	texts := map[string]string{}
	var events []Event
	for _, c := range append(retractions, pins...) {
		if c.Kind == log.Unpin {
			c.Entry.Text = texts[c.Target]
		}
		texts[c.Target] = c.Entry.Text
		if c.Entry.Text != "" && (queryID == "" || c.Entry.Topic == queryID) {
			events = append(events, eventOf(c.Time, changes[c.Kind], c.Entry))
		}
	}
	return events, err
}
