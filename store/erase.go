package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/log"
)

// Erase takes what is selected, and all that derives from it, out of every file
// of a project and out of the global pins, and returns what went. It waits until
// nobody has the store open, the caller included. The memories are left for the
// next runs to make again.
//
// Once its tombstone is logged an erasure is certain: if this call fails or is
// killed, whoever opens the store next finishes it before reading anything.
func Erase(ctx context.Context, home, project string, selection Selection, options Options) (Erasure, error) {
	s, err := newStore(home, project, options)
	if err != nil {
		return Erasure{}, err
	}
	lock, err := s.lockExclusive(ctx)
	if err != nil {
		return Erasure{}, err
	}
	defer lock.Unlock()

	if err := s.connectOrRebuild(); err != nil {
		return Erasure{}, err
	}
	erasure, err := s.recoverAndPlan(ctx, selection)
	if err := errors.Join(err, s.disconnect()); err != nil {
		return Erasure{}, err
	}
	// These go first, for afterwards nothing would show which entries they copy.
	if erasure.global != nil {
		if _, err := Erase(ctx, home, Global, *erasure.global, options); err != nil {
			return Erasure{}, err
		}
	}
	if err = s.logTombstone(erasure.tombstone); err == nil {
		err = s.rebuild()
	}
	if err != nil {
		return Erasure{}, fmt.Errorf("the erasing is not finished: %w", err)
	}
	return erasure, nil
}

// recoverAndPlan plans an erasure once the index has all that is in the logs.
func (s *Store) recoverAndPlan(ctx context.Context, selection Selection) (Erasure, error) {
	if err := s.eachStream(func(stream string, _ []string) error { return s.recoverStream(stream) }); err != nil {
		return Erasure{}, err
	}
	if err := s.checkCursors(); err != nil {
		return Erasure{}, err
	}
	// Damage met after the tombstone would keep the store shut until it was repaired.
	if report, err := s.verifyLogs(ctx); err != nil {
		return Erasure{}, err
	} else if faults := report.faults(framing, hashChain, contentAddress); len(faults) > 0 {
		return Erasure{}, damaged(fmt.Sprintf("%s:%d", faults[0].File, faults[0].Line), errors.New(faults[0].Message))
	}
	return s.PlanErasure(ctx, selection)
}

// logTombstone begins a run of the erasure log, and leaves it open.
func (l layout) logTombstone(tombstone log.Tombstone) error {
	return l.logRun(log.Forgotten, log.Record{Run: new(log.Run)}, log.Record{Tombstone: &tombstone})
}

// logRun adds a run to a stream's log and not to the index, which [layout.checkMadeAfter] then finds stale.
func (l layout) logRun(stream string, records ...log.Record) error {
	ids, err := log.Runs(l.stream(stream))
	if err != nil {
		return err
	}
	run := records[0].Run
	if len(ids) > 0 {
		run.After = ids[len(ids)-1]
		tail, err := l.replay(stream, run.After, log.Cursor{}, nil)
		if err != nil {
			return err
		}
		run.AfterSum = tail.cursor.Sum
	}
	file, err := log.Create(l.stream(stream), run)
	if err != nil {
		return err
	}
	return errors.Join(file.Append(records), file.Close())
}

// finishErasure carries out the erasure whose run is open, if there is one. The
// caller holds the store lock exclusively. It is safe to kill and to repeat.
func (l layout) finishErasure() error {
	tombstones, unfinished, err := l.readTombstones()
	if err != nil || unfinished == nil {
		return err
	}
	if unfinished.cursor.Lines == 0 {
		return removeLog(unfinished.path)
	}
	// Resuming makes the tombstone durable, which it must be before any text goes.
	file, err := log.Resume(unfinished.path, unfinished.cursor)
	if err != nil {
		return err
	}
	end := &log.End{Reason: log.Interrupted}
	if unfinished.cursor.Lines > 1 {
		end.Reason = log.Completed
		if err = l.eraseLines(doomedBy(tombstones...)); err == nil {
			err = l.removeCopies()
		}
	}
	if err == nil {
		err = file.Append([]log.Record{{End: end}})
	}
	return errors.Join(err, file.Close())
}

// eraseLines takes the doomed bodies out of the logs.
func (l layout) eraseLines(d doomed) error {
	return l.eachStream(func(stream string, ids []string) error {
		for _, id := range ids {
			if !d.runs[id] && stream != log.Evidence {
				continue
			}
			if err := log.Erase(l.run(stream, id), func(r log.Record) bool { return d.names(stream, id, r) }); err != nil {
				return err
			}
		}
		// A killed process may have replaced a file and not made that durable.
		return removeMatching(l.stream(stream), func(name string) bool { return strings.HasSuffix(name, disk.TempSuffix) })
	})
}

// removeCopies deletes every file outside the log that can hold the project's
// text. The index goes whole: search terms outlive DELETE, and even VACUUM.
func (l layout) removeCopies() error {
	for _, path := range []string{l.index(), l.freshIndex()} {
		if err := removeDatabase(path); err != nil {
			return err
		}
	}
	if err := disk.Sync(filepath.Dir(l.index())); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// The caches that all projects share have names that no project can, and any
	// project's cache may show the global pins.
	ours := func(name string) bool {
		return name == l.project || strings.HasPrefix(name, "_") || l.project == Global
	}
	named := func(name string) bool { return name == l.project }
	return errors.Join(
		removeMatching(filepath.Dir(l.cache()), ours),
		removeMatching(filepath.Dir(l.quarantine()), named),
		removeMatching(filepath.Dir(l.staging().home), named))
}

// removeMatching deletes some entries of a folder, which may not exist, and
// makes its list of names durable.
func removeMatching(dir string, match func(name string) bool) error {
	if !exists(dir) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !match(e.Name()) }) {
		if err := disk.Remove(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return disk.Sync(dir)
}
