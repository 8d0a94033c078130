package levels

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"iter"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/transcript"
)

// source is something that gives rows.
type source struct {
	path string
	// stamp changes whenever the content does. A source without one is always read.
	stamp   string
	size    int64
	changed time.Time
	read    func(context.Context) (transcript.File, error)
}

// findSources finds the files at and under the paths, and the commit messages of
// repo unless that is "". The result has the problems that it met.
func findSources(ctx context.Context, repo string, paths []string) (sources []source, result Ingested, err error) {
	files, errs := host.Formats().Walk(paths)
	result.Problems = []Problem{}
	for _, err := range errs {
		result.skip(problemOf(err))
	}
	now := time.Now()
	for _, file := range files {
		src := source{path: file.Path, read: func(ctx context.Context) (transcript.File, error) { return readFile(ctx, file) }}
		if file.Info != nil {
			src.stamp, src.size, src.changed = fileStamp(file.Info, now), file.Info.Size(), file.Info.ModTime()
		}
		if file.Superseded && src.stamp != "" {
			src.stamp += fmt.Sprintf(" undone from %d", file.UndoneFrom)
		}
		sources = append(sources, src)
	}
	if repo != "" {
		var commits transcript.File
		commits.Rows, err = transcript.Commits(ctx, repo)
		sources = append(sources, source{path: repo, read: func(context.Context) (transcript.File, error) { return commits, nil }})
	}
	return sources, result, err
}

// readFile reads a file's rows. A name can be any bytes, but the log holds only UTF-8.
func readFile(ctx context.Context, found transcript.Found) (transcript.File, error) {
	file, err := host.Formats().ReadFound(ctx, found)
	if !utf8.ValidString(found.Path) {
		for i := range file.Rows {
			row := &file.Rows[i]
			row.Source, row.Session = strings.ToValidUTF8(row.Source, "\ufffd"), strings.ToValidUTF8(row.Session, "\ufffd")
		}
	}
	return file, err
}

// fileStamp identifies a version of a file, and of the readers. A file written within
// the current tick of its file system's clock could change again unseen, so it gets none.
func fileStamp(info fs.FileInfo, now time.Time) string {
	tick := 20 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if now.Sub(info.ModTime()).Abs() < tick {
		return ""
	}
	stamp := fmt.Sprintf("%s %d %d", transcript.Version, info.Size(), info.ModTime().UnixNano())
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		stamp += fmt.Sprintf(" %d %d", changeTime(stat), stat.Ino)
	}
	return stamp
}

// reading is a source and what it gave.
type reading struct {
	source
	file transcript.File
	err  error
}

const mostAhead, bytesAhead = 64, 24 << 20

// readAhead reads sources on every core, and yields them in order. It stays a
// few sources ahead of its consumer, which bounds the memory in use, and further if they
// are small, so that reading goes on while a batch is written. The error is a reader's
// panic or the context's end, either of which says nothing of the source.
func readAhead(ctx context.Context, sources []source) iter.Seq2[reading, error] {
	return func(yield func(reading, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()

		cores := min(runtime.GOMAXPROCS(0), 8)
		busy := make(chan struct{}, cores)
		type result struct {
			reading
			panicked error
		}
		results := make([]chan result, len(sources))
		start := func(i int) {
			results[i] = make(chan result, 1)
			running.Go(func() {
				read := reading{source: sources[i]}
				busy <- struct{}{}
				panicked := beside.Catch(func() error {
					read.file, read.err = read.read(ctx)
					return nil
				})
				<-busy
				results[i] <- result{read, panicked}
			})
		}
		started, ahead := 0, int64(0)
		for i := range sources {
			for ; started < len(sources) && (started < i+3*cores || started < i+mostAhead && ahead < bytesAhead); started++ {
				start(started)
				ahead += sources[started].size
			}
			ahead -= sources[i].size
			if next := <-results[i]; !yield(next.reading, cmp.Or(next.panicked, ctx.Err())) {
				return
			}
		}
	}
}
