package replica

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/clock"
	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// contentOf returns what a store holds, but for its rows, whose text is read only to send it.
func contentOf(st *store.Store) (own content, err error) {
	tombstones, tombstonesErr := st.Tombstones()
	for _, t := range tombstones {
		own.add(content{Erased: t.Rows, Marks: t.Marks, Sessions: t.Sessions})
	}
	runs, err := st.Runs(store.RunFilter{Stream: log.Corrections, Done: true})
	for _, run := range runs {
		records, readErr := st.Records(run)
		err = cmp.Or(err, readErr)
		for _, record := range records {
			if record.Correction != nil {
				own.Corrections = append(own.Corrections, portable(run.Key, *record.Correction))
			}
		}
	}
	return own, errors.Join(tombstonesErr, err)
}

// takeStock is like contentOf, and sets held and barred by it.
func (x *syncRun) takeStock(st *store.Store) (content, error) {
	own, err := contentOf(st)
	x.held, x.barred = items{}, items{}
	x.held.add(own.items()...)
	for _, row := range own.Erased {
		x.barred.addRow(row)
	}
	for _, c := range own.Corrections {
		if !c.hasEntry() {
			x.barred.add(c.withEntryItem())
		}
	}
	return own, err
}

// readNew returns all that is in the files of a kind, less those that are known to have nothing new.
func (x *syncRun) readNew(kind kind) (all content) {
	for _, file := range x.files {
		was, ok := x.inventory.Files[file.name]
		if file.kind != kind || ok && was.Stamp == file.stamp && file.encrypted == (x.key != nil) && x.accountsFor(was) {
			continue
		}
		c, err := x.read(file)
		if err == nil {
			x.inventory.Files[file.name] = known{file.stamp, c.items()}
			all.add(c)
		} else {
			x.unusable[file.name] = err
		}
	}
	return all
}

// accountsFor reports whether nothing would be lost with a file.
func (x *syncRun) accountsFor(file known) bool {
	return !slices.ContainsFunc(file.Items, func(one item) bool { return !x.held[one] && !x.barred[one] })
}

// readForgotten returns what other machines have forgotten and this one has not.
func (x *syncRun) readForgotten(st *store.Store) (selection store.Selection, err error) {
	own, err := x.takeStock(st)
	if err != nil {
		return selection, err
	}
	news := x.readNew(kindForgotten).forgottenOutside(x.held)
	x.report.Received.Forgotten = len(news.items())
	rest, err := restOfSessions(st, append(own.Sessions, news.Sessions...))
	selection = store.Selection{Rows: append(news.Erased, rest...), Marks: news.Marks, Sessions: news.Sessions}

	x.incoming = lacking(x.held, x.readNew(kindCorrections).Corrections, correction.item)
	for _, c := range own.Corrections {
		if c.hasEntry() && x.held[c.bare().item()] {
			selection.Corrections = append(selection.Corrections, c.logged().ID())
		}
	}
	return selection, err
}

// restOfSessions returns the rows of forgotten sessions that the machine which forgot them did not have.
func restOfSessions(st *store.Store, marks []log.SessionMark) (rest []memory.SHA, err error) {
	sessions, err := st.Sessions()
	for _, session := range sessions {
		if !covered(marks, session.ID, time.Time{}) {
			continue
		}
		rows, err := st.RowsOfSession(session.ID)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if covered(marks, session.ID, row.Time) {
				rest = append(rest, row.SHA)
			}
		}
	}
	return rest, err
}

// covered goes by whole milliseconds, as the index does, so that a row is judged alike before and after it is stored.
func covered(marks []log.SessionMark, session string, t time.Time) bool {
	t = clock.Believed(t).Truncate(time.Millisecond)
	return slices.ContainsFunc(marks, func(mark log.SessionMark) bool { return mark.Covers(session, t) })
}

// receive stores the corrections and the rows that the store lacks, and returns all that it then holds.
func (x *syncRun) receive(ctx context.Context, p *levels.Project) (own content, rows []store.RowInfo, err error) {
	if own, err = x.takeStock(p.Store); err != nil {
		return own, nil, err
	}
	corrections := x.newCorrections(own.Marks)
	if err := logCorrections(ctx, p.Store, corrections); err != nil {
		return own, nil, err
	}
	x.report.Received.Corrections = len(corrections)
	if rows, err = x.receiveRows(ctx, p, own); err == nil {
		own, err = contentOf(p.Store)
	}
	return own, rows, err
}

// receiveRows stores the rows that the store lacks, and returns all that it then has.
func (x *syncRun) receiveRows(ctx context.Context, p *levels.Project, own content) ([]store.RowInfo, error) {
	stored, storedErr := p.Store.RowsBetween(0, math.MaxInt)
	disowned, err := p.Store.Disowned()
	if err := errors.Join(storedErr, err); err != nil {
		return nil, err
	}
	for _, row := range stored {
		if x.held.add(rowItem(row.SHA, true)); !row.Closing || disowned[row.SHA] {
			x.held.addRow(row.SHA)
		}
	}
	rows, misread := x.newRows(own)
	// Even with no rows, this releases those of a sync that was cut short.
	if x.report.Received.Rows, err = p.AddRows(ctx, rows); err == nil && len(misread) > 0 {
		err = p.Store.Disown(ctx, misread)
	}
	if err != nil || len(rows) == 0 {
		return stored, err
	}
	return p.Store.RowsBetween(0, math.MaxInt)
}

// newRows returns the folder's rows that are to be stored. Misread are the stored rows that were
// taken to close their turns and did not. As in an ingest, they are stored again under new origins.
func (x *syncRun) newRows(own content) (rows []memory.Row, misread []memory.SHA) {
	incoming, open := x.readNew(kindRows).Rows, map[memory.SHA]bool{}
	for _, row := range incoming {
		open[row.SHA] = open[row.SHA] || !row.Closing
	}
	var renewed []memory.Row
	for _, row := range incoming {
		row.Closing = !open[row.SHA]
		switch one, stored := rowItem(row.SHA, row.Closing), x.held[rowItem(row.SHA, true)]; {
		case x.held[one] || x.barred[one]:
			continue
		case stored:
			again := row
			again.Origin += "+"
			again.SHA = again.Sum()
			misread, renewed = append(misread, row.SHA), append(renewed, again)
		case forgotten.Marks(own.Marks).InRow(&row) || covered(own.Sessions, row.Session, row.Time):
			x.barred.addRow(row.SHA) // the machine that forgot had never seen it
			continue
		default:
			rows = append(rows, row)
		}
		x.held.add(rowItem(row.SHA, true), rowItem(row.SHA, row.Closing))
	}
	return inOrder(append(rows, renewed...)), misread
}

// newCorrections returns the incoming corrections as they may be stored, oldest first.
func (x *syncRun) newCorrections(marks forgotten.Marks) []correction {
	erased := func(row memory.SHA) bool { return x.barred[itemOf(row)] }
	for _, c := range x.incoming {
		if !c.hasEntry() || marks.InEntry(c.Entry) || slices.ContainsFunc(c.Entry.Evidence, erased) {
			x.barred.add(c.withEntryItem())
		}
	}
	for i, c := range x.incoming {
		if x.barred[c.item()] {
			x.incoming[i] = c.bare()
		}
	}
	corrections := lacking(x.held, x.incoming, correction.item)
	slices.SortStableFunc(corrections, func(a, b correction) int { return a.Time.Compare(b.Time) })
	return corrections
}

// logCorrections gives each correction a run, which it shares with those that it shared
// one with where it was made: an erasure takes all that a run holds.
func logCorrections(ctx context.Context, st *store.Store, corrections []correction) error {
	for len(corrections) > 0 {
		first := corrections[0]
		records := []log.Record{{Run: &log.Run{Key: first.Key}}}
		for ; len(corrections) > 0 && corrections[0].Key == first.Key && corrections[0].Time.Equal(first.Time); corrections = corrections[1:] {
			records = append(records, log.Record{Correction: corrections[0].logged()})
		}
		if err := st.WriteRun(ctx, log.Corrections, append(records, log.Record{End: &log.End{Reason: log.Completed}})...); err != nil {
			return err
		}
	}
	return nil
}

// inOrder puts the rows of each transcript together and in its order, whichever files they came in.
func inOrder(rows []memory.Row) []memory.Row {
	type transcript struct{ session, source string }
	var order []transcript
	parts := map[transcript][]memory.Row{}
	for _, row := range rows {
		t := transcript{row.Session, row.Source}
		if parts[t] == nil {
			order = append(order, t)
		}
		parts[t] = append(parts[t], row)
	}
	for _, part := range parts {
		slices.SortStableFunc(part, func(a, b memory.Row) int { return cmp.Compare(a.Line, b.Line) })
	}
	slices.SortStableFunc(order, func(a, b transcript) int { return parts[a][0].Time.Compare(parts[b][0].Time) })
	return lists.FlatMap(order, func(t transcript) []memory.Row { return parts[t] })
}
