package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
)

// rebuildFromLog deletes the indexes, and with them every cache.
func (u *user) rebuildFromLog() {
	u.t.Helper()
	require.NoError(u.t, os.RemoveAll(filepath.Join(u.store, "index")))
	u.ok("rebuild")
	u.ok("verify")
}

func TestAPinIsKeptWordForWord(t *testing.T) {
	t.Parallel()
	const line = "Keep  `two  spaces`, <b>and</b> 日本語."
	u := newUser(t)
	pin := decoded[levels.Pin](u, "pin", line)
	assert.Equal(t, pin, decoded[levels.Pin](u, "pin", line), "pinning twice is pinning once")
	assert.Contains(t, u.ok("show"), line, "before there is any memory")

	assert.Contains(t, u.ok("update", u.save(firstDay())), "## Pinned\n\n- "+line)
	u.rebuildFromLog()
	assert.Equal(t, []levels.Pin{pin}, decoded[levels.View](u, "show").Pins)
	assert.Contains(t, u.ok("context"), line)
	assert.Equal(t, []string{line}, u.found("日本語"))
	assert.Contains(t, u.ok("ask", "what about two spaces?"), line)
	assert.Contains(t, u.fails(1, "retract", pin.ID), "mem unpin")

	u.ok("unpin", pin.ID[:4])
	assert.NotContains(t, u.ok("show"), line)
	assert.Contains(t, u.fails(1, "unpin", line), "no pin has")
	events := decoded[[]levels.Event](u, "history")
	assert.Equal(t, []any{levels.Unpinned, line}, []any{events[0].Change, events[0].Text})
	assert.Equal(t, levels.Pinned, events[len(events)-1].Change)
}

func TestManyPinsAreReadFromACacheThatFollowsTheLog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var pins []levels.Pin
	for i := range 20 {
		pins = append(pins, decoded[levels.Pin](u, "pin", fmt.Sprintf("Service %d is called quokka-%[1]d.", i)))
	}
	caches, err := filepath.Glob(filepath.Join(u.store, "cache", "app", "corrections-*"))
	require.NoError(t, err)
	require.Len(t, caches, 1)
	u.ok("unpin", pins[0].ID)
	assert.Equal(t, pins[1:], decoded[levels.View](u, "show").Pins)
	require.NoError(t, os.WriteFile(caches[0], []byte("junk"), 0o600))
	assert.Equal(t, pins[1:], decoded[levels.View](u, "show").Pins)

	u.ok("forget", "--text", "quokka-7", "--yes")
	assert.NotContains(t, u.ok("show"), "quokka-7")
	u.requireNowhere("quokka-7")
}

func TestPinningAnEntryShowsItOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(firstDay()))
	rule := u.entryWith("", "never npm")

	u.ok("pin", rule.ID)
	assert.Equal(t, 1, strings.Count(u.ok("show"), rule.Text))
	why := decoded[levels.Explanation](u, "why", rule.ID)
	assert.Equal(t, levels.IsPinned, why.Standing)
	assert.NotEmpty(t, why.Evidence)

	assert.Contains(t, u.fails(1, "pin", "0123abcd"), `entry "0123abcd"`, "a mistyped id is not pinned as a text")
	assert.Contains(t, u.fails(1, "pin", strings.Repeat("long ", 500)), "the limit is 2000")
	assert.Contains(t, u.fails(2, "pin", " "), "empty")
}

func TestAGlobalPinHoldsForEveryProject(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	u.ok("pin", "--global", "Sign commits with "+secret)
	u.ok("update", "--project", "other", u.save(firstDay()))
	require.NoError(t, os.RemoveAll(filepath.Join(u.store, "index")))

	for _, command := range []string{"show", "pin", "show --project other", "context --project other"} {
		assert.Contains(t, u.ok(strings.Fields(command)...), "Sign commits with [redacted", command)
	}
	assert.NotContains(t, fmt.Sprint(snapshot(t, u.store)), secret)

	u.ok("unpin", decoded[[]levels.Pin](u, "pin")[0].ID)
	assert.NotContains(t, u.ok("show", "--project", "other"), "Sign commits")
}

const twoRules = "Always use tabs in the Makefiles. Never push straight to the main branch."

func TestARetractedEntryStaysOutUntilItIsSaidAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(newSession("one", "2026-03-02").says("Tidy the build.").replies("Done.").says(twoRules).replies("Understood.")))
	tabs := u.entryWith("", "tabs")
	isOut := func(when string) {
		t.Helper()
		for _, command := range []string{"show", "show 1-rules", "context"} {
			assert.NotContains(t, u.ok(strings.Fields(command)...), "- "+tabs.Text, "%s: %s", when, command)
		}
		assert.Empty(t, u.found("tabs", "--level", "1"), when)
		u.entryWith("", "main branch")
	}

	u.ok("pin", tabs.ID)
	u.ok("retract", tabs.ID)
	isOut("at once")
	assert.Equal(t, levels.IsRetracted, decoded[levels.Explanation](u, "why", tabs.ID).Standing)
	assert.Contains(t, u.ok("history"), "retracted "+tabs.Text)
	assert.NotContains(t, u.ok("ask", "Do the Makefiles use tabs?"), "tabs in the Makefiles")

	u.ok("update", u.save(secondDay()))
	isOut("after an update")
	u.rebuildFromLog()
	u.ok("update", u.save(newSession("old", "2026-02-01").says(tabs.Text).replies("Understood.")))
	isOut("after a rebuild, and an older transcript")

	u.ok("update", u.save(newSession("new", "2026-04-01").says(tabs.Text).replies("Understood.")))
	u.entryWith("", "tabs")
	u.ok("verify")
}

func TestRunningARetractedCommandAgainDoesNotBringItBackButAPinDoes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	work := func(day int) {
		s := newSession(fmt.Sprint("day", day), fmt.Sprint("2026-03-0", day)).says("Check it.")
		u.ok("update", u.save(s.runs("go test ./...", "ok").runs("go vet ./...", "").replies("All good.")))
	}
	work(1)
	work(2)
	command := u.entryWith("2-commands", "go test")
	u.ok("retract", command.ID)
	work(3)
	assert.NotContains(t, u.ok("show", "2-commands"), "go test")
	u.entryWith("2-commands", "go vet")

	u.ok("pin", command.ID)
	assert.Contains(t, u.ok("show"), command.Text)
}

func TestAModelCannotRewordARetractedEntryBackIn(t *testing.T) {
	t.Parallel()
	// writing answers level 1 with the entries, and level 2 with the given edit.
	writing := func(level2 string, entries ...string) func(chatRequest) string {
		return func(r chatRequest) string {
			if r.citing(twoRules) == "" {
				return gated(level2, "end")
			}
			return gated("add [1]: "+strings.Join(entries, "\nadd [1]: "), "continue")
		}
	}
	server := newModelServer(t, writing("add [1]: Makefiles get tabs.\nadd [2]", "Use tabs in Makefiles.", "Do not push to main."))
	u := newUser(t)
	asking := func(question string) {
		u.configure("[model]\nbase_url = %q\nname = \"scripted\"\n[[query]]\nid = \"style\"\nquestion = %q\n", server.url, question)
	}
	asking("What is the house style?")
	path := u.save(newSession("one", "2026-03-02").says(twoRules))
	u.ok("update", path)

	retracted := decoded[[]levels.EntryView](u, "retract", u.entryWith("", "Makefiles get tabs.").ID)
	require.Len(t, retracted, 2, "the level 2 entry, and the one that it was made of")
	assert.NotContains(t, u.ok("show", "style"), "tabs")
	u.entryWith("style", "Do not push")

	asking("Which conventions hold?") // a new question reads from the start
	server.script(writing("add [1]", "Indent with tab characters.", "Whitespace is prescribed.", "The main branch takes no direct pushes."))
	u.ok("update", path)
	for _, view := range []levels.View{decoded[levels.View](u, "show"), decoded[levels.View](u, "show", "style")} {
		require.Len(t, view.Entries, 1)
		assert.Equal(t, "The main branch takes no direct pushes.", view.Entries[0].Text)
	}
	assert.NotContains(t, server.seen()[1].text, "tab characters", "level 2 is never shown it")
	u.ok("verify")
}

func TestReviewWalksThroughTheMostRepeatedFirst(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rules := []string{"Always run the linter before you commit.", "Never edit the generated client by hand.",
		"Always write dates in UTC.", "Never log the customer's address.", "Always keep the changelog sorted."}
	for day := 1; day <= len(rules); day++ {
		s := newSession(fmt.Sprint("day", day), fmt.Sprint("2026-03-0", day)).says("Hello.").replies("Hello.")
		for _, rule := range rules[:day] {
			s.says(rule).replies("Understood.")
		}
		u.save(s)
	}
	u.ok("update", filepath.Join(u.home, "transcripts"))
	left := func() (texts []string) {
		for _, entry := range decoded[[]levels.EntryView](u, "review") {
			texts = append(texts, entry.Text)
		}
		return texts
	}
	require.Equal(t, rules, left())
	assert.Contains(t, u.ok("review"), "Reviewed 0 entries; 5 left.", "with no input")

	out := u.feed("what\nkeep\nw\n\nw\nRegenerate the client.\np\r\nskip\nr\n", "review")
	require.Zero(t, out.code, out.stderr)
	for _, want := range []string{"you asked for this in 5 sessions", "> " + rules[0] + " (user, 2026-03-0", `"what" is not one`, "Reviewed 4 entries; 1 left."} {
		assert.Contains(t, out.stdout, want)
	}

	u.rebuildFromLog()
	assert.Equal(t, rules[3:4], left())
	view := decoded[levels.View](u, "show")
	assert.Equal(t, []string{"Regenerate the client.", rules[2]}, []string{view.Pins[0].Text, view.Pins[1].Text})
	printed := u.ok("show")
	assert.Contains(t, printed, rules[0])
	assert.NotContains(t, printed, rules[1])
	assert.NotContains(t, printed, rules[4])
}

func TestHistoryListsARetractionOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.save(firstDay())
	u.ok("update", path)
	rule := u.entryWith("", "never npm")
	u.ok("retract", rule.ID)
	u.ok("retract", rule.ID)
	u.ok("update", path)

	var changes []levels.Change
	for _, event := range decoded[[]levels.Event](u, "history") {
		if event.ID == rule.ID {
			changes = append(changes, event.Change)
		}
	}
	assert.Equal(t, []levels.Change{levels.Retracted, levels.Entered}, changes)
}
