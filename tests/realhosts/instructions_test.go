//go:build linux

package realhosts

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/internal/host"
)

// TestInstructionFiles compares what mem believes that an agent loads by itself,
// and so leaves out of the brief, with what the agent sends to its model.
func TestInstructionFiles(t *testing.T) {
	for name, files := range map[string][]string{
		"all": {
			"shop/AGENTS.md", "shop/CLAUDE.md", "shop/.claude/CLAUDE.md", "shop/CLAUDE.local.md", "shop/GEMINI.md",
			"shop/.claude/rules/style/go.md", "shop/.claude/rules/scoped.md", "shop/.github/copilot-instructions.md",
			"shop/.github/instructions/all.instructions.md", "shop/.github/instructions/scoped.instructions.md",
			"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".claude/rules/mine.md", ".codex/AGENTS.md", ".gemini/GEMINI.md",
			".copilot/copilot-instructions.md", ".config/opencode/AGENTS.md", ".pi/agent/AGENTS.md", ".claude/projects/SHOP/memory/MEMORY.md",
			".codex/AGENTS.override.md", ".pi/agent/AGENTS.override.md",
		},
		"only Claude's": {"shop/CLAUDE.md", ".claude/CLAUDE.md"},
	} {
		t.Run(name, func(t *testing.T) {
			eachAgent(t, func(t *testing.T, u *user) {
				for _, file := range files {
					u.writeInstructions(file)
				}
				user := host.User{Home: u.home}
				believed := host.Named(u.agent.name).Instructions(host.Start{User: user, Root: u.dir, Dir: u.dir})
				assert.Equal(t, marksIn(u.ask("Hello.")[0].text()), marksIn(believed))
			})
		})
	}
}

// writeInstructions makes a file that names itself, has a comment, and imports another.
func (u *user) writeInstructions(file string) {
	content := "MARK(" + file + ")\n\n<!-- MARK(comment in " + file + ") -->\n\nSee @./" + path.Base(file) + ".txt too.\n"
	if strings.Contains(file, "scoped") {
		content = "---\npaths: \"src/**\"\napplyTo: \"src/**\"\n---\nMARK(" + file + ")\n"
	}
	place := strings.Replace(file, "SHOP", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(u.dir, "-"), 1)
	u.write(place, content)
	u.write(place+".txt", "MARK(import of "+file+")\n")
}

func marksIn(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`MARK\([^)]*\)`).FindAllString(text, -1))))
}
