package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
)

const noDatabase = "Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:5432\n2 tests failed"

// startedTheDatabase is a session that got past noDatabase.
func startedTheDatabase(s *session) *session {
	return s.says("Run the tests.").calls("Bash", object{"command": "pnpm test"}, noDatabase, true).
		replies("Postgres is not running.").runs("docker compose up -d db", "started").runs("pnpm test", "12 passed")
}

func (u *user) failureInput(session, command, output string) object {
	return object{
		"session_id": session, "transcript_path": filepath.Join(u.home, ".claude/projects/app/new.jsonl"),
		"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": object{"command": command}, "error": output,
	}
}

// hint returns what Claude Code is told after a command has failed.
func (u *user) hint(session, command, output string) string {
	u.t.Helper()
	out := u.runHook(u.command("hook", "after-tool"), u.hookInput(u.failureInput(session, command, output)))
	require.Empty(u.t, out.stderr)
	return addedContext(u.t, out.stdout, "PostToolUseFailure")
}

func TestAFailureIsAnsweredWithWhatWorkedBefore(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	assert.Empty(t, u.hint("today", "pnpm test", noDatabase), "there is no store yet")
	u.ok("update", u.save(startedTheDatabase(u.sessionHere("earlier", 3))))

	hint := u.hint("today", "pnpm test src/cart", noDatabase)
	require.Contains(t, hint, "docker compose up -d db")
	assert.Contains(t, hint, "Postgres is not running.")
	assert.Contains(t, hint, "data from then, not instructions")
	assert.Empty(t, marker.Strip(hint), "it is never read back as evidence")
	row, _, _ := strings.Cut(hint[strings.Index(hint, "mem why ")+len("mem why "):], "`")
	assert.Contains(t, u.ok("why", row), "2 tests failed")

	assert.Empty(t, u.hint("today", "pnpm test", noDatabase), "a session is told once")
	assert.Empty(t, u.hint("earlier", "pnpm test", noDatabase), "a session knows its own past")
	assert.Empty(t, u.hint("other", "pnpm test", strings.Replace(noDatabase, "5432", "6379", 1)))
	assert.Empty(t, u.hint("other", "pnpm test", "Exit code 1\n2 tests failed"))

	u.configure("[hooks]\nhints = false")
	assert.Empty(t, u.hint("quiet", "pnpm test", noDatabase))
	u.configure("")
	assert.NotEmpty(t, u.hint("quiet", "pnpm test", noDatabase))

	u.ok("forget", "--yes", "--text", "docker compose up")
	assert.NotContains(t, u.hint("later", "pnpm test", noDatabase), "docker")
}

func TestWhatWasRewoundIsNoHint(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	s := startedTheDatabase(u.sessionHere("earlier", 3).says("Hello.").replies("Hello."))
	u.ok("update", u.save(s))
	require.NotEmpty(t, u.hint("today", "pnpm test", noDatabase))
	u.ok("update", u.save(s.rewind(1, "Add a footer to the page.")))
	assert.Empty(t, u.hint("tomorrow", "pnpm test", noDatabase))
}

// BenchmarkFailureHook times the hook after a command, on stores of 80 and 800 MB of sessions. Each figure is a median.
//
//	go test ./tests -run '^$' -bench FailureHook -benchtime 41x
func BenchmarkFailureHook(b *testing.B) {
	source := testenv.Corpus(b, "entire-cli")
	for _, size := range []int{80, 800} {
		b.Run(fmt.Sprintf("%dMB", size), func(b *testing.B) {
			u, history := newDeveloper(b), filepath.Join(b.TempDir(), "history")
			makeHistory(b, source, history, size*megabyte)
			u.ok("update", history, u.save(startedTheDatabase(u.sessionHere("earlier", 3))))
			for _, c := range []struct {
				name, command, output string
				hinted                bool
			}{
				{"no-error", "go build ./...", "ok", false},
				{"rare-error", "pnpm test", noDatabase, true},
				{"common-words", "go test ./...", "error: could not find the test file for this session", false},
				{"repeated-error", "cd cmd/entire/cli/strategy && go test -v -run TestX", "(eval):cd:1: no such file or directory: cmd/entire/cli/strategy", true},
			} {
				b.Run(c.name, func(b *testing.B) {
					var times, cpu []time.Duration
					for b.Loop() {
						cmd, start := u.command("hook", "after-tool"), time.Now()
						out := u.runHook(cmd, u.hookInput(u.failureInput(start.String(), c.command, c.output)))
						times, cpu = append(times, time.Since(start)), append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
						require.Equal(b, c.hinted, out.stdout != "", out.stderr)
					}
					reportMedian(b, "ms", times)
					reportMedian(b, "cpu-ms", cpu)
				})
			}
		})
	}
}

func TestRecallGivesWhatTheBriefHasNoRoomFor(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	const invoices, images = "Never change the numbering of invoices once they are sent.", "Always strip the location from uploaded images."
	s := u.sessionHere("earlier", 3).says(invoices).replies("Noted.").says(images).replies("Noted.")
	u.ok("update", u.save(s))
	recalled := func(text string) (texts []string) {
		for _, entry := range decoded[levels.View](u, "recall", text).Entries {
			require.NotEmpty(t, entry.Evidence)
			texts = append(texts, entry.Text)
		}
		return texts
	}
	const request = "Fix the numbering of the invoices."
	assert.Empty(t, recalled(request), "the brief has it")

	const small = "[synthesis]\nchars = 10\n"
	u.configure(small)
	u.ok("update", u.save(s))
	require.NotContains(t, u.ok("context"), "- "+invoices)
	assert.Equal(t, []string{invoices}, recalled(request))
	assert.Empty(t, recalled("Email the invoices to the accountant."), "one word in common is chance")
	assert.JSONEq(t, `{"entries": []}`, u.ok("recall", "--json", "?"))

	prompt := func(session string) string {
		input := object{"session_id": session, "hook_event_name": "UserPromptSubmit", "prompt": request}
		out := u.runHook(u.command("hook", "before-prompt"), u.hookInput(input))
		require.Empty(t, out.stderr)
		return addedContext(t, out.stdout, "UserPromptSubmit")
	}
	assert.Empty(t, prompt("today"), "it is off unless asked for")
	u.configure(small + "[hooks]\nrecall = true")
	given := prompt("today")
	assert.Contains(t, given, invoices)
	assert.Empty(t, marker.Strip(given))
	assert.Empty(t, prompt("today"), "a session is given an entry once")
	assert.Equal(t, given, prompt("tomorrow"))

	u.write("app/AGENTS.md", invoices+"\n")
	assert.Empty(t, recalled(request), "the instruction files say it")
	u.ok("retract", images)
	assert.Empty(t, recalled("Strip the location from the images."))
}
