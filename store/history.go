package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// A fold leaves a run in [log.History]. Its state says how each of the runs that
// were taken out changed its stream's memory, carrying on from the fold before.

// changes are those of one fold, by stream and oldest first.
type changes map[string][]change

// change is how the memory that a run ended on differs from the one before it in the history.
type change struct {
	Run string `json:"run"`
	// Gone has the ids of the entries that it lacks.
	Gone []string `json:"gone,omitempty"`
	// Entries are those that are new, or have replaced more, or that the next memory
	// lacks. Only the last keep their evidence: nobody asks for any but the latest.
	Entries []memory.Entry `json:"entries,omitempty"`
}

// applyTo returns the entries after the change.
func (c change) applyTo(entries []memory.Entry) []memory.Entry {
	entries = slices.Clone(entries)
	if len(c.Gone) > 0 {
		entries = slices.DeleteFunc(entries, func(e memory.Entry) bool { return slices.Contains(c.Gone, e.ID()) })
	}
	for _, entry := range c.Entries {
		if at := indexOf(entries, entry); at >= 0 {
			entries[at] = entry
		} else {
			entries = append(entries, entry)
		}
	}
	return entries
}

// changeTo returns what makes the known entries those of m, which next follows.
func changeTo(known []memory.Entry, m, next memory.Memory) change {
	var c change
	for _, entry := range known {
		if indexOf(m.Entries, entry) < 0 {
			c.Gone = append(c.Gone, entry.ID())
		}
	}
	sameText := func(a, b memory.Former) bool { return a.Text == b.Text }
	for _, entry := range m.Entries {
		if at := indexOf(known, entry); indexOf(next.Entries, entry) < 0 {
			c.Entries = append(c.Entries, entry)
		} else if at < 0 || !slices.EqualFunc(known[at].Replaces, entry.Replaces, sameText) {
			entry.Evidence, entry.Sources = nil, nil
			c.Entries = append(c.Entries, entry)
		}
	}
	return c
}

func indexOf(entries []memory.Entry, entry memory.Entry) int {
	return slices.IndexFunc(entries, func(e memory.Entry) bool { return e.Text == entry.Text })
}

// changesIn returns the changes that a run of the history holds.
func changesIn(records []log.Record) (all changes, err error) {
	if end := records[len(records)-1].End; end != nil && len(end.State) > 0 {
		err = json.Unmarshal(end.State, &all)
	}
	return all, err
}

// readHistory returns the changes of all folds.
func (s *Store) readHistory() (changes, error) {
	folds, err := s.Runs(RunFilter{Stream: log.History, Done: true})
	all := changes{}
	for _, fold := range folds {
		records, err := s.Records(fold)
		if err != nil {
			return nil, err
		}
		more, err := changesIn(records)
		if err != nil {
			return nil, damaged(s.LogPath(fold), err)
		}
		for stream := range more {
			all[stream] = append(all[stream], more[stream]...)
		}
	}
	return all, err
}

// historyOf returns the run of the history that a fold leaves.
func (s *Store) historyOf(plan foldPlan) ([]log.Record, error) {
	earlier, err := s.history()
	if err != nil {
		return nil, err
	}
	spent := map[string]bool{}
	// An erasure takes a run that was sent a doomed row, and so this one if any of the spent ones was.
	header := &log.Run{Key: memory.Digest("mem/history/1")}
	for _, run := range plan.spent {
		spent[run.ID], header.Rows.To = true, max(header.Rows.To, run.Position)
	}
	all := changes{}
	for stream, runs := range plan.streams {
		var known []memory.Entry
		for _, c := range earlier[stream] {
			known = c.applyTo(known)
		}
		runs = slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return run.erased || !run.Reason.Done() })
		for i, run := range runs {
			if !spent[run.ID] {
				continue
			}
			m, err := s.Memory(run.Memory)
			next, nextErr := s.Memory(runs[i+1].Memory) // the last result is never spent
			if err := errors.Join(err, nextErr); err != nil {
				return nil, err
			}
			c := changeTo(known, m, next)
			if c.Run = run.ID; i == 0 || !spent[runs[i-1].ID] || len(c.Gone)+len(c.Entries) > 0 {
				all[stream], known = append(all[stream], c), c.applyTo(known)
			}
		}
	}
	state, err := json.Marshal(all)
	return []log.Record{{Run: header}, {End: &log.End{Reason: log.Completed, State: state}}}, err
}

// Result is the memory that a run ended on.
type Result struct {
	RunID string
	// The Memory of a run that was folded has no sha and no parents, and
	// evidence only for the entries that the next result lacks.
	Memory memory.Memory
}

// Results yields what the completed runs of a stream ended on, the newest first,
// whether or not they have been folded. It leaves out a run that changed nothing.
func (s *Store) Results(stream string) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		results, live, err := s.listResults(stream)
		if err != nil {
			yield(Result{}, err)
			return
		}
		for _, result := range slices.Backward(results) {
			if live[result.RunID] {
				result.Memory, err = s.Memory(result.Memory.SHA)
			}
			if !yield(result, err) || err != nil {
				return
			}
		}
	}
}

// listResults returns a stream's results, oldest first. Those of the live runs have only their shas.
func (s *Store) listResults(stream string) (results []Result, live map[string]bool, err error) {
	runs, err := s.Runs(RunFilter{Stream: stream, Done: true})
	history, historyErr := s.history()
	m := memory.Memory{Level: memory.L2}
	if isQuery(stream) {
		m.Level, m.Question.ID = memory.L1, stream
	} else if stream == log.NewRules {
		m.Level, m.Question.ID = memory.L1, memory.QueryRules
	}
	for _, c := range history[stream] {
		m.Entries = c.applyTo(m.Entries)
		results = append(results, Result{c.Run, m})
	}
	live = map[string]bool{}
	for _, run := range runs {
		results, live[run.ID] = append(results, Result{run.ID, memory.Memory{SHA: run.Memory}}), true
	}
	slices.SortFunc(results, func(a, b Result) int { return cmp.Compare(a.RunID, b.RunID) })
	results = slices.CompactFunc(results, func(a, b Result) bool { return live[a.RunID] && live[b.RunID] && a.Memory.SHA == b.Memory.SHA })
	return results, live, errors.Join(err, historyErr)
}
