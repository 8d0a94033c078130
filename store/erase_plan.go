package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Selection says what to erase.
type Selection struct {
	// Text selects all that holds it, whatever the case and the white space.
	Text string
	// Marks select all that holds their texts, which another machine was told to forget.
	Marks []log.Mark
	// Corrections, by id, lose their entries.
	Corrections []memory.SHA
	// Rows are erased if they are stored, and barred either way.
	Rows []memory.SHA
	// Subject and Sessions are kept in the tombstone.
	Subject  memory.SHA
	Sessions []log.SessionMark

	// entries has the ids of entries that another project loses, whose copies go too.
	entries map[string]bool
}

// Erasure is what a selection comes to, with all that derives from it.
type Erasure struct {
	Rows []RowInfo
	// Memories counts the nodes of levels 1 and 2.
	Memories int
	// Answers counts the runs of `ask`, and Summaries those of compaction.
	Answers, Summaries int
	// Corrections are the project's, and then the global pins.
	Corrections []log.Correction
	// ModelTurns counts the turns that a model took for the standing memories
	// that go, which is about what making them again takes.
	ModelTurns int
	// Since is the time before which those memories had passed over all rows.
	Since time.Time
	// Remake says that a standing memory is gone, by this erasure or an earlier one.
	Remake bool

	tombstone log.Tombstone
	// global selects the global pins that go, if any do.
	global *Selection
}

// PlanErasure returns what [Erase] would take away now. It changes nothing.
func (s *Store) PlanErasure(ctx context.Context, selection Selection) (Erasure, error) {
	p := planner{
		store: s, doomed: doomedBy(log.Tombstone{Rows: selection.Rows, Marks: append(forgotten.New(selection.Text), selection.Marks...)}),
		corrections: selection.Corrections,
		context:     map[memory.SHA]bool{}, memories: map[memory.SHA]bool{}, entries: map[string]bool{},
	}
	maps.Copy(p.entries, selection.entries)
	if err := p.findRows(ctx); err != nil {
		return Erasure{}, err
	}
	streams, err := s.streams()
	if err != nil {
		return Erasure{}, err
	}
	// Corrections can copy an entry of any other stream, so they come last.
	streams = slices.DeleteFunc(streams, primary)
	for _, stream := range append(streams, log.Corrections) {
		if err := p.findRuns(ctx, stream); err != nil {
			return Erasure{}, err
		}
	}

	if err := p.findGlobal(ctx, Selection{Text: selection.Text, Marks: selection.Marks, entries: p.entries}); err != nil {
		return Erasure{}, err
	}

	p.Memories = len(p.memories)
	if len(p.passedOver) > 0 {
		p.Since = slices.MinFunc(p.passedOver, time.Time.Compare)
	}
	p.tombstone = log.Tombstone{Subject: selection.Subject, Sessions: selection.Sessions,
		Rows: slices.Sorted(maps.Keys(p.rows)), Runs: slices.Sorted(maps.Keys(p.runs))}
	earlier, _, err := s.readTombstones()
	if !forgotten.Of(earlier).In(selection.Text) {
		p.tombstone.Marks = p.marks
	}
	return p.Erasure, err
}

// planner follows an erasure up from the rows, in the order that nodes are made.
type planner struct {
	Erasure
	doomed
	store *Store
	// context has every row of each session that loses any.
	context  map[memory.SHA]bool
	memories map[memory.SHA]bool
	// entries has the ids of those that rest on doomed rows alone.
	entries     map[string]bool
	corrections []memory.SHA
	passedOver  []time.Time
}

// planBatch is the number of rows that are read at a time.
const planBatch = 1024

func (p *planner) findRows(ctx context.Context) (err error) {
	if len(p.marks) > 0 {
		if err := p.matchRows(ctx); err != nil {
			return err
		}
	}
	if p.Rows, err = p.store.RowsBySHA(slices.Collect(maps.Keys(p.rows))); err != nil {
		return err
	}
	sessions := lists.Set(lists.Map(p.Rows, func(row RowInfo) string { return row.Session }))
	for session := range sessions {
		rows, err := p.store.RowsOfSession(session)
		if err != nil {
			return err
		}
		for _, row := range rows {
			p.context[row.SHA] = true
		}
	}
	return nil
}

// matchRows reads every row, since search knows words and not texts.
func (p *planner) matchRows(ctx context.Context) error {
	all, err := p.store.RowsBetween(0, math.MaxInt)
	if err != nil {
		return err
	}
	for infos := range slices.Chunk(all, planBatch) {
		rows, err := p.store.ReadRows(infos)
		if err != nil {
			return err
		}
		for i := range rows {
			if p.marks.InRow(&rows[i]) {
				p.rows[rows[i].SHA] = true
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) findRuns(ctx context.Context, stream string) error {
	runs, err := collect(p.store.reads, scanRun, "SELECT * FROM runs WHERE stream = ? ORDER BY id", stream)
	if err != nil {
		return err
	}
	query := isQuery(stream)
	// A query's run carries on from the last of its key, so it goes with that one. So does a fold's.
	broken := map[memory.SHA]bool{}
	for i, run := range runs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !run.erased {
			records, err := p.store.Records(run)
			if err != nil {
				return err
			}
			if !broken[run.Key] && !slices.ContainsFunc(records, func(r log.Record) bool { return p.taints(stream, r) }) {
				continue
			}
			if query && !broken[run.Key] {
				p.passedOver = append(p.passedOver, records[0].Run.Rows.Since)
			}
			broken[run.Key] = query || stream == log.History
			p.doom(run, records)
		}
		p.Remake = p.Remake || i == len(runs)-1 && (query || stream == log.Synthesis)
	}
	return nil
}

// findGlobal finds the global pins, standing or not, that go with the project's.
func (p *planner) findGlobal(ctx context.Context, selection Selection) error {
	s := p.store
	if s.project == Global || !Exists(s.home, Global) {
		return nil
	}
	global, err := Open(ctx, s.home, Global, s.options)
	if err != nil {
		return err
	}
	erasure, err := global.PlanErasure(ctx, selection)
	if len(erasure.Corrections) > 0 {
		p.global, p.Corrections = &selection, append(p.Corrections, erasure.Corrections...)
	}
	return errors.Join(err, global.Close())
}

// taints reports whether a record holds what is doomed, or could restate it.
func (p *planner) taints(stream string, record log.Record) bool {
	switch {
	case record.Run != nil:
		return p.memories[record.Run.Start] || p.marks.In(record.Run.Question, record.Run.ModelName) || p.wasSent(stream, record.Run)
	case record.Memory != nil:
		m := record.Memory
		// A session's summary is written with the turns around its own in view.
		return slices.ContainsFunc(m.Entries, p.taintsEntry) || slices.ContainsFunc(m.Parents, func(sha memory.SHA) bool {
			return p.rows[sha] || p.memories[sha] || stream == log.Sessions && p.context[sha]
		})
	case record.Correction != nil && !record.Erased:
		entry := record.Correction.Entry
		return p.taintsEntry(entry) || entry.Text != "" && p.entries[entry.ID()] || slices.Contains(p.corrections, record.Correction.ID())
	case record.End != nil:
		return p.marks.In(record.End.Error) || p.taintsState(record.End.State)
	}
	return false
}

// wasSent reports whether a run's client may have seen a doomed row. What it
// cites is no guide: a model can restate one row and cite another.
func (p *planner) wasSent(stream string, run *log.Run) bool {
	if stream == log.Ask {
		return run.Engine == log.Model && len(p.Rows) > 0
	}
	if run.Rows.Sieved {
		return slices.ContainsFunc(slices.Concat(run.Excerpts...), func(e log.Excerpt) bool { return p.rows[e.Row] })
	}
	question := memory.Question{Reads: run.Reads}
	first, _ := slices.BinarySearchFunc(p.Rows, run.Rows.From+1, func(r RowInfo, n int) int { return r.N - n })
	for _, r := range p.Rows[first:] {
		if r.N > run.Rows.To {
			break
		}
		if !run.Rows.PassesOver(r.N, r.Time) && question.Wants(&memory.Row{Role: r.Role, Closing: r.Closing, Failed: r.Failed}) {
			return true
		}
	}
	return false
}

func (p *planner) taintsEntry(entry memory.Entry) bool {
	return p.marks.InEntry(entry) || p.anyRow(entry.Evidence) ||
		slices.ContainsFunc(entry.Replaces, func(former memory.Former) bool { return p.rows[former.Row] })
}

// taintsState looks at each string of a run's state, whose shape is its writer's affair.
func (p *planner) taintsState(state json.RawMessage) bool {
	for decoder := json.NewDecoder(bytes.NewReader(state)); ; {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if s, ok := token.(string); ok && (p.memories[memory.SHA(s)] || p.rows[memory.SHA(s)] || p.marks.In(s)) {
			return true
		}
	}
}

func (p *planner) doom(run Run, records []log.Record) {
	p.runs[run.ID] = true
	switch {
	case run.Stream == log.Ask:
		p.Answers++
	case run.Stream == log.Sessions:
		p.Summaries++
	case run.Engine == log.Model:
		p.ModelTurns += run.Turns
	}
	for _, record := range records {
		if record.Correction != nil {
			p.Corrections = append(p.Corrections, *record.Correction)
		}
		if record.Memory == nil {
			continue
		}
		p.memories[record.Memory.SHA] = true
		p.doomEntries(record.Memory.Entries)
	}
	if run.Stream == log.History {
		folded, _ := changesIn(records) // it goes whatever it holds
		for _, c := range slices.Concat(slices.Collect(maps.Values(folded))...) {
			p.doomEntries(c.Entries)
		}
	}
}

func (p *planner) doomEntries(entries []memory.Entry) {
	for _, entry := range entries {
		if len(entry.Evidence) > 0 && !slices.ContainsFunc(entry.Evidence, func(sha memory.SHA) bool { return !p.rows[sha] }) {
			p.entries[entry.ID()] = true
		}
	}
}
