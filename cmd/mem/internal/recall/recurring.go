package recall

import (
	"cmp"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// latestFailures bounds how many failed calls [RecurringErrors] reads.
const latestFailures = 5000

// Recurring is an error that several sessions met.
type Recurring struct {
	// Signature stays the same from one time to the next. Cause is the error's line the last time.
	Signature, Cause string
	// Culprits are the commands that met it, and Results their outputs, the latest first.
	Culprits []shell.Command
	Results  []store.RowInfo
	Sessions int
	// Remedy has the command lines that got a session past it, if one did.
	Remedy []string
}

// RecurringErrors returns the errors that two sessions or more met, mended or not, those of the most sessions first.
func RecurringErrors(st *store.Store) ([]Recurring, error) {
	results, err := st.Standing(st.FailedRows(latestFailures))
	if err != nil {
		return nil, err
	}
	rows, err := st.ReadRows(results)
	if err != nil {
		return nil, err
	}
	var signatures []string
	alike := map[string][]store.RowInfo{}
	for i, row := range rows {
		if signature := shell.Signature(shell.Cause(row.Text)); row.Action == memory.ActionRun && signature != "" {
			if alike[signature] = append(alike[signature], results[i]); len(alike[signature]) == 2 {
				signatures = append(signatures, signature)
			}
		}
	}
	all, err := lists.Try(signatures, func(signature string) (Recurring, error) { return recurrence(st, alike[signature]) })
	all = slices.DeleteFunc(all, func(r Recurring) bool { return r.Sessions < 2 })
	slices.SortStableFunc(all, func(a, b Recurring) int {
		return cmp.Or(cmp.Compare(b.Sessions, a.Sessions), cmp.Compare(len(b.Results), len(a.Results)))
	})
	return all, err
}

// recurrence follows results that have one signature to their commands, and to the latest fix.
func recurrence(st *store.Store, results []store.RowInfo) (r Recurring, _ error) {
	slices.SortStableFunc(results, func(a, b store.RowInfo) int { return b.Time.Compare(a.Time) })
	var sessions []string
	for _, result := range results {
		rows, at, err := threadAround(st, result)
		if err != nil {
			return r, err
		}
		call := slices.IndexFunc(rows[:at], func(row memory.Row) bool { return row.CallID == rows[at].CallID })
		if call < 0 {
			continue
		}
		f, ok := failureOf(rows[call].Text, rows[at].Text)
		if !ok || f.culprit.LooksAround() && !f.culprit.IsAbsent(f.cause) {
			continue
		}
		r.Signature, r.Cause = cmp.Or(r.Signature, f.signature), cmp.Or(r.Cause, f.cause)
		r.Culprits, r.Results = append(r.Culprits, f.culprit), append(r.Results, result)
		sessions = lists.AppendNew(sessions, cmp.Or(result.Session, result.Source))
		if found := fixAfter(rows, at); r.Remedy == nil && found != nil && len(found.files) == 0 {
			if r.Remedy = found.steps; found.worked != found.line {
				r.Remedy = append(r.Remedy, found.worked)
			}
		}
	}
	r.Sessions = len(sessions)
	return r, nil
}
