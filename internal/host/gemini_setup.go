package host

import (
	"bytes"
	"path/filepath"

	"github.com/mem-engine/mem/memory"
)

var geminiSetup = Setup{
	Settings: func(u User, repo string) (hooks, servers string) {
		file := filepath.Join(geminiFolder(u), "settings.json")
		if repo != "" {
			file = filepath.Join(repo, ".gemini", "settings.json")
		}
		return file, file
	},
	Hooks: []Hook{
		{"SessionStart", "session-start", 10_000}, {"PreCompress", "pre-compact", 30_000},
		{"BeforeAgent", "before-prompt", 30_000}, {"SessionEnd", "session-end", 10_000},
	},
	Comments:         true,
	HookName:         "mem",
	AfterRepoInstall: []string{"Gemini CLI will warn of the repository's new hooks before it first runs them."},
	Instructions:     []string{"GEMINI.md"},
	SessionVariable:  "GEMINI_SESSION_ID",
	LastCompaction:   lastGeminiSummary,

	// Gemini CLI has no flag for either. It reads a folder's settings only if it trusts the folder.
	ModelEnv: []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
	ModelFiles: map[string]string{
		"no-tools.toml":         "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n",
		".gemini/settings.json": `{"hooksConfig": {"enabled": false}, "tools": {"core": []}}` + "\n",
	},
}

func lastGeminiSummary(transcript []byte) string {
	const tag, sample = "/state_snapshot", 4 << 10
	end := bytes.LastIndex(transcript, []byte(tag))
	if end < 0 {
		return ""
	}
	start := bytes.LastIndex(transcript[:end], []byte(tag[1:]))
	return string(memory.Digest(string(transcript[max(start, end-sample, 0):end])))
}
