package recall

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

// story is a session that starts with a failed command.
type story []memory.Row

func (s story) calls(call memory.Row, output string, failed bool) story {
	call.Role, call.CallID = memory.RoleCall, fmt.Sprint(len(s))
	return append(slices.Clone(s), call, memory.Row{Role: memory.RoleResult, CallID: call.CallID, Action: call.Action, Text: output, Failed: failed})
}

func (s story) runs(line, output string) story {
	return s.calls(memory.Row{Action: memory.ActionRun, Text: line}, output, false)
}

func (s story) fails(line, output string) story {
	return s.calls(memory.Row{Action: memory.ActionRun, Text: line}, output, true)
}

func (s story) edits(file string) story {
	return s.calls(memory.Row{Action: memory.ActionEdit, Paths: []string{file}}, "Done.", false)
}

const refused = "Error: connect ECONNREFUSED 127.0.0.1:5432"

var noDatabase = story{}.fails("pnpm test", refused)

func TestWhatCountsAsAFix(t *testing.T) {
	noScript := story{}.runs("pnpm lint 2>&1 | tail", `ERR_PNPM_NO_SCRIPT Missing script: lint`)
	for want, s := range map[string]story{
		"It ran: “docker compose up -d db”\nThe same command then worked": noDatabase.runs("ls", "a").runs("docker compose up -d db", "").runs("pnpm test", "ok"),
		"It edited: “.env.test”":                                          noDatabase.edits(".env.test").runs("pnpm test", "ok"),
		"This then worked: “DB_PORT=5433 pnpm test”":                      noDatabase.fails("pnpm test", refused).runs("DB_PORT=5433 pnpm test", "ok"),
		"This then worked: “npx biome lint .”":                            noScript.runs("npx biome lint .", "Checked 3 files."),
		"This then worked: “python3 tools/report.py”":                     story{}.fails("python tools/report.py", "sh: 1: python: not found").runs("python3 tools/report.py", ""),
		"This then worked: “mise exec -- go vet”":                         story{}.fails("go test", "zsh:1: command not found: go").runs("which go", "").runs("mise exec -- go vet", ""),
	} {
		if found := fixAfter(s, 1); assert.NotNil(t, found, want) {
			assert.Contains(t, found.String(), want)
		}
	}
}

func TestWhatIsNoFix(t *testing.T) {
	for why, s := range map[string]story{
		"another job":              noDatabase.runs("pnpm build", "ok"),
		"fewer tests":              noDatabase.runs("pnpm test -t parser", "ok"),
		"a pipe hides the failure": noDatabase.runs("pnpm test 2>&1 | tail", refused),
		"a filter hides all":       noDatabase.runs("pnpm test | grep parser", ""),
		"it was only chatter":      noDatabase.runs("pnpm test", refused+"\nok"),
		"it never failed":          story{}.runs("cat old.log", refused).runs("cat old.log", ""),
		"a check is switched off":  story{}.fails("git commit -m x", "hook: cannot run the linter").runs("git commit -m x --no-verify", ""),
		"the error names the file": story{}.fails("make", "cannot parse rules.yml here").edits("conf/rules.yml").runs("make", ""),
		"a file was looked for":    story{}.fails("ls docs", "ls: docs: No such file or directory").runs("ls docs", "a"),
	} {
		assert.Nil(t, fixAfter(s, 1), why)
	}
}

func TestWhichFailuresAreOneError(t *testing.T) {
	same := func(lineA, outputA, lineB, outputB string) bool {
		a, okA := failureOf(lineA, outputA)
		b, okB := failureOf(lineB, outputB)
		require.True(t, okA && okB, outputA)
		return a.sameAs(b)
	}
	assert.True(t, same("git pull", "fatal: Unable to create '/a/one/.git/index.lock': File exists.",
		"git add .", "Exit code 128\n\x1b[31mfatal: Unable to create '/b/two/.git/index.lock': File exists.\x1b[0m"))
	assert.True(t, same("psql -c x", "(eval):1: command not found: psql", "./seed.sh", "zsh:7: command not found: psql"))
	assert.True(t, same("make", "2026-03-02T09:00:01Z lock held by pid 41: timed out after 30.2s", "make", "2026-04-01T10:00:00Z lock held by pid 977: timed out after 31s"))
	assert.False(t, same("make", "connect ECONNREFUSED 127.0.0.1:5432 for db", "make", "connect ECONNREFUSED 127.0.0.1:6379 for db"))
	assert.False(t, same("go test", "open x: permission denied", "terraform plan", "open x: permission denied"))

	for _, output := range []string{
		"", "12 passed", "[test] ERROR task failed", "--- FAIL: TestCannotParse (0.00s)\nFAIL\nexit status 1",
		"src/a.ts(3,1): error TS2304: Cannot find name 'x'.", "error: cannot find value `x` in this scope\n --> src/a.rs:3:1",
		"error: failed to push some refs to 'origin'", "[mem:begin]\nThe error: cannot reach the server\n[mem:end]",
	} {
		_, ok := failureOf("make", output)
		assert.False(t, ok, output)
	}
}
