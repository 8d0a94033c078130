package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/memory"
)

// Report is the outcome of [Verify].
type Report struct {
	OK         bool        `json:"ok"`
	Invariants []Invariant `json:"invariants"`
	// Notes are harmless findings, such as a run that is still going.
	Notes    []string `json:"notes"`
	Runs     int      `json:"runs"`
	Rows     int      `json:"rows"`
	Memories int      `json:"memories"`
}

// Invariant is one thing that holds in a whole store.
type Invariant struct {
	Number int     `json:"number"`
	Name   string  `json:"name"`
	OK     bool    `json:"ok"`
	Faults []Fault `json:"faults"`
}

// Fault is a place where an invariant does not hold.
type Fault struct {
	File string `json:"file"`
	// Line counts from 1, and is 0 for a fault of the whole file.
	Line    int    `json:"line"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
}

// The invariants, by number.
const (
	framing = iota + 1
	hashChain
	contentAddress
	parentsExist
	acyclicAndGrounded
	levelConsistency
	inputOrder
	runEndings
	indexEqualsLog
	erasure
	evidenceDescent
)

var invariantNames = [...]string{
	"framing", "hash chain", "content address", "parents exist", "acyclic and grounded", "level consistency",
	"inputs in order", "run endings", "index equals log", "erasure", "evidence",
}

const (
	remedyRepair  = "run `mem repair`, or restore the file from a backup"
	remedyForget  = "run `mem forget --text` again"
	remedyRebuild = "run `mem rebuild`"
)

// faults returns those of the given invariants, or with none given of all.
func (r Report) faults(invariants ...int) []Fault {
	chosen := lists.Filter(r.Invariants, func(in Invariant) bool { return len(invariants) == 0 || slices.Contains(invariants, in.Number) })
	return lists.FlatMap(chosen, func(in Invariant) []Fault { return in.Faults })
}

// faultsBut returns those of all invariants but one.
func (r Report) faultsBut(invariant int) []Fault {
	r.Invariants = slices.Delete(slices.Clone(r.Invariants), invariant-1, invariant)
	return r.faults()
}

// position is a line of a file.
type position struct {
	file string
	line int
}

// verifier gathers a report.
type verifier struct {
	layout
	report Report
	// nodes holds every node of the logs read so far, and memories their order.
	nodes    map[memory.SHA]*node
	memories []*node
	// mirror is nil when there is no index to compare.
	mirror *mirror
	// reads has the last row of each query's run.
	reads []readUpTo

	doomed doomed
	// erasing says that an erasure is under way, and tombstonesLost that doomed lacks some.
	erasing, tombstonesLost bool
}

// Verify checks every invariant of a project and of the global pins, and changes
// nothing. Faults are in the report; an error means that the check could not be made.
func Verify(ctx context.Context, home, project string, options Options) (report Report, err error) {
	options.Mode = Peek
	err = withGlobal(home, project, options, func(s *Store) error {
		found, err := s.verifyShared(ctx)
		if s.project == project {
			report = found
			return err
		}
		for i, invariant := range found.Invariants {
			all := &report.Invariants[i]
			all.OK, all.Faults = all.OK && invariant.OK, append(all.Faults, invariant.Faults...)
		}
		report.OK, report.Notes = report.OK && found.OK, append(report.Notes, found.Notes...)
		report.Runs += found.Runs
		return err
	})
	return report, err
}

// verifyShared verifies beside any other users of the store.
func (s *Store) verifyShared(ctx context.Context) (Report, error) {
	// With no lock file nobody has the store open, and making one would be a change.
	if exists(s.storeLock()) {
		lock, err := s.awaitLock(ctx, "the store", s.storeLock(), disk.Shared)
		if err != nil {
			return Report{}, err
		}
		defer lock.Unlock()
	}

	return s.verifyAll(ctx)
}

// verifyAll checks the logs and the index. The caller holds the store lock.
func (s *Store) verifyAll(ctx context.Context) (Report, error) {
	v := s.newVerifier()
	// The index is read first and the evidence last, the reverse of the order of
	// writing, so that whatever a live writer points at is found.
	if err := v.openMirror(s.readOnly != nil); err != nil {
		return Report{}, err
	}
	err := v.checkLogs(ctx)
	if err == nil {
		v.checkIndex()
	}
	return v.report, errors.Join(err, v.mirror.close())
}

// verifyLogs is like verifyAll, but leaves the index out.
func (l layout) verifyLogs(ctx context.Context) (Report, error) {
	v := l.newVerifier()
	err := v.checkLogs(ctx)
	return v.report, err
}

func (l layout) newVerifier() *verifier {
	v := &verifier{layout: l, nodes: map[memory.SHA]*node{}, report: Report{OK: true, Notes: []string{}}}
	for i, name := range invariantNames {
		v.report.Invariants = append(v.report.Invariants, Invariant{Number: i + 1, Name: name, OK: true, Faults: []Fault{}})
	}
	v.loadTombstones()
	return v
}

func (v *verifier) checkLogs(ctx context.Context) error {
	streams, err := v.streams()
	if err != nil {
		return err
	}
	for _, stream := range slices.Backward(streams) {
		if err := v.checkStream(ctx, stream); err != nil {
			return err
		}
	}
	v.checkReads()
	v.checkGraph()
	return nil
}

func (v *verifier) fault(invariant int, at position, format string, args ...any) {
	remedy := remedyRepair
	if at.file == v.index() {
		remedy = remedyRebuild
	}
	v.faultWith(remedy, invariant, at, format, args...)
}

func (v *verifier) faultWith(remedy string, invariant int, at position, format string, args ...any) {
	broken := &v.report.Invariants[invariant-1]
	broken.Faults = append(broken.Faults, Fault{at.file, at.line, fmt.Sprintf(format, args...), remedy})
	broken.OK, v.report.OK = false, false
}

func (v *verifier) note(format string, args ...any) {
	v.report.Notes = append(v.report.Notes, fmt.Sprintf(format, args...))
}
