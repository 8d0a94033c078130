//go:build linux

package realhosts

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	rule        = "Never use floats for money in this project."
	checkScript = `#!/bin/sh
[ -f rates.txt ] || { echo "error: cannot load the tax table: no rates are defined" >&2; exit 3; }
echo "ok: 4 checks passed"
`
)

// eachAgent runs a test for one agent after another, since each can keep two cores busy.
func eachAgent(t *testing.T, test func(t *testing.T, u *user)) {
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) { test(t, newUser(t, a)) })
	}
}

func (u *user) install() {
	u.t.Helper()
	u.mem("install", u.agent.name)
	if u.agent.installed != nil {
		u.agent.installed(u)
	}
}

// briefs returns those in a request.
func briefs(r request) []string {
	return regexp.MustCompile(`(?s)\[mem:begin]\n# Memory of shop\n\n##.*?\[mem:end]`).FindAllString(r.text(), -1)
}

// news returns the lines of a request that the one before lacked, such as a tool's result.
func news(requests []request, i int) (lines string) {
	before := requests[i-1].text()
	for line := range strings.Lines(requests[i].text()) {
		if !strings.Contains(before, strings.TrimSpace(line)) {
			lines += line
		}
	}
	return lines
}

// TestSessions goes through a project's first days. Each step builds on those before it.
func TestSessions(t *testing.T) {
	eachAgent(t, func(t *testing.T, u *user) {
		u.install()
		aSessionIsRemembered(t, u)
		theNextSessionKnows(t, u)
		aResumedSessionHasOneBrief(t, u)
		aCompactedSessionIsBriefedAgain(t, u)
		allIsHealthy(t, u)

		u.mem("uninstall", u.agent.name)
		after := u.ask("Rename the basket.")[0]
		assert.Empty(t, briefs(after))
		assert.NotContains(t, after.text(), "Finds what was said")
	})
}

func aSessionIsRemembered(t *testing.T, u *user) {
	a := u.agent
	u.ask(rule+" Now make the checks pass.",
		a.shell("sh check.sh"), a.create(filepath.Join(u.dir, "rates.txt"), "standard 20\n"), a.shell("sh check.sh"),
		reply{text: "The tax table was missing, so I added it."})
	require.Equal(t, "standard 20\n", u.read("shop/rates.txt"))

	// Nothing but the hooks has updated the memory.
	assert.Contains(t, u.mem("show"), rule)
	assert.Contains(t, u.mem("search", "--role", "call", "check.sh"), "sh check.sh")
	assert.Contains(t, u.mem("search", "--role", "result", "tax table"), "cannot load the tax table")
	resumed := u.mem("resume")
	for _, part := range []string{"make the checks pass", "rates.txt", "check.sh"} {
		assert.Contains(t, resumed, part)
	}
}

func theNextSessionKnows(t *testing.T, u *user) {
	// The agent's shell, with its sandbox, must be able to do all that the brief recommends.
	brief := u.mem("context", "--host", u.agent.name)
	id := regexp.MustCompile(`\b[0-9a-f]{8}\b`).FindString(brief[strings.Index(brief, rule):])
	fill := strings.NewReplacer(" ID", " "+id, " TEXT", " floats", " NAME", " 1-rules")
	script := "set -e\n"
	for _, command := range regexp.MustCompile("`(mem [^`]+)`").FindAllStringSubmatch(brief, -1) {
		script += fill.Replace(command[1]) + " >/dev/null\n"
	}
	require.Contains(t, script, "mem resume")
	require.Contains(t, script, "mem why")
	u.write("shop/recommended.sh", script+"echo all of them worked\n")

	require.NoError(t, os.Remove(filepath.Join(u.dir, "rates.txt")))
	requests := u.ask("Add a discount to the basket, and do not touch the checkout page.",
		u.agent.mcp("search", object{"query": "tax table"}), u.agent.shell("sh recommended.sh"),
		u.agent.shell("sh check.sh"))
	require.Len(t, briefs(requests[0]), 1)
	assert.Contains(t, briefs(requests[0])[0], rule)
	assert.Contains(t, news(requests, 1), "no rates are defined", "the MCP server's answer")
	assert.Contains(t, news(requests, 2), "all of them worked")
	assert.Regexp(t, `(?s)An earlier session met this error.*rates\.txt`, news(requests, 3))
}

func aResumedSessionHasOneBrief(t *testing.T, u *user) {
	resumed := u.askAgain("Round it down.")[0]
	assert.Len(t, briefs(resumed), 1)
	assert.Contains(t, strings.ReplaceAll(resumed.text(), strings.Join(briefs(resumed), ""), ""), "Add a discount to the basket")
}

func aCompactedSessionIsBriefedAgain(t *testing.T, u *user) {
	if u.agent.compact != nil {
		u.agent.compact(u)
	} else {
		full := u.agent.shell("ls")
		full.tokens = 900_000
		u.askAgain("List the files.", full)
	}
	after := strings.Join(briefs(u.askAgain("Now add a voucher.")[0]), "\n")
	assert.Contains(t, after, rule)
	assert.Equal(t, 1, strings.Count(after, "The whole summary from before the compaction"), after)
	assert.Regexp(t, `(?s)## This session.*do not touch the checkout page`, after)
}

func allIsHealthy(t *testing.T, u *user) {
	// A new store, since the hooks' has read every transcript already.
	update := u.command("mem", "update")
	update.Env = append(update.Env, "MEM_HOME="+filepath.Join(u.home, "second-store"))
	_, notes := u.run(update)
	assert.NotContains(t, notes, "mem: ", "a healthy transcript gives no warning")
	assert.NotRegexp(t, "warning|failed", u.mem("doctor"))
	u.mem("verify")
	// The brief was in several requests, and is in the transcripts.
	assert.Equal(t, 1, strings.Count(u.mem("search", "--role", "user", "floats money"), "  user  "))
}
