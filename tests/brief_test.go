package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/internal/testenv"
)

// briefOf is the JSON form of a brief.
type briefOf struct {
	Text    string
	LeftOut []struct{ Text, Reason string } `json:"left_out"`
}

// reasonFor returns why the entry with these words is left out of the brief, or "shown".
func (u *user) reasonFor(words string) string {
	u.t.Helper()
	b := decoded[briefOf](u, "context")
	for _, omission := range b.LeftOut {
		if strings.Contains(omission.Text, words) {
			return omission.Reason
		}
	}
	require.Contains(u.t, b.Text, words)
	return "shown"
}

func TestTheBriefLeavesOutWhatIsStatedOrGone(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	file := u.write("app/src/gen/client.ts", "")
	u.keep(u.sessionHere("first", 1).says("Fix the build.").runs("pnpm test", "12 passed").replies("Done.").
		says(pnpmRule).replies("Understood.").says("Never edit src/gen/client.ts by hand.").replies("Understood."))
	u.ok("update")
	for _, words := range []string{"pnpm test", "never npm", "by hand"} {
		assert.Equal(t, "shown", u.reasonFor(words))
	}

	u.write("app/AGENTS.md", "# Notes\n\n- Use pnpm in this repository, never npm\n")
	u.write("app/CLAUDE.md", "Run the tests with `pnpm test`.\n")
	require.NoError(t, os.Remove(file))
	assert.Equal(t, "already_stated", u.reasonFor("pnpm test"))
	assert.Equal(t, "already_stated", u.reasonFor("never npm"))
	assert.Equal(t, "missing_file", u.reasonFor("by hand"))
	assert.Contains(t, u.ok("context"), "Left out 3 entries")
	assert.Contains(t, u.ok("show"), "by hand")
}

func TestTheBriefLeavesOutOldWorkAndOtherBranches(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	gittest.Run(t, u.dir, "switch", "-qc", "queue")
	gittest.Commit(t, u.dir, "Try a queue")
	u.keep(u.sessionHere("old", 31).says("Look at the site.").replies("Looked.").says("TODO: write the sitemap generator for the docs site."))
	branch := u.sessionHere("branch", 2)
	branch.branch = "queue"
	u.keep(branch.says("Look at the jobs.").replies("Looked.").says(pnpmRule).replies("Yes.").
		says("We decided to use Redis instead of Postgres for the queue, because polling was slow.").replies("Done.").
		says("TODO: send the retry metrics to the dashboard."))
	u.ok("update")
	reasons := func() []string {
		return []string{u.reasonFor("sitemap"), u.reasonFor("Redis"), u.reasonFor("retry metrics"), u.reasonFor("never npm")}
	}

	assert.Equal(t, []string{"stale", "shown", "shown", "shown"}, reasons())
	gittest.Run(t, u.dir, "switch", "-q", "main")
	assert.Equal(t, []string{"stale", "other_branch", "other_branch", "shown"}, reasons())
	gittest.Run(t, u.dir, "merge", "-q", "queue")
	assert.Equal(t, []string{"stale", "shown", "shown", "shown"}, reasons())
}

func TestTheBriefAddsANeededQueryThatTheGateLeftUnread(t *testing.T) {
	t.Parallel()
	u, server := extractedFive(t, 0, 1, 2, 3, 4)
	server.script(endAtTurnTwo)
	require.NotContains(t, u.ok("synthesize"), facts[4].text)
	assert.Contains(t, u.ok("context"), facts[4].text)
}

func TestTheBriefHasNoRetractedEntryBeforeOrAfterAnUpdate(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.keep(u.sessionHere("first", 2).says(pnpmRule).says("Never deploy on a Friday."))
	u.ok("update")
	u.ok("retract", pnpmRule)
	assert.NotContains(t, u.ok("context"), "- "+pnpmRule)
	u.keep(u.sessionHere("second", 1).says("Never round a price before the total."))
	u.ok("update")
	assert.NotContains(t, u.ok("context"), "- "+pnpmRule)
	assert.Contains(t, u.ok("context"), "Never deploy")
}

func TestAHandoverIsGivenOnce(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.write("app/.claude/state/session/handover.md", "# Handover\n\nThe cache work is half done.\n")
	assert.Contains(t, u.ok("context"), "half done")
	assert.NotContains(t, u.hook("session-start", object{"source": "compact"}), "half done")
	assert.Contains(t, u.hook("session-start", object{"source": "resume"}), "A handover is waiting")
	assert.Contains(t, u.hook("session-start", nil), "half done")
	assert.Empty(t, u.hook("session-start", nil))

	u.write("app/.claude/state/session/handover.md", strings.Repeat("A long line of it.\n", 1000))
	assert.Contains(t, u.hook("session-start", nil), "mem handover load")
	assert.Contains(t, u.ok("handover", "load"), "A long line")
}

func TestExportKeepsTheRestOfTheFile(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.ok("update", u.save(firstDay()))
	u.ok("pin", "Ask @maintainers first.")
	u.ok("pin", "--global", "I prefer short answers.")
	const ours = "# Ours\r\n\r\nKeep  this.\r\n"
	path := u.write("app/AGENTS.md", ours)

	u.ok("export", "AGENTS.md")
	assert.Contains(t, u.ok("export", "AGENTS.md"), "up to date")
	written := snapshot(t, u.dir)["AGENTS.md"]
	assertInOrder(t, written, ours+"\r\n<!-- mem:begin -->", "Ask `@maintainers` first.", pnpmRule, "<!-- mem:end -->\r\n")
	assert.NotContains(t, written, "short answers")
	assert.Equal(t, "already_stated", u.reasonFor("never npm"))

	require.NoError(t, os.WriteFile(path, []byte(written+"After."), 0o600))
	u.ok("update", u.save(secondDay()))
	u.ok("export", path)
	assertInOrder(t, snapshot(t, u.dir)["AGENTS.md"], ours, "generated client", "<!-- mem:end -->\r\nAfter.")
}

// BenchmarkSessionStart times the hook as a host waits for it, in a git
// repository, on stores of 8, 80 and 800 MB of sessions. Each figure is a median.
//
//	go test ./tests -run '^$' -bench SessionStart -benchtime 30x
func BenchmarkSessionStart(b *testing.B) {
	source := testenv.Corpus(b, "entire-cli")
	for _, size := range []int{8, 80, 800} {
		b.Run(fmt.Sprintf("%dMB", size), func(b *testing.B) {
			u, history := newDeveloper(b), filepath.Join(b.TempDir(), "history")
			makeHistory(b, source, history, size*megabyte)
			u.ok("update", history)
			for i := range 50 {
				u.ok("pin", fmt.Sprintf("Service %d is released on Tuesdays.", i))
			}
			u.write("app/AGENTS.md", strings.Repeat("- Keep each change small, and run the tests before you commit it.\n", 200))
			var times, cpu []time.Duration
			for b.Loop() {
				cmd, start := u.command("hook", "session-start"), time.Now()
				wait, settle := u.startHook(cmd, u.hookInput(nil))
				out := wait()
				times, cpu = append(times, time.Since(start)), append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
				settle()
				require.Contains(b, out.stdout, "## Rules")
			}
			reportMedian(b, "ms", times)
			reportMedian(b, "cpu-ms", cpu)
		})
	}
}
