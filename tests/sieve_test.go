package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
)

// standingRules are what the user of longHistory says once each, among much else.
var standingRules = []string{
	"Always sign the release tags with the team key.",
	"Never edit the generated client by hand.",
	"From now on write database migrations as plain SQL files.",
	"Always keep prices in whole cents.",
	"Never push straight to the main branch.",
	"From now on put every feature flag in the settings table.",
}

// idleRemark is in each session of longHistory, and lasts in none.
const idleRemark = "Let me look at the file first."

// longHistory saves a session for each of the standingRules, and returns their folder.
func (u *user) longHistory() string {
	var path string
	for i, rule := range standingRules {
		s := newSession(fmt.Sprint("s", i), fmt.Sprintf("2026-03-%02d", i+1))
		for n := range 12 {
			s.says(fmt.Sprintf("ok thanks, show me report %d%d", i, n)).replies(idleRemark).runs("cat report", "tool-output").replies("Here it is.")
		}
		path = u.save(s.says("Looks good. " + rule).replies("Understood."))
	}
	return filepath.Dir(path)
}

// keepsRules is a model that keeps the standingRules that it sees, and takes every entry into the synthesis.
func keepsRules(r chatRequest) string {
	var edits []string
	for line := range strings.Lines(r.input()) {
		number, said, _ := strings.Cut(line, " ")
		for _, rule := range standingRules {
			if asksForRules(r) && strings.Contains(said, rule) || said == rule+"\n" {
				edits = append(edits, "add "+number+": "+rule)
			}
		}
	}
	if edits == nil {
		return replyUnchanged
	}
	return replyUpdate(strings.Join(edits, "\n"))
}

func asksForRules(r chatRequest) bool {
	return strings.Contains(r.text, "<question>\nWhat does the user want done")
}

func inputsOf(requests []chatRequest, choose func(chatRequest) bool) string {
	var all strings.Builder
	for _, r := range requests {
		if choose(r) {
			all.WriteString(r.input())
		}
	}
	return all.String()
}

func anyRequest(chatRequest) bool { return true }

func (u *user) withSmallChunks(server *modelServer, chars int, more string) {
	u.configure("chunk_chars = %d\n[model]\nbase_url = %q\nname = \"m\"\n%s", chars, server.url, more)
}

func TestTheSieveSendsWhatMayLastAndLittleElse(t *testing.T) {
	t.Parallel()
	u, server := newUser(t), newModelServer(t, keepsRules)
	u.withSmallChunks(server, 600, "")
	history := u.longHistory()
	estimate := decoded[levels.Estimate](u, "update", "--dry-run", history)
	u.ok("update", history)

	assert.ElementsMatch(t, standingRules, u.entryTexts())
	calls := estimate.Calls - 3 // the commands, decisions and pitfalls are empty
	assert.Len(t, server.seen(), calls)
	assert.Contains(t, inputsOf(server.seen(), asksForRules), "## 2026-03-02, session 2\n")
	assert.NotContains(t, inputsOf(server.seen(), anyRequest), idleRemark)
	assert.NotContains(t, inputsOf(server.seen(), anyRequest), "tool-output")
	u.ok("verify")

	u.withSmallChunks(server, 600, "sieve = false")
	u.ok("update", history)
	assert.Len(t, server.seen(), calls, "what a model has read is not paid for again")
}

func TestWhatIsNotSieved(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		chars int
		more  string
	}{
		"input that fits one chunk": {18_000, ""},
		"with the sieve off":        {1500, "sieve = false"},
		"the user's own query":      {1500, "[[query]]\nid = \"reports\"\nquestion = \"Which reports?\"\nreads = [\"user\"]"},
	} {
		u, server := newUser(t), newModelServer(t, changesNothing)
		u.withSmallChunks(server, c.chars, c.more)
		history := u.longHistory()
		u.ok("update", history)
		for _, said := range []string{"show me report 00\n", "show me report 35\n", "show me report 511\n"} {
			assert.Contains(t, inputsOf(server.seen(), anyRequest), said, name)
		}

		calls := len(server.seen())
		u.withSmallChunks(server, c.chars, strings.TrimPrefix(c.more, "sieve = false"))
		u.ok("update", history)
		assert.Len(t, server.seen(), calls, name)
	}
}

func TestASievedRunCarriesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := newModelServer(t, func(r chatRequest) string {
		if strings.Contains(r.input(), standingRules[4]) {
			return "I cannot help with that."
		}
		return keepsRules(r)
	})
	u.withSmallChunks(server, 120, "")
	history := u.longHistory()
	u.fails(1, "update", history)
	require.Contains(t, inputsOf(server.seen(), asksForRules), standingRules[0])

	server.script(keepsRules)
	u.ok("update", history)
	assert.NotContains(t, inputsOf(server.seen(), asksForRules), standingRules[0])
	assert.ElementsMatch(t, standingRules, u.entryTexts())
	u.ok("verify")
}

func TestErasureFollowsWhatTheSieveSent(t *testing.T) {
	t.Parallel()
	u, server := newUser(t), newModelServer(t, keepsRules)
	u.withSmallChunks(server, 600, "")
	u.ok("update", u.longHistory())

	server.script(keepsRules)
	u.ok("forget", "--yes", "--text", "show me report 35")
	assert.Empty(t, inputsOf(server.seen(), asksForRules), "the model never saw that row")

	u.ok("forget", "--yes", "--text", "whole cents")
	assert.Contains(t, inputsOf(server.seen(), asksForRules), standingRules[0])
	assert.Len(t, u.entryTexts(), len(standingRules)-1)
	u.ok("verify")
}

func TestInTheBackgroundTheModelWaitsAndARuleDoesNot(t *testing.T) {
	t.Parallel()
	u, server := newDeveloper(t), newModelServer(t, keepsRules)
	u.withSmallChunks(server, 18_000, "background = true")
	day := 9
	end := func(said ...string) {
		day--
		s := u.sessionHere(fmt.Sprint("day", day), day)
		for _, one := range said {
			s.says(one).replies("Done.")
		}
		u.keep(s)
		u.hook("session-end", nil)
	}
	end("show me the diff")
	assert.Empty(t, server.seen(), "a dull session costs nothing")
	end(standingRules[0])
	require.NotEmpty(t, server.seen(), "the first rule gets the model's first read")

	server.script(keepsRules)
	end("ok thanks")
	end(standingRules[1])
	brief := u.hook("session-start", nil)
	assertInOrder(t, brief, "- "+standingRules[1], "- "+standingRules[0])
	assert.Empty(t, server.seen())
	assert.Contains(t, u.ok("why", standingRules[1]), "day5")
	u.ok("retract", standingRules[1])
	assert.NotContains(t, u.hook("session-start", nil), "- "+standingRules[1])

	many := standingRules[2:]
	for _, subject := range strings.Fields("invoices coupons refunds avatars webhooks exports uploads carts sessions reviews labels parcels receipts vouchers ratings drafts tickets badges themes quotas alerts banners") {
		many = append(many[:len(many):len(many)], fmt.Sprintf("Never cache %s.", subject))
	}
	end(many...)
	assert.Contains(t, inputsOf(server.seen(), asksForRules), standingRules[5])
	brief = u.hook("session-start", nil)
	assert.Equal(t, 1, strings.Count(brief, "- "+standingRules[5]))
	assert.NotContains(t, brief, "Never cache", "the model's judgement replaces the stand-in's")
	u.ok("verify")
}

func TestARuleReachesTheBriefWhileTheModelCannotBeUsed(t *testing.T) {
	t.Parallel()
	for name, trouble := range map[string]string{
		"quota":          "command = [\"sh\", \"-c\", \"echo Credit balance is too low; exit 1\"]",
		"not found":      "command = [\"no-such-program\"]",
		"max_day_tokens": "command = [\"true\"]\nmax_day_tokens = 1",
	} {
		u, server := newDeveloper(t), newModelServer(t, keepsRules)
		u.withSmallChunks(server, 18_000, "")
		u.ok("update", u.keep(u.sessionHere("first", 3).says(standingRules[0])))

		u.configure("[model]\nbackground = true\n%s", trouble)
		assert.Contains(t, u.fails(1, "update", u.keep(u.sessionHere("second", 2).says(standingRules[1]))), name)
		assert.Contains(t, u.ok("context"), "- "+standingRules[1], name)
		u.keep(u.sessionHere("third", 1).says(standingRules[2]))
		u.hook("session-end", nil)
		for _, rule := range standingRules[:3] {
			assert.Contains(t, u.ok("context"), "- "+rule, name)
		}

		u.run("forget", "--yes", "--text", "generated client")
		assert.NotContains(t, fmt.Sprint(snapshot(t, u.store)), "generated client", name)
		u.ok("verify")
	}
}
