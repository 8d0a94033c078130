package host

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/userfile"
)

var codexSetup = Setup{
	Settings: settingsIn(codexFolder, settingsFiles{"hooks.json", "config.toml"}, settingsFiles{".codex/hooks.json", ".codex/config.toml"}),
	Hooks: HookSettings{Events: []Hook{
		{Event: "SessionStart", Argument: SessionStart, Timeout: 10},
		{Event: "UserPromptSubmit", Argument: BeforePrompt, Timeout: 30, OnlyForRecall: true},
		{Event: "PostToolUse", Argument: AfterTool, Timeout: 10, Matcher: "Bash", OnlyForHints: true},
		{Event: "PreCompact", Argument: PreCompact, Timeout: 30},
		{Event: "SessionEnd", Argument: SessionEnd, Timeout: 3},
	}},
	AfterInstall:     []string{"Codex skips new hooks until you trust them: start Codex, run /hooks and trust mem's."},
	AfterRepoInstall: []string{"Codex reads a repository's settings only once you trust the project."},
	Trusts:           codexTrusts,

	IsCall: func(input jsonscan.Value) bool {
		path := input.Get("transcript_path")
		return strings.HasPrefix(filepath.Base(path.Str()), "rollout-") ||
			path.Kind() == jsonscan.Null && input.First("turn_id", "permission_mode").Exists()
	},
	ReadCall:              func(input jsonscan.Value, _ User, c *Call) { c.Output = input.Get("tool_response").Str() },
	StartsAfterCompaction: true,

	Instructions:    codexInstructions,
	SessionVariable: "CODEX_THREAD_ID",
}

// codexConfig is what mem reads of the user's config.toml.
type codexConfig struct {
	MaxBytes *int `toml:"project_doc_max_bytes"`
	Hooks    struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool  `toml:"enabled"`
		} `toml:"state"`
	} `toml:"hooks"`
}

func readCodexConfig(u User) (config codexConfig) {
	// Codex does not start with a file that cannot be read.
	data, _ := userfile.Read(filepath.Join(codexFolder(u), "config.toml"))
	_ = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &config)
	return config
}

// codexTrusts compares the digest that Codex kept when the user trusted a hook with
// that of the hook as it is now: the SHA-256 of its JSON, with the keys in order.
func codexTrusts(u User, hook InstalledHook) bool {
	type object = map[string]any
	event := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(hook.Event, "_$0"))
	definition := object{
		"event_name": event,
		"hooks":      []object{{"type": "command", "command": hook.Command, "timeout": cmp.Or(hook.Timeout, 600), "async": false}},
	}
	if hook.Matcher != "" {
		definition["matcher"] = hook.Matcher
	}
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(jsonscan.MustMarshal(definition)))

	states := readCodexConfig(u).Hooks.State
	place := ":" + event + ":" + hook.Group + ":" + hook.Place
	physical, _ := filepath.EvalSymlinks(hook.File)
	state := cmp.Or(states[hook.File+place], states[physical+place])
	return state.Hash == digest && (state.Enabled == nil || *state.Enabled)
}

func codexInstructions(s Start) string {
	var user, project loader
	user.loadFirst(codexFolder(s.User), "AGENTS.override.md", "AGENTS.md")
	for _, dir := range s.downFrom(s.Root) {
		project.loadFirst(dir, "AGENTS.override.md", "AGENTS.md")
	}
	limit := *cmp.Or(readCodexConfig(s.User).MaxBytes, new(32<<10))
	return user.String() + project.String()[:min(project.Len(), max(0, limit))]
}

var codexModel = ModelCommand{
	// Codex calls -c deprecated, but has no other flag for most of these, and --disable
	// fails on a feature that its version does not know. Its models are always offered
	// the tool that runs scripts; without code_mode_host, that runs none.
	Args: []string{
		"exec", "--ephemeral", "--ignore-user-config", "--skip-git-repo-check", "--sandbox", "read-only",
		"-c", "features.shell_tool=false", "-c", "features.unified_exec=false", "-c", "features.code_mode_host=false",
		"-c", "features.hooks=false", "-c", "features.apps=false", "-c", "features.plugins=false", "-c", `web_search="disabled"`,
		"-c", "features.view_image=false", "-c", "features.image_generation=false",
		"-c", "features.multi_agent=false", "-c", "agents.enabled=false", "-c", "features.goals=false", "-c", "features.sleep_tool=false",
		"-c", "features.browser_use=false", "-c", "features.computer_use=false",
		"-c", "model_instructions_file=" + systemFile, "-c", "project_doc_max_bytes=0", "-c", "skills.include_instructions=false",
		"-c", "include_permissions_instructions=false", "-c", "include_environment_context=false",
	},
	Files:    map[string]string{systemFile: systemPrompt + "\n"},
	Overhead: 3000,
	Adds:     func(u User) string { return filepath.Join(codexFolder(u), "AGENTS.md") },
}
