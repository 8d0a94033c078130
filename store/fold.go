package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
)

// Each update leaves a file in most streams, and a whole memory in many of them.
// Folding keeps a store close to the size of one that was made in one go. The folded
// store is built and verified beside the real one, which others go on using, and
// the two folders of logs then change places in one step.

// foldWait is how long a fold waits to have the store to itself. The next one tries again.
const foldWait = 2 * time.Second

// FoldOnClose has [Store.Close] fold the store, if that is worth while. It is for a
// caller whose embedded client has read from the start, which leaves its earlier
// runs of no use. A fold that fails changes nothing, and is only a warning.
func (s *Store) FoldOnClose(ctx context.Context) {
	s.foldContext.Store(&ctx)
}

// closeAndFold is [Store.Close] with a fold.
func (s *Store) closeAndFold(ctx context.Context) error {
	lock, foldErr := disk.TryLock(s.streamLock("_fold"), disk.Exclusive)
	defer lock.Unlock()
	var runs []Run
	if lock != nil {
		runs, foldErr = s.stageFold(ctx)
	}
	err := s.close()
	if runs != nil && foldErr == nil {
		foldErr = s.commitFold(ctx, runs)
	}
	if lock != nil {
		foldErr = errors.Join(foldErr, disk.Remove(s.staging().home))
	}
	if foldErr != nil && ctx.Err() == nil && !errors.Is(foldErr, ErrBusy) && !errors.Is(foldErr, errors.ErrUnsupported) {
		s.notify("the old runs were not folded: %v", foldErr)
	}
	return err
}

// staging is where the folded store is built. It is not among the caches, which others may
// delete at any time: half of it must never take the store's place.
func (l layout) staging() layout {
	return layout{filepath.Join(l.home, "folding", l.project), l.project}
}

// stageFold builds the folded store, and returns the runs that it stands for, or nil if none is due.
func (s *Store) stageFold(ctx context.Context) ([]Run, error) {
	runs, err := collect(s.reads, scanRun, "SELECT * FROM runs ORDER BY id")
	if err != nil || slices.ContainsFunc(runs, func(run Run) bool { return run.Reason == "" }) {
		return nil, err
	}
	plan, err := s.planFold(runs)
	if err != nil || !plan.worthWhile() || !s.holdsExactly(runs) {
		return nil, err
	}
	staged := s.staging()
	if err := errors.Join(disk.Remove(staged.home), disk.MkdirAll(staged.indexes()), disk.MkdirAll(staged.logs())); err != nil {
		return nil, err
	}
	// This finds out, before the work is done, whether the file system can swap folders.
	if err := disk.Exchange(staged.indexes(), staged.logs()); err != nil {
		return nil, err
	}
	if err := s.writeFolded(plan, staged); err != nil {
		return nil, err
	}
	if report, err := staged.verifyLogs(ctx); err != nil {
		return nil, err
	} else if !report.OK {
		return nil, fmt.Errorf("%w: %s; run `mem verify`", ErrDamaged, report.faults()[0].Message)
	}
	return runs, staged.buildIndex(staged.index(), s.copyCaches)
}

// commitFold puts the staged store in the place of the real one, unless that has changed.
func (s *Store) commitFold(ctx context.Context, runs []Run) error {
	ctx, cancel := context.WithTimeoutCause(ctx, foldWait, ErrBusy)
	defer cancel()
	lock, err := disk.AwaitLock(ctx, s.storeLock(), disk.Exclusive)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	if !s.holdsExactly(runs) {
		return nil
	}
	// A crash from here on leaves one whole set of logs and no index, which brings a rebuild.
	if err := removeDatabase(s.index()); err != nil {
		return err
	}
	if err := disk.Sync(s.indexes()); err != nil {
		return err
	}
	if err := disk.Exchange(s.staging().logs(), s.logs()); err != nil {
		return err
	}
	return disk.Rename(s.staging().index(), s.index())
}

// holdsExactly reports whether the logs have these runs, as far as their cursors, and nothing more.
func (l layout) holdsExactly(runs []Run) bool {
	count := 0
	err := l.eachStream(func(_ string, ids []string) error {
		count += len(ids)
		return nil
	})
	return err == nil && count == len(runs) && !slices.ContainsFunc(runs, func(run Run) bool {
		info, err := os.Stat(l.run(run.Stream, run.ID))
		return err != nil || info.Size() != run.cursor.Offset
	})
}

// writeFolded gives the staged store the logs that the plan leaves.
func (s *Store) writeFolded(plan foldPlan, staged layout) error {
	gone := lists.Set(lists.Map(slices.Concat(plan.spent, plan.ingests), s.LogPath))
	err := filepath.WalkDir(s.logs(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || gone[path] {
			return err
		}
		copyPath := staged.logs() + path[len(s.logs()):]
		if entry.IsDir() {
			return disk.MkdirAll(copyPath)
		}
		return disk.Link(path, copyPath)
	})
	if err != nil {
		return err
	}
	if len(plan.ingests) > 0 {
		if _, err := log.Rewrite(staged.run(log.Evidence, plan.ingests[0].ID), s.joined(plan.ingests)); err != nil {
			return err
		}
	}
	for stream, runs := range plan.streams {
		if err := errors.Join(s.chainAnew(runs, gone, staged), disk.Sync(staged.stream(stream))); err != nil {
			return err
		}
	}
	history, err := s.historyOf(plan)
	if err != nil {
		return err
	}
	return staged.logRun(log.History, history...)
}

// joined yields several ingests as one, which has the first one's place in the chain.
func (s *Store) joined(ingests []Run) iter.Seq2[log.Record, error] {
	return func(yield func(log.Record, error) bool) {
		for i, run := range ingests {
			for record, err := range s.records(run) {
				wanted := err != nil || record.Row != nil || record.Run != nil && i == 0 || record.End != nil && i == len(ingests)-1
				if wanted && !yield(record, err) {
					return
				}
			}
		}
	}
}

// chainAnew writes again those runs of a stream that follow one that is gone.
func (s *Store) chainAnew(runs []Run, gone map[string]bool, staged layout) error {
	var before link
	broken := false
	for _, run := range runs {
		switch {
		case gone[s.LogPath(run)]:
			broken = true
		case !broken:
			before = link{run.ID, run.cursor.Sum}
		default:
			sum, err := log.Rewrite(staged.run(run.Stream, run.ID), func(yield func(log.Record, error) bool) {
				for record, err := range s.records(run) {
					if record.Run != nil {
						record.Run.After, record.Run.AfterSum = before.id, before.sum
					}
					if !yield(record, err) {
						return
					}
				}
			})
			if err != nil {
				return err
			}
			before = link{run.ID, sum}
		}
	}
	return nil
}

// copyCaches gives a new index what no log holds, so that the next update need not read everything again.
func (s *Store) copyCaches(tx *sql.Tx) error {
	for _, table := range []string{"files", "tallies"} {
		_, err := collect(s.reads, func(rows *sql.Rows) (sql.Result, error) {
			var key, version string
			var content []byte
			if err := rows.Scan(&key, &version, &content); err != nil {
				return nil, err
			}
			return tx.Exec("INSERT INTO "+table+" VALUES (?, ?, ?)", key, version, content)
		}, "SELECT * FROM "+table)
		if err != nil {
			return err
		}
	}
	return nil
}
