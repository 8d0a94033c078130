package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// link is what a run's first line must say of the run before it.
type link struct {
	id  string
	sum memory.SHA
}

func (v *verifier) checkStream(ctx context.Context, stream string) error {
	ids, err := log.Runs(v.stream(stream))
	if err != nil {
		return err
	}
	var before link
	for i, id := range ids {
		if err := ctx.Err(); err != nil {
			return err
		}
		if before, err = v.checkFile(stream, id, before, i == len(ids)-1); err != nil {
			return err
		}
	}
	return nil
}

// checkFile checks the lines of one run, and returns the link to it.
func (v *verifier) checkFile(stream, id string, before link, newest bool) (link, error) {
	f, err := os.Open(v.run(stream, id))
	if errors.Is(err, fs.ErrNotExist) {
		return before, nil // recovery has just removed an empty file
	} else if err != nil {
		return link{}, err
	}
	defer f.Close()
	v.report.Runs++

	reader := log.NewReader(f, log.Cursor{})
	run := runChecker{verifier: v}
	for {
		record, err := reader.Next()
		at := position{f.Name(), reader.Cursor().Lines}
		if errors.Is(err, io.EOF) || errors.Is(err, log.ErrTorn) {
			v.checkTail(at, id, reader.Cursor(), errors.Is(err, log.ErrTorn), run.ended, newest)
			return link{id, reader.Cursor().Sum}, v.mirror.finish()
		}
		if err == nil {
			err = misplaced(record, stream, id, at.line == 1, run.ended)
		}
		switch {
		case errors.Is(err, log.ErrFraming):
			v.fault(framing, at, "%v", err)
		case errors.Is(err, log.ErrChain):
			v.fault(hashChain, at, "%v", err)
		case errors.Is(err, log.ErrBody):
			v.fault(contentAddress, at, "%v", err)
		case err != nil:
			return link{}, fmt.Errorf("%s: %w", f.Name(), err)
		case record.Run != nil && before != link{record.Run.After, record.Run.AfterSum}:
			v.fault(hashChain, at, "the run follows %q at sum %s, but the run before it is %q at sum %s",
				record.Run.After, record.Run.AfterSum.Short(), before.id, before.sum.Short())
		}
		if err == nil {
			v.checkErased(stream, id, record, at)
		}
		twice := record.Row != nil && v.nodes[record.Row.SHA] == anyRow
		if twice {
			v.fault(contentAddress, at, "row %s is stored twice", record.Row.SHA.Short())
		} else {
			v.addNode(record, at, err == nil)
		}
		run.check(record, at, err == nil)
		if err := v.mirror.add(id, record, reader.Cursor(), err == nil && !twice); err != nil {
			return link{}, err
		}
	}
}

// checkTail judges how a log ends. Only the newest of a stream may be unfinished.
func (v *verifier) checkTail(at position, id string, end log.Cursor, torn, ended, newest bool) {
	next := position{at.file, at.line + 1}
	indexed := v.mirror.cursor(id)
	switch {
	case torn && (ended || !newest || indexed.Offset > end.Offset):
		v.fault(framing, next, "%v", log.ErrTorn)
	case torn:
		v.note("%s:%d is unfinished; it was never acknowledged, and the next run cuts it off", next.file, next.line)
	}
	switch {
	case indexed.Offset > end.Offset:
		v.fault(indexEqualsLog, at, "the log has %d lines, but %d were written", end.Lines, indexed.Lines)
	case ended:
	case newest:
		v.note("run %s is still going, or was interrupted", at.file)
	default:
		v.fault(runEndings, at, "the run has no end, though a later one began")
	}
	if v.mirror != nil && indexed.Offset < end.Offset {
		v.note("the index is behind %s; the next command catches up", at.file)
	}
}
