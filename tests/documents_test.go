package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/levels"
)

func TestAnEditedDocumentTakesItsOldEntriesAway(t *testing.T) {
	t.Parallel()
	const (
		storage = "We decided to use SQLite instead of Postgres, because it needs no server."
		retries = "We chose exponential backoff instead of fixed delays, because the upstream throttles."
	)
	u := newUser(t)
	edit := func(content string) string { return u.ok("update", u.write("notes.md", content)) }
	first := "# Design\n\n" + storage + "\n\n" + retries + "\n\n# Ports\n\nThe preview listens on port 3000.\n"
	assert.Contains(t, edit(first), retries)
	old := u.entryWith("", "backoff")

	printed := edit("# Design\n\n" + storage + "\n\n# Ports\n\nThe preview listens on port 4000.\n")
	assert.Contains(t, printed, storage, "it is still in the section that changed")
	assert.NotContains(t, printed, retries)
	answer := u.ok("ask", "which port does the preview listen on?")
	assert.Contains(t, answer, "port 4000")
	assert.NotContains(t, answer, "port 3000")
	assert.Equal(t, levels.IsFormer, decoded[levels.Explanation](u, "why", old.ID).Standing)
	assert.NotEmpty(t, u.found("backoff"), "the row stays")

	u.rebuildFromLog()
	assert.NotContains(t, u.ok("show", "3-decisions"), retries)
	assert.Contains(t, edit(first), retries, "the edit is undone")
	u.ok("verify")
}

func TestAskDoesNotReadAWithdrawnSection(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.write("a.md", "The preview listens on port 3000.\n"))
	u.ok("update", u.write("a.md", "See the wiki.\n"))
	assert.Zero(t, decoded[levels.Answer](u, "ask", "which port does the preview listen on?").Turns)
}

func TestASectionThatMovesToAnotherDocumentStays(t *testing.T) {
	t.Parallel()
	const section = "# Storage\n\nWe decided to use SQLite instead of Postgres, because it needs no server.\n"
	u := newUser(t)
	u.ok("update", u.write("a.md", section))
	assert.Contains(t, u.ok("update", u.write("b.md", section), u.write("a.md", "See b.md.\n")), "SQLite")
}

func TestARetractionOutlivesAnEditOfItsSection(t *testing.T) {
	t.Parallel()
	const section = "# Storage\n\nWe decided to use SQLite instead of Postgres, because it needs no server.\n"
	u := newUser(t)
	u.ok("update", u.write("a.md", section))
	u.ok("retract", u.entryWith("", "SQLite").ID)
	assert.NotContains(t, u.ok("update", u.write("a.md", section+"\nSee the wiki.\n")), "SQLite")
}
