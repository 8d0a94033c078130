package host

import (
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

// Older versions of Codex write an event that takes back a number of turns. Newer ones
// number their records, and go on in a new file whose first line says from which record.

const uuidSize = 36

// codexPart reads a name such as "rollout-TIME-THREAD_PART.jsonl". The first part has only
// the thread's id. Both ids start with the time when they were made.
func codexPart(name string) (thread, part string) {
	name, _, _ = strings.Cut(name, ".jsonl")
	name, part, _ = strings.Cut(name, "_")
	if !strings.HasPrefix(name, "rollout-") || len(name) < uuidSize || part != "" && !isUUID7(part) {
		return "", ""
	}
	return name[len(name)-uuidSize:], part
}

// readBase reads the history that a rollout refers to and does not repeat. Only a
// whole conversation needs that, since an ingest finds each file by itself.
func (c *codexReader) readBase(base jsonscan.Value) {
	b, id := c.b, base.Get("thread_id").Str()
	b.Header.FirstRecord = base.Get("end_ordinal_exclusive").Int()
	if b.Whole == nil || !isUUID7(id) {
		return
	}
	dir := filepath.Dir(b.Next.Source)
	files := place(dir, "", "*.jsonl*").files()
	if home, _, ok := strings.Cut(strings.Replace(dir+"/", "/archived_sessions/", "/sessions/", 1), "/sessions/"); ok {
		files = append(files, place(home, "", "sessions/*/*/*/*.jsonl*", "archived_sessions/*.jsonl*").files()...)
	}
	for _, path := range files {
		if strings.Contains(filepath.Base(path), id+".jsonl") {
			b.ReadEarlier(path, b.Header.FirstRecord)
			return
		}
	}
}

func (c *codexReader) rollBack(turns int) {
	if n := min(turns, len(c.prompts)); n > 0 {
		c.b.Rewind(c.prompts[len(c.prompts)-n])
		c.prompts = c.prompts[:len(c.prompts)-n]
	}
}

// noteUndone notes the first record that a later file takes back.
func (c *codexReader) noteUndone(rec *transcript.Record) {
	if !c.undone && rec.Get("ordinal").Int() >= c.b.UndoneFrom {
		c.undone, c.undoneFrom = true, c.b.Messages()
	}
}

func (c *codexReader) End() {
	if c.undone {
		c.b.Rewind(c.undoneFrom)
	}
}
