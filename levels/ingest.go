package levels

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/store"
)

// Ingest stores the rows of files and folders that are not stored yet. What it
// cannot read is named in the result, and the rest is read; if no file holds a
// message, the error is [ErrNothingUsable].
func (p *Project) Ingest(ctx context.Context, paths ...string) (Ingested, error) {
	return p.IngestCommits(ctx, "", paths...)
}

// IngestCommits is like [Project.Ingest], and also stores the commit messages of
// the branch that is checked out in repo, unless that is "". It runs git.
func (p *Project) IngestCommits(ctx context.Context, repo string, paths ...string) (Ingested, error) {
	return p.ingest(ctx, repo, paths, func() {})
}

// ingest calls reading before it reads the first source, if any has changed.
func (p *Project) ingest(ctx context.Context, repo string, paths []string, reading func()) (_ Ingested, err error) {
	sources, result, err := findSources(ctx, repo, paths)
	if err != nil {
		return result, err
	}
	sink, err := p.openSink(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, sink.writer.Close()) }()
	marks, err := p.Store.FileMarks()
	if err != nil {
		return result, err
	}
	changed, unchanged, usable := result.addUnchanged(sources, marks)
	if len(changed) > 0 {
		reading()
	}

	var fresh []store.FileMark
	documents := documentTracker{project: p, forgotten: sink.forgotten}
	transcripts, err := p.newReviser(sink)
	if err != nil {
		return result, err
	}
	done := 0
	for read, stopped := range readAhead(ctx, changed) {
		p.report("ingest", done, len(changed))
		done++
		rowsOf := transcripts.rowsOf
		// A file with no format is empty, and may have been a document.
		if read.file.Format == transcript.FormatDocument || read.file.Format == "" {
			rowsOf = documents.rowsOf
		}
		rows, err := rowsOf(read)
		if err := errors.Join(err, stopped, sink.add(rows)); err != nil {
			return result, err
		}
		seen := outcomeOf(read.file, read.err)
		usable = result.add(read.path, seen) || usable
		// Permissions and the like can be mended without changing a file's stamp.
		if read.stamp != "" && (read.err == nil || errors.Is(read.err, transcript.ErrUnknownFormat)) {
			encoded, _ := json.Marshal(seen) // strings and numbers cannot fail
			fresh = append(fresh, store.FileMark{Path: read.path, Stamp: read.stamp, Outcome: encoded})
		}
	}
	if !usable {
		// A transcript that is left with no row may have had some.
		return result, cmp.Or(transcripts.finish(ctx, sink.seen, unchanged), result.nothingUsable())
	}
	if result.Rows, err = sink.finish(); err != nil {
		return result, err
	}
	if err := errors.Join(documents.finish(ctx), transcripts.finish(ctx, sink.seen, unchanged)); err != nil {
		return result, err
	}
	// A mark must not put a forgotten text back in the index.
	return result, p.Store.MarkFiles(slices.DeleteFunc(fresh, func(m store.FileMark) bool { return sink.forgotten.In(m.Path, string(m.Outcome)) }))
}

// addUnchanged counts the sources that are as their marks say, and reports
// whether any of those holds a row.
func (in *Ingested) addUnchanged(sources []source, marks map[string]store.FileMark) (changed, unchanged []source, usable bool) {
	for _, src := range sources {
		var known outcome
		if mark := marks[src.path]; src.stamp != "" && mark.Stamp == src.stamp && json.Unmarshal(mark.Outcome, &known) == nil {
			usable = in.add(src.path, known) || usable
			unchanged = append(unchanged, src)
		} else {
			changed = append(changed, src)
		}
	}
	return changed, unchanged, usable
}

// Probe says cheaply, and with no store, whether an ingest of the paths would
// read anything. If not, it returns what [Project.Ingest] would, so that a
// mistyped path need not bring a project into being.
func Probe(ctx context.Context, paths ...string) (Ingested, error) {
	// A larger file is taken on trust if its format is known.
	const readWhole = 1 << 20
	sources, result, _ := findSources(ctx, "", paths) // Only a repository can fail.
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(a.size, b.size) })
	for _, src := range sources {
		var usable bool
		if src.size <= readWhole {
			usable = result.add(src.path, outcomeOf(src.read(ctx)))
		} else if _, err := host.Formats().Heads(src.path); err != nil {
			result.add(src.path, outcomeOf(transcript.File{}, err))
		} else {
			usable = true
		}
		if usable || ctx.Err() != nil {
			return Ingested{}, ctx.Err()
		}
	}
	return result, result.nothingUsable()
}
