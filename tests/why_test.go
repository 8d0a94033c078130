package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
)

// entryWith returns the one entry of a query's memory, or the project's, that has a phrase.
func (u *user) entryWith(query, phrase string) levels.EntryView {
	u.t.Helper()
	var entries []levels.EntryView
	for _, entry := range decoded[levels.View](u, strings.Fields("show "+query)...).Entries {
		if strings.Contains(entry.Text, phrase) {
			entries = append(entries, entry)
		}
	}
	require.Len(u.t, entries, 1, "entries with %q", phrase)
	return entries[0]
}

func TestWhyShowsTheEvidenceAfterTheTranscriptIsGone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.save(newSession("one", "2026-03-02").
		says("Add the date library.").replies("I installed it with npm.").
		says("Always use pnpm in this repository, never npm.").
		runs("pnpm add dayjs", "done \x1b[31m").replies("Switched to pnpm."))
	u.ok("update", path)
	require.NoError(t, os.Remove(path))
	rule := u.entryWith("1-rules", "pnpm")

	printed := u.ok("why", strings.ToUpper(rule.ID[:5]))
	for _, want := range []string{path + ":3", "  2 assistant: I installed it with npm.", "> 3 user: Always use pnpm", "  6 assistant: Switched"} {
		assert.Contains(t, printed, want)
	}
	assert.Equal(t, printed, u.ok("why", rule.Text))

	result := decoded[[]levels.Match](u, "search", "done", "--role", "result")[0]
	row := decoded[levels.Explanation](u, "why", string(result.SHA))
	assert.Equal(t, levels.IsRow, row.Standing)
	assert.Equal(t, 5, row.Evidence[0].Line)
	assert.NotContains(t, u.ok("why", result.ID), "\x1b")

	assert.Contains(t, u.fails(1, "why", "00000000"), `"00000000": not in the store`)
	assert.Contains(t, u.fails(1, "why", ""), `entry ""`)
}

func TestOnlyTheLatestValueIsCurrentAndTheOthersAreHistory(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, day := range []int{3, 5, 4} {
		s := newSession(fmt.Sprint("day", day), fmt.Sprint("2026-03-0", day))
		u.ok("update", u.save(s.says(fmt.Sprintf("Always run the dev server on port %d000.", day)).replies("Understood.")))
	}

	current := u.entryWith("", "port")
	assert.Contains(t, current.Text, "5000")
	var replaced []string
	for _, former := range decoded[levels.Explanation](u, "why", current.ID).Replaces {
		replaced = append(replaced, former.Text[strings.Index(former.Text, "port"):]+" "+former.Evidence[0].Session)
	}
	assert.Equal(t, []string{"port 4000. day4", "port 3000. day3"}, replaced)

	var changes []string
	events := decoded[[]levels.Event](u, "history", "1-rules")
	for _, event := range events {
		changes = append(changes, string(event.Change)+event.Text[strings.Index(event.Text, " port"):])
	}
	assert.Equal(t, []string{"outdated port 4000.", "entered port 5000.", "left port 3000.", "entered port 3000."}, changes)
	assert.Equal(t, levels.IsFormer, decoded[levels.Explanation](u, "why", events[2].ID).Standing)
	assert.Len(t, decoded[[]levels.Event](u, "history", "--limit", "1"), 1)
	assert.Contains(t, u.ok("history"), "in place of: Always run the dev server on port 3000.")

	answer := u.ok("ask", "Which port does the dev server run on?")
	assert.Contains(t, answer, "port 5000")
	assert.NotContains(t, answer, "port 3000")
	assert.NotContains(t, answer, "port 4000")
	assert.Len(t, u.found("port", "--level", "0"), 3)
}
