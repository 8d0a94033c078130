package levels

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/clock"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// embeddedChunkChars is the size of the embedded client's chunks. It has no
// window to fit, so they are large.
const embeddedChunkChars = 400_000

// chunk is consecutive rows whose text has not been read yet.
type chunk []store.RowInfo

func (c chunk) id() memory.SHA { return memory.InputID(shasOf(c)) }

func chunkIDs(chunks []chunk) []memory.SHA { return lists.Map(chunks, chunk.id) }

// planChunks divides the rows of a set that are of the given kinds, or all with
// none given, and leaves out the chunks that the set skips.
func (p *Project) planChunks(set log.RowSet, reads []memory.Kind) ([]chunk, error) {
	rows, err := p.Store.RowsBetween(set.From, set.To)
	if err != nil {
		return nil, err
	}
	chunks := divide(rowsOfSet(rows, reads, set), set.ChunkChars)
	return chunks[min(set.Skip, len(chunks)):], nil
}

// rowsOfSet returns those of the rows that a run is sent, in the order that it reads them.
func rowsOfSet(rows []store.RowInfo, reads []memory.Kind, set log.RowSet) []store.RowInfo {
	rows = keepWanted(rows, reads, set)
	for i := range rows {
		if !set.Future.IsZero() && !rows[i].Time.Before(set.Future) {
			rows[i].Time = time.Time{}
		}
	}
	// Rows of one instant stay in the order of their file. Of rows with no time,
	// the order of ingest is all that says which is later.
	slices.SortFunc(rows, func(a, b store.RowInfo) int {
		if byTime := a.Time.Compare(b.Time); byTime != 0 {
			return byTime
		}
		if set.ByContent {
			return byContent(a, b)
		}
		if a.Time.IsZero() {
			return cmp.Compare(a.N, b.N)
		}
		return cmp.Or(cmp.Compare(a.Session, b.Session), cmp.Compare(a.N, b.N))
	})
	return rows
}

// byContent orders rows of one instant as every machine does, in whatever order it got them.
func byContent(a, b store.RowInfo) int {
	if a.Session == "" && b.Session == "" {
		// Two machines can have read one section of a document at different lines.
		return cmp.Compare(a.SHA, b.SHA)
	}
	// The rows of one line travel together, and so keep their order.
	return cmp.Or(cmp.Compare(a.Session, b.Session), cmp.Compare(path.Base(a.Source), path.Base(b.Source)),
		cmp.Compare(a.Line, b.Line), cmp.Compare(a.N, b.N))
}

// keepWanted deletes the rows that a run is not sent: those of other kinds than
// it reads, and those that its set passes over. The store's erasure goes by the same rule.
func keepWanted(rows []store.RowInfo, reads []memory.Kind, set log.RowSet) []store.RowInfo {
	question := memory.Question{Reads: reads}
	return slices.DeleteFunc(rows, func(r store.RowInfo) bool {
		return set.PassesOver(r.N, r.Time) || !question.Wants(&memory.Row{Role: r.Role, Closing: r.Closing, Failed: r.Failed})
	})
}

// divide closes each chunk before the row that would take it past limit
// characters. A longer row rides alone.
func divide(rows []store.RowInfo, limit int) []chunk {
	var chunks []chunk
	start, size := 0, 0
	for i, row := range rows {
		if i > start && size+row.Chars > limit {
			chunks, start, size = append(chunks, rows[start:i]), i, 0
		}
		size += row.Chars
	}
	if start < len(rows) {
		chunks = append(chunks, rows[start:])
	}
	return chunks
}

// readChunks reads each chunk from the log when its turn comes. A row that is
// dated in the future loses its date, or it would outlast all that is said until then.
func (p *Project) readChunks(chunks []chunk) iter.Seq2[loop.Input, error] {
	return func(yield func(loop.Input, error) bool) {
		for i, c := range chunks {
			rows, err := p.Store.ReadRows(c)
			for j := range rows {
				rows[j].Time = clock.Believed(rows[j].Time)
			}
			if !yield(loop.Input{Rows: rows, More: i+1 < len(chunks)}, err) || err != nil {
				return
			}
		}
	}
}
