package levels

import (
	"errors"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/clock"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// exclusion returns the test for the entries that are kept out of every run and
// out of all that is shown. It is nil when there are none, and safe for concurrent use.
func (p *Project) exclusion() (func(memory.Entry) bool, error) {
	retractions, err := p.corrections(log.Retract)
	if err != nil {
		return nil, err
	}
	return p.exclusionBy(retractions)
}

// exclusionBy is [Project.exclusion] with only the given retractions.
func (p *Project) exclusionBy(retractions []log.Correction) (func(memory.Entry) bool, error) {
	withdrawn, err := p.withdrawn()
	if err != nil {
		return nil, err
	}
	// A model can restate a forgotten text from rows that never had it.
	forgotten, err := p.forgottenTexts()
	if len(retractions)+len(withdrawn)+len(forgotten) == 0 || err != nil {
		return nil, err
	}
	if retractions, err = p.withReplacements(retractions, withdrawn); err != nil {
		return nil, err
	}
	return func(entry memory.Entry) bool {
		return withdrawn.holdsAllEvidenceOf(entry) || forgotten.InEntry(entry) || p.barred(retractions, entry)
	}, nil
}

// withReplacements adds to each retraction's evidence the rows that have taken the place of
// some of it. A better reader, or better redaction, makes a new row of the very same message.
func (p *Project) withReplacements(retractions []log.Correction, gone withdrawn) ([]log.Correction, error) {
	retractions = slices.Clone(retractions)
	for i := range retractions {
		evidence := &retractions[i].Entry.Evidence
		lost := lists.Filter(*evidence, func(sha memory.SHA) bool { return gone[sha] })
		if len(lost) == 0 {
			continue
		}
		was, err := p.Store.RowsBySHA(lost)
		if err != nil {
			return nil, err
		}
		for _, old := range slices.DeleteFunc(was, func(row store.RowInfo) bool { return row.Session == "" }) {
			rows, err := p.Store.RowsOfSession(old.Session)
			if err != nil {
				return nil, err
			}
			*evidence = slices.Concat(*evidence, shasOf(slices.DeleteFunc(rows, func(row store.RowInfo) bool {
				return row.Line != old.Line || row.Time.IsZero() || !row.Time.Equal(old.Time)
			})))
		}
	}
	return retractions, nil
}

// retracted reports whether a retraction keeps an entry out.
func (p *Project) retracted(entry memory.Entry) (bool, error) {
	retractions, retractionsErr := p.corrections(log.Retract)
	gone, goneErr := p.withdrawn()
	retractions, err := p.withReplacements(retractions, gone)
	return p.barred(retractions, entry), errors.Join(retractionsErr, goneErr, err)
}

func (p *Project) barred(retractions []log.Correction, entry memory.Entry) bool {
	id := entry.ID()
	return slices.ContainsFunc(retractions, func(r log.Correction) bool {
		barred, err := p.bars(r, entry, id)
		// Where the store cannot be read, the user's word stands.
		return barred || err != nil
	})
}

// bars reports whether an entry is what was retracted, in any wording, with
// nothing said since to bear it out.
func (p *Project) bars(r log.Correction, entry memory.Entry, id string) (bool, error) {
	named := id == r.Target || entry.Text == r.Entry.Text || slices.Contains(entry.Sources, r.Target)
	if !named && (!sharesEvidence(entry, r.Entry) || slices.Contains(r.Spared, id)) {
		return false, nil
	}
	other := lists.Without(entry.Evidence, r.Entry.Evidence)
	if len(other) > 0 {
		rows, err := p.Store.RowsBySHA(other)
		synced, syncedErr := p.Store.Synced()
		if err = errors.Join(err, syncedErr); err != nil || slices.ContainsFunc(rows, func(row store.RowInfo) bool { return saidSince(r, row, synced) }) {
			return false, err
		}
	}
	if named || quotes(entry.Text, r.Entry.Text) {
		return true, nil
	}
	source, err := p.textOfRows(lists.Without(entry.Evidence, other))
	same, different := prose.Restates(entry.Text, r.Entry.Text, source)
	// With no word to go by, an entry that has no other evidence is taken for a rewording.
	return same >= different && (same > 0 || len(other) == 0), err
}

func (p *Project) textOfRows(shas []memory.SHA) (string, error) {
	infos, err := p.Store.RowsBySHA(shas)
	if err != nil {
		return "", err
	}
	rows, err := p.Store.ReadRows(infos)
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(row.Text + "\n")
	}
	return text.String(), err
}

func sharesEvidence(a, b memory.Entry) bool {
	return slices.ContainsFunc(a.Evidence, func(sha memory.SHA) bool { return slices.Contains(b.Evidence, sha) })
}

// quotes reports whether a text has the whole of a statement in it.
func quotes(text, statement string) bool {
	statement = strings.TrimRight(statement, ".!")
	return statement != "" && strings.Contains(strings.ToLower(text), strings.ToLower(statement))
}

// saidSince reports whether a row is a fresh statement: stored after the
// retraction, and no older than what was retracted. A tool's activity and a
// host's summary only repeat the past, as does a section that was edited elsewhere.
// Machines that sync store rows in different orders, so there the clock decides.
func saidSince(r log.Correction, row store.RowInfo, synced bool) bool {
	repeats := slices.Contains([]memory.Role{memory.RoleCall, memory.RoleResult, memory.RoleSummary, memory.RoleDocument}, row.Role)
	said := clock.Believed(row.Time)
	if synced {
		return !repeats && said.After(r.Time)
	}
	return row.N > r.Rows && !repeats && (said.IsZero() || !said.Before(clock.Believed(r.Entry.Date)))
}
