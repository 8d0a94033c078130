package levels

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// reviser compares what an ingest reads from transcripts with what was stored from
// them before, and finds the stored rows that are to be disowned.
type reviser struct {
	store     *store.Store
	forgotten forgotten.Filter
	// before is the number of rows that were stored when the ingest began.
	before   int
	disowned map[memory.SHA]bool

	// bySession and byPath find the transcripts that were read. They have no rows.
	bySession, byPath map[string][]reading
	// seconds are those in which the prompts that were read were written.
	seconds []int64
	wrong   []memory.SHA
}

func (p *Project) newReviser(sink *sink) (*reviser, error) {
	disowned, err := p.Store.Disowned()
	return &reviser{store: p.Store, forgotten: sink.forgotten, before: sink.last.Position, disowned: disowned,
		bySession: map[string][]reading{}, byPath: map[string][]reading{}}, err
}

// rowsOf returns the rows to store for a transcript.
func (r *reviser) rowsOf(read reading) ([]memory.Row, error) {
	rows, err := r.withoutForgottenStart(read.file.Rows)
	if err != nil {
		return nil, err
	}
	rows = r.forgotten.Admit(rows)
	var interim []memory.SHA
	for i := range rows {
		row := &rows[i]
		if r.renew(row); row.Role == memory.RoleUser && !row.Time.IsZero() {
			r.seconds = append(r.seconds, row.Time.Unix())
		}
		if row.Role == memory.RoleAssistant && !row.Closing || row.Role == memory.RoleUser && i == 0 {
			interim = append(interim, row.SHA)
		}
	}
	if r.before == 0 {
		return rows, nil
	}
	read.file.Rows = nil
	r.byPath[read.path] = []reading{read}
	for _, session := range read.file.Sessions() {
		r.bySession[session] = append(r.bySession[session], read)
	}

	// Words that were the file's last when it was read in mid-turn were taken to close that turn,
	// and a first prompt may have been all that its session was known by.
	stored, err := r.store.RowsBySHA(interim)
	for _, info := range stored {
		if (info.Closing || read.file.Renamed(info.Session)) && info.N <= r.before {
			r.disown(info.SHA)
		}
	}
	for i := range rows {
		r.renew(&rows[i])
	}
	return rows, err
}

// renew gives a row that was disowned a new origin, so that it is stored again. A
// turn can be undone and redone, but an import's copy of a turn stays a copy.
func (r *reviser) renew(row *memory.Row) {
	if !strings.HasPrefix(row.Origin, transcript.Imported) {
		renew(row, r.disowned, r.forgotten)
	}
}

func (r *reviser) disown(sha memory.SHA) {
	if !r.disowned[sha] {
		r.disowned[sha], r.wrong = true, append(r.wrong, sha)
	}
}

// withoutForgottenStart drops the turns of a session that was forgotten. Their rows
// are refused by their shas, but a better reader can give the same turns other rows.
func (r *reviser) withoutForgottenStart(rows []memory.Row) ([]memory.Row, error) {
	if len(r.forgotten.Rows) == 0 {
		return rows, nil
	}
	lastErased := map[string]int{}
	for i := range rows {
		if r.forgotten.Rows[rows[i].SHA] {
			lastErased[rows[i].Session] = i
		}
	}
	for session, last := range lastErased {
		stored, err := r.store.RowsOfSession(session)
		if err != nil {
			return nil, err
		}
		if session == "" || slices.ContainsFunc(stored, func(row store.RowInfo) bool { return !row.Time.After(rows[last].Time) }) {
			continue // only a text in it was forgotten
		}
		for i := range rows {
			if rows[i].Session != session {
				continue
			}
			if i > last && rows[i].Role == memory.RoleUser {
				break
			}
			rows[i].SHA = ""
		}
	}
	return slices.DeleteFunc(rows, func(row memory.Row) bool { return row.SHA == "" }), nil
}

// finish logs what is disowned. Present has the rows that the ingest has read, and
// unchanged are the sources that it had no need to read.
func (r *reviser) finish(ctx context.Context, present map[memory.SHA]struct{}, unchanged []source) error {
	lost, err := r.lost(present)
	if err != nil {
		return err
	}
	if lost, err = r.inNoOther(ctx, lost, unchanged); err != nil {
		return err
	}
	for _, row := range lost {
		r.disown(row.SHA)
	}
	if err := r.disownImports(); err != nil || len(r.wrong) == 0 {
		return err
	}
	return r.store.Disown(ctx, r.wrong)
}

// lost returns the stored rows that their transcripts disown.
func (r *reviser) lost(present map[memory.SHA]struct{}) ([]memory.Row, error) {
	if len(r.byPath) == 0 {
		return nil, nil
	}
	shas, err := r.store.RowsFrom(slices.Collect(maps.Keys(r.bySession)), slices.Collect(maps.Keys(r.byPath)), r.before)
	if err != nil {
		return nil, err
	}
	infos, err := r.store.RowsBySHA(slices.DeleteFunc(shas, func(sha memory.SHA) bool {
		_, read := present[sha]
		return read || r.disowned[sha]
	}))
	if err != nil {
		return nil, err
	}
	// A subagent has its parent's session, and a file of its own.
	rows, err := r.store.ReadRows(slices.DeleteFunc(infos, func(row store.RowInfo) bool { return row.Subagent && r.byPath[row.Source] == nil }))
	return slices.DeleteFunc(rows, func(row memory.Row) bool {
		return !slices.ContainsFunc(slices.Concat(r.byPath[row.Source], r.bySession[row.Session]), func(read reading) bool {
			return read.file.Disowns(&row, read.path)
		})
	}), err
}

// inNoOther returns the rows that none of the sources gives. A turn that one session
// has undone can live on in a fork, which was written after that turn.
func (r *reviser) inNoOther(ctx context.Context, rows []memory.Row, sources []source) ([]memory.Row, error) {
	forks := slices.DeleteFunc(sources, func(src source) bool {
		return !slices.ContainsFunc(rows, func(row memory.Row) bool { return row.Role == memory.RoleUser && !src.changed.Before(row.Time) })
	})
	for read, err := range readAhead(ctx, forks) {
		if err != nil {
			return nil, err
		}
		given := map[memory.SHA]bool{}
		for _, row := range r.forgotten.Admit(read.file.Rows) {
			r.renew(&row)
			given[row.SHA] = true
		}
		rows = slices.DeleteFunc(rows, func(row memory.Row) bool { return given[row.SHA] })
	}
	return rows, ctx.Err()
}

// disownImports disowns each turn that a host has imported, if the original is stored too.
func (r *reviser) disownImports() error {
	if len(r.seconds) == 0 {
		return nil
	}
	infos, err := r.store.TwinPrompts(r.seconds)
	if err != nil {
		return err
	}
	prompts, err := r.store.ReadRows(infos)
	for _, prompt := range prompts {
		isOriginal := func(other memory.Row) bool {
			return other.Text == prompt.Text && other.Time.Unix() == prompt.Time.Unix() && !strings.HasPrefix(other.Origin, transcript.Imported)
		}
		if r.disowned[prompt.SHA] || !strings.HasPrefix(prompt.Origin, transcript.Imported) || !slices.ContainsFunc(prompts, isOriginal) {
			continue
		}
		session, err := r.store.RowsOfSession(prompt.Session)
		if err != nil {
			return err
		}
		for _, row := range session {
			if row.Time.Equal(prompt.Time) { // all of an imported turn bears one time
				r.disown(row.SHA)
			}
		}
	}
	return err
}

// withoutDisowned wraps a client so that it is not shown the given rows. They stay
// in their chunks, so that a run's inputs do not depend on when it is planned.
func withoutDisowned(client loop.Client, disowned map[memory.SHA]bool) loop.Client {
	if len(disowned) == 0 {
		return client
	}
	return clientFunc(func(ctx context.Context, req loop.Request) (loop.Reply, error) {
		req.Input.Rows = slices.DeleteFunc(slices.Clone(req.Input.Rows), func(row memory.Row) bool { return disowned[row.SHA] })
		// The embedded client may have left its ranking for this turn. A model has nothing to do.
		if _, embedded := client.(*extractive.Client); !embedded && len(req.Input.Rows) == 0 {
			return loop.Reply{}, nil
		}
		return client.Step(ctx, req)
	})
}
