//go:build linux

package realhosts

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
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
