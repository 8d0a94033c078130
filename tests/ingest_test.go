package tests

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/levels"
)

func TestNothingUsableSaysWhy(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	assert.Contains(t, u.fails(1, "update", t.TempDir()), "found no transcript or document")
	assert.Contains(t, u.fails(1, "update", u.write("empty.jsonl", "")), "1 file, empty or with no message")
}

func TestAPrintedMemoryGivesNoRow(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	printed := u.ok("update", u.save(firstDay()))
	pasted := u.save(newSession("second", "2026-03-03").says(printed))
	assert.Zero(t, decoded[levels.Ingested](u, "ingest", pasted, u.write("memory.md", printed), u.save(firstDay())).Rows)
}

func TestFilesWithNoTimesAreReadInOrderOfName(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for i := 1; i <= 6; i++ {
		u.write(fmt.Sprintf("chats/%d.json", i), fmt.Sprintf(`[{"role":"user","content":"Always run the dev server on port %d000."}]`, i))
	}
	u.ok("update", filepath.Join(u.home, "chats"))
	assert.Equal(t, []string{"Always run the dev server on port 6000."}, u.entryTexts("1-rules"))
}
