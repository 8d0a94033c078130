package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
)

// Repaired is what [Repair] found and did.
type Repaired struct {
	// Faults counts those that [Verify] found at the start.
	Faults int `json:"faults"`
	// Mended lists the lines, as FILE:LINE, that are again as they were written.
	Mended []string `json:"mended"`
	// Lost names the rows, corrections and tombstones that could not be kept.
	Lost []string `json:"lost"`
	// Runs counts the runs that were taken out, to be done again.
	Runs int `json:"runs"`
	// Quarantine is the folder with a copy of each file that lost anything, or empty.
	Quarantine string `json:"quarantine"`
}

// Repair brings a damaged project back to one that verifies, and keeps all that
// it can. A line with one changed byte is restored exactly. Past that, every whole
// row, correction and tombstone is kept, and runs that rest on what is lost are
// taken out. The global pins are repaired too. It waits until nobody has the store
// open, and is safe to kill and to repeat.
func Repair(ctx context.Context, home, project string, options Options) (Repaired, error) {
	r := &repairer{Repaired: Repaired{Mended: []string{}, Lost: []string{}}}
	err := withGlobal(home, project, options, func(s *Store) error { return r.repair(ctx, s) })
	return r.Repaired, err
}

func (r *repairer) repair(ctx context.Context, s *Store) error {
	lock, err := s.lockExclusive(ctx)
	if err != nil {
		return err
	}
	defer lock.Unlock()

	report, err := s.verifyAll(ctx)
	if err != nil || report.OK {
		return err
	}
	r.Faults += len(report.faults())
	// Copies go to the quarantine of the project that they are from, which its erasure empties.
	former := r.Quarantine
	r.layout, r.Quarantine = s.layout, ""
	if err := r.repairLogs(ctx, report); err != nil {
		return err
	}
	r.Quarantine = cmp.Or(former, r.Quarantine)
	if err := s.rebuild(); err != nil {
		return err
	}
	if report, err = s.verifyAll(ctx); err == nil && !report.OK {
		first := report.faults()[0]
		err = fmt.Errorf("%w: %s:%d: %s; %s", ErrDamaged, first.File, first.Line, first.Message, first.Remedy)
	}
	return err
}

type repairer struct {
	layout
	Repaired
}

func (r *repairer) repairLogs(ctx context.Context, report Report) error {
	if err := r.mend(ctx, report.faults(framing, hashChain, contentAddress)); err != nil {
		return err
	}
	// Only the index knows of a tail that is gone. From here on it would mislead.
	for _, fault := range report.faults(indexEqualsLog) {
		if fault.File != r.index() && primary(streamOf(fault)) {
			r.Lost = append(r.Lost, fault.File+": "+fault.Message)
		}
		if streamOf(fault) == log.Corrections {
			if err := r.completeCorrections(fault.File); err != nil {
				return err
			}
		}
	}
	if err := removeDatabase(r.index()); err != nil {
		return err
	}

	report, err := r.verifyLogs(ctx)
	if err != nil {
		return err
	}
	for stream, fault := range firstFaults(report.faultsBut(erasure)) {
		if primary(stream) {
			if err := r.salvageStream(stream, fault); err != nil {
				return err
			}
		}
	}
	if err := r.dropFaulty(ctx, func(report Report) []Fault { return report.faultsBut(erasure) }); err != nil {
		return err
	}
	if err := r.settleErasures(); err != nil {
		return err
	}
	return r.dropFaulty(ctx, func(report Report) []Fault { return report.faults() })
}

func (r *repairer) mend(ctx context.Context, faults []Fault) error {
	for _, fault := range lists.Distinct(faults, func(fault Fault) string { return fault.File }) {
		lines, err := log.Mend(ctx, fault.File)
		if err != nil {
			return err
		}
		for _, line := range lines {
			r.Mended = append(r.Mended, fmt.Sprintf("%s:%d", fault.File, line))
		}
	}
	return nil
}

// dropFaulty takes out each derived stream from its first faulty run on, and
// then whatever that leaves without parents.
func (r *repairer) dropFaulty(ctx context.Context, faultsOf func(Report) []Fault) error {
	for before := -1; r.Runs > before; {
		before = r.Runs
		report, err := r.verifyLogs(ctx)
		if err != nil {
			return err
		}
		for stream, fault := range firstFaults(faultsOf(report)) {
			if !primary(stream) {
				if err := r.dropFrom(stream, fault.File); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// dropFrom takes a run and all later ones out of a stream, the newest first, so
// that what is left is always a whole chain.
func (r *repairer) dropFrom(stream, first string) error {
	ids, err := log.Runs(r.stream(stream))
	if err != nil {
		return err
	}
	for _, id := range slices.Backward(ids) {
		path := r.run(stream, id)
		if earlier(path, first) {
			break
		}
		if err := r.keepCopy(stream, id); err != nil {
			return err
		}
		if err := removeLog(path); err != nil {
			return err
		}
		r.Runs++
	}
	return nil
}

func (r *repairer) keepCopy(stream, id string) error {
	if r.Quarantine == "" {
		r.Quarantine = filepath.Join(r.quarantine(), time.Now().UTC().Format("20060102T150405.000Z"))
	}
	f, err := os.Open(r.run(stream, id))
	if err != nil {
		return err
	}
	defer f.Close()
	return disk.Replace(log.Path(filepath.Join(r.Quarantine, stream), id), func(w io.Writer) error {
		_, err := io.Copy(w, f)
		return err
	})
}

// settleErasures erases again what a restored or copied file has brought back, and
// writes a tombstone for the erased rows and corrections that have lost theirs.
func (r *repairer) settleErasures() error {
	if err := r.finishErasure(); err != nil {
		return err
	}
	tombstones, _, err := r.readTombstones()
	if err != nil {
		return err
	}
	d := doomedBy(tombstones...)
	var orphans log.Tombstone
	revived := false
	err = r.eachRecord(func(stream, id string, record log.Record) {
		switch {
		case d.names(stream, id, record):
			revived = revived || !record.Erased
		case record.Row != nil && (record.Erased || d.marks.InRow(record.Row)):
			orphans.Rows = append(orphans.Rows, record.Row.SHA)
		case record.Correction != nil && (record.Erased || d.marks.InEntry(record.Correction.Entry)):
			orphans.Runs = append(orphans.Runs, id)
		}
	})
	if err != nil || !revived && orphans.Rows == nil && orphans.Runs == nil {
		return err
	}
	// An erasure deletes the quarantine, since copies made above may hold the text.
	if err := r.logTombstone(orphans); err != nil {
		return err
	}
	r.Quarantine = ""
	return r.finishErasure()
}

func (l layout) eachRecord(visit func(stream, id string, record log.Record)) error {
	return l.eachStream(func(stream string, ids []string) error {
		for _, id := range ids {
			if _, err := l.scan(stream, id, func(record log.Record) { visit(stream, id, record) }); err != nil {
				return err
			}
		}
		return nil
	})
}

func streamOf(fault Fault) string { return filepath.Base(filepath.Dir(fault.File)) }

// firstFaults returns the earliest of the faults of each stream.
func firstFaults(faults []Fault) map[string]Fault {
	first := map[string]Fault{}
	for _, fault := range faults {
		old, ok := first[streamOf(fault)]
		if !ok || earlier(fault.File, old.File) || fault.File == old.File && fault.Line < old.Line {
			first[streamOf(fault)] = fault
		}
	}
	return first
}

// earlier reports whether one log comes before another in its stream. That goes by their
// ids: the name of a stray "ID (copy).jsonl" sorts before that of its original.
func earlier(a, b string) bool {
	return strings.TrimSuffix(a, filepath.Ext(a)) < strings.TrimSuffix(b, filepath.Ext(b))
}
