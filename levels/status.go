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

// State says whether a memory is up to date.
type State string

// The states of a memory.
const (
	Current     State = "current"
	Stale       State = "stale"       // it has input still to read
	Missing     State = "missing"     // no run has completed for the present question
	Failed      State = "failed"      // its last run failed
	Interrupted State = "interrupted" // its last run is still going, or was cut short
)

// Status is what a project holds, and what is left to do.
type Status struct {
	Project  string `json:"project"`
	Rows     int    `json:"rows"`
	Sessions int    `json:"sessions"`
	Sources  int    `json:"sources"`
	// IngestUnfinished says that the newest rows wait for an ingest to finish.
	IngestUnfinished bool           `json:"ingest_unfinished"`
	Queries          []MemoryStatus `json:"queries"`
	Synthesis        MemoryStatus   `json:"synthesis"`
	// Usage is what the project's runs have spent, in all.
	Usage memory.Usage `json:"usage"`
}

// MemoryStatus is the state of one memory.
type MemoryStatus struct {
	QueryID string `json:"query_id,omitempty"`
	State   State  `json:"state"`
	// Engine is what the next run will use, and MadeBy what made the memory.
	Engine  string    `json:"engine"`
	MadeBy  string    `json:"made_by,omitempty"`
	Updated time.Time `json:"updated,omitzero"`
	Entries int       `json:"entries"`
	// UnreadRows counts the rows that were stored after the engine's last run.
	UnreadRows int `json:"unread_rows"`
	// Error is why the last run failed.
	Error string `json:"error,omitempty"`
	// SetAside lists the chunks that are passed over, because the model failed on them twice.
	SetAside []SetAsideChunk `json:"set_aside,omitempty"`
}

// SetAsideChunk names a chunk, and the place of its first row.
type SetAsideChunk struct {
	ID     memory.SHA `json:"id"`
	Rows   int        `json:"rows"`
	Source string     `json:"source"`
	Line   int        `json:"line"`
}

// Status reports on the project. It changes nothing and asks no model.
func (p *Project) Status() (Status, error) {
	counts, countsErr := p.Store.Counts()
	usage, usageErr := p.Store.Usage()
	ingest, ingestErr := p.Store.LastRun(store.RunFilter{Stream: log.Evidence})
	stored, storedErr := p.storedRows()
	queries, queriesErr := p.queries()
	if err := errors.Join(countsErr, usageErr, ingestErr, storedErr, queriesErr); err != nil {
		return Status{}, err
	}
	status := Status{Project: p.Store.Project(), Rows: counts.Rows, Sessions: counts.Sessions, Sources: counts.Sources,
		IngestUnfinished: ingest.ID != "" && !ingest.Reason.Done(), Usage: usage}
	var err error
	if status.Queries, err = lists.Try(queries, func(query Query) (MemoryStatus, error) { return p.queryStatus(query, stored) }); err != nil {
		return Status{}, err
	}
	status.Synthesis, err = p.synthesisStatus()
	return status, err
}

func (p *Project) queryStatus(query Query, stored int) (MemoryStatus, error) {
	pos, err := p.position(query)
	if err != nil {
		return MemoryStatus{}, err
	}
	status, err := p.memoryStatus(pos.current, pos.last, p.due(pos, stored))
	if err != nil {
		return status, err
	}
	status.QueryID, status.Engine, status.UnreadRows = query.Question.ID, pos.engine, max(stored-pos.done.Position, 0)
	aside, err := p.setAside(pos)
	for _, c := range aside {
		rest, err := p.restOf(c.header, c.turns)
		if err != nil {
			return status, err
		}
		named := SetAsideChunk{ID: c.id}
		if len(rest.chunks) > 0 {
			first := rest.chunks[0]
			named.Rows, named.Source, named.Line = len(first), first[0].Source, first[0].Line
		}
		status.SetAside = append(status.SetAside, named)
	}
	return status, err
}

func (p *Project) synthesisStatus() (MemoryStatus, error) {
	last, lastErr := p.Store.LastRun(store.RunFilter{Stream: log.Synthesis})
	current, currentErr := p.shownRun("")
	plan, err := p.planSynthesis()
	stands := false
	if incomplete := new(IncompleteError); errors.As(err, &incomplete) {
		err = nil
	} else if err == nil {
		stands, err = p.standsButForRetractions(plan, current)
	}
	if err := errors.Join(lastErr, currentErr, err); err != nil {
		return MemoryStatus{}, err
	}
	status, err := p.memoryStatus(current, last, !stands)
	status.Engine = p.engine(Query{})
	return status, err
}

// standsButForRetractions reports whether a synthesis is still what the plan would make, if the
// retractions since then are left aside. They hold at once, and give it nothing to read.
func (p *Project) standsButForRetractions(plan synthesisPlan, run store.Run) (bool, error) {
	if _, stands, err := p.lastSynthesis(plan); stands || err != nil {
		return stands, err
	}
	retractions, err := p.corrections(log.Retract)
	if err != nil {
		return false, err
	}
	earlier := slices.DeleteFunc(retractions, func(r log.Correction) bool { return r.Time.After(log.RunTime(run.ID)) })
	if plan.spec.Exclude, err = p.exclusionBy(earlier); err != nil {
		return false, err
	}
	plan.header.Key = plan.key()
	_, stands, err := p.lastSynthesis(plan)
	return stands, err
}

// memoryStatus describes the memory that current made, given the last run that tried to replace it.
func (p *Project) memoryStatus(current, last store.Run, due bool) (MemoryStatus, error) {
	view, err := p.view(current.Memory)
	if err != nil {
		return MemoryStatus{}, err
	}
	status := MemoryStatus{State: Stale, MadeBy: current.Engine, Updated: log.RunTime(current.ID), Entries: len(view.Entries)}
	switch {
	case !due:
		status.State = Current
	case last.Reason == log.Failed || last.Reason == log.BadReply:
		records, err := p.Store.Records(last)
		if err != nil {
			return status, err
		}
		status.State, status.Error = Failed, records[len(records)-1].End.Error
	case last.ID != "" && !last.Reason.Done():
		status.State = Interrupted
	case current.ID == "":
		status.State = Missing
	}
	return status, nil
}
