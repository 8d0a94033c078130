//go:build linux

package realhosts

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheMCPServerGetsTheModelsKey(t *testing.T) {
	eachAgent(t, func(t *testing.T, u *user) {
		const key = "made-up-key-of-mems"
		u.write("notes.md", "# Money\n\nPrices are kept in cents, because floats lose pennies.\n")
		u.mem("update", filepath.Join(u.home, "notes.md"))
		u.env = append(u.env, "SHOP_API_KEY="+key)
		u.write(".config/mem/config.toml", fmt.Sprintf("[model]\nbase_url = %q\nname = \"m\"\napi_key_env = \"SHOP_API_KEY\"\n", u.model.url+"/v1"))
		u.install()

		u.ask("Look it up.", u.agent.mcp("ask", object{"question": "Why are prices kept in cents?"}))
		var keys []string
		for _, r := range u.model.requests() {
			keys = append(keys, r.header.Get("Authorization"))
		}
		assert.Contains(t, keys, "Bearer "+key)
	})
}

func TestDoctorKnowsWhetherCodexTrustsTheHooks(t *testing.T) {
	u := newUser(t, codex)
	u.mem("install", "codex")
	assert.Contains(t, u.mem("doctor"), "/hooks ")
	trustCodexHooks(u)
	assert.NotContains(t, u.mem("doctor"), "/hooks ")
	u.mem("install", "codex", "--project", "other")
	assert.Contains(t, u.mem("doctor"), "/hooks ", "a changed hook is trusted no more")
}

func TestCopilotRunsClaudesHooksToo(t *testing.T) {
	u := newUser(t, copilot)
	u.env = append(u.env, "COPILOT_ALLOW_ALL=true")
	u.mem("install", "claude", "--repo")
	u.mem("pin", rule)
	u.write("shop/.claude/state/session/handover.md", "# Handover\n\nThe voucher is half done.\n")
	assert.Contains(t, u.ask("Go on.")[0].text(), "The voucher is half done.")

	u.mem("install", "copilot")
	assert.Len(t, briefs(u.ask("Go on.")[0]), 1)
	assert.Len(t, briefs(u.askAgain("And on.")[0]), 1)
}

func TestCodexCanLoadAHandoverWhereItCannotWrite(t *testing.T) {
	u := newUser(t, codex)
	u.write("shop/.claude/state/session/handover.md", "# Handover\n\nThe voucher is half done.\n")
	requests := u.converse(u.command("codex", "exec", "--sandbox", "read-only", "Go on."), []reply{codex.shell("mem handover load")})
	assert.Contains(t, news(requests, 1), "The voucher is half done.")
	assert.Contains(t, news(requests, 1), "stays pending")
}

// The other agents take the brief from this hook too, so TestSessions shows that its text arrives.
func TestAPromptRecallsAnEntry(t *testing.T) {
	for _, a := range []agent{claude, codex, copilot} {
		t.Run(a.name, func(t *testing.T) {
			const invoices = "Never change the numbering of invoices once they are sent."
			u := newUser(t, a)
			// The project's memory has no room for the rule, so the brief lacks it.
			u.write(".config/mem/config.toml", "[synthesis]\nchars = 10\n[hooks]\nrecall = true\n")
			u.write("chat.json", encode([]object{
				{"role": "user", "content": "Add a page that lists the orders of a customer."}, {"role": "assistant", "content": "Done."},
				{"role": "user", "content": invoices},
			}))
			u.mem("update", filepath.Join(u.home, "chat.json"))
			u.install()
			require.NotContains(t, u.mem("context"), invoices)
			assert.True(t, strings.Contains(u.ask("Fix the numbering of the invoices.")[0].text(), invoices))
		})
	}
}
