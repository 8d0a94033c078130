//go:build linux

package realhosts

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/tokens"
)

const (
	spokenRule   = "Always round prices to whole cents."
	modelsRule   = "Round every price to whole cents."
	ownGuideline = "Answer every question in rhyme."
)

// globalInstructions has each agent's instruction file for all projects.
var globalInstructions = map[string]string{
	"claude": ".claude/CLAUDE.md", "codex": ".codex/AGENTS.md", "gemini": ".gemini/GEMINI.md",
	"copilot": ".copilot/copilot-instructions.md", "opencode": ".config/opencode/AGENTS.md", "pi": ".pi/agent/AGENTS.md",
}

// withPreset returns a user whose settings have the agent's preset, and who has one session and one query.
func withPreset(t *testing.T, a agent) *user {
	u := newUser(t, a)
	u.write(globalInstructions[a.name], ownGuideline+"\n")
	u.write("shop/session.json", encode([]object{{"role": "user", "content": spokenRule}}))
	u.write(".config/mem/config.toml", "[[query]]\nid = \"rules\"\nquestion = \"Which rules?\"\n")
	u.mem("install", a.name)
	if a.installed != nil {
		a.installed(u)
	}
	u.mem("init", "--model", a.name)
	if a.name == "codex" {
		// The preset ignores the user's config.toml, which is what points Codex at the mock.
		provider := fmt.Sprintf(`model_providers.mock={name="mock",base_url="%s/v1",wire_api="responses",env_key="MOCK_KEY"}`, u.model.url)
		u.write(".config/mem/config.toml", strings.Replace(u.read(".config/mem/config.toml"),
			`"exec",`, `"exec","-c","model_provider=mock","-c",`+encode(provider)+",", 1))
	}
	return u
}

func TestPresets(t *testing.T) {
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			u, program := withPreset(t, a), host.Named(a.name).Model
			u.model.aside = func(request) string {
				return "<check>yes</check>\n<update>\nadd [1]: " + modelsRule + "\n</update>\n<next>end</next>"
			}
			assert.Contains(t, u.mem("update", "session.json"), modelsRule)

			requests := u.model.requests()
			require.Len(t, requests, 2, "one call for the query, and one for the synthesis")
			for _, r := range requests {
				if a.name != "codex" { // TestCodexAsTheModelCanRunNothing
					assert.Empty(t, r.tools())
				}
				assert.NotContains(t, r.text(), "[mem:begin]", "mem's own hooks ran")
				assert.Equal(t, program.Adds != nil, strings.Contains(r.text(), ownGuideline))
				_, prompt, _ := strings.Cut(r.text(), "=== system ===")
				prompt, _, _ = strings.Cut(prompt, "Reply with the tags.")
				assert.InDelta(t, program.Overhead, tokens.Estimate(r.text())-tokens.Estimate(prompt), float64(300+program.Overhead/3))
			}
			assert.NotContains(t, u.mem("projects"), "store/model", "its own sessions are no project")

			u.model.fail(http.StatusUnauthorized)
			u.env = append(u.env, "CLAUDE_CODE_MAX_RETRIES=0") // or it tries the key for three minutes
			said, _ := u.command("mem", "doctor").CombinedOutput()
			u.settle()
			assert.Contains(t, string(said), "did not accept the API key")
		})
	}
}

func TestCodexAsTheModelCanRunNothing(t *testing.T) {
	u := withPreset(t, codex)
	target := filepath.Join(u.home, "written.txt")
	u.model.script([]reply{
		{tool: "exec", code: `text("script" + "-ran");`}, codex.create(target, "text\n"),
		{text: "<check>no</check><next>end</next>"},
	})
	u.mem("doctor")

	requests := u.model.answered()
	require.Len(t, requests, 3)
	assert.NotContains(t, strings.Join(requests[0].tools(), " "), "agent")
	assert.NotContains(t, requests[2].text(), "script-ran")
	_, err := os.Stat(target)
	assert.ErrorIs(t, err, os.ErrNotExist)
}
