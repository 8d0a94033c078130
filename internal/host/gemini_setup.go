package host

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

var geminiSetup = Setup{
	Settings: settingsIn(geminiFolder, settingsFiles{"settings.json", "settings.json"}, settingsFiles{".gemini/settings.json", ".gemini/settings.json"}),
	Comments: true,
	Hooks: HookSettings{Named: true, Events: []Hook{
		{Event: "SessionStart", Argument: SessionStart, Timeout: 10_000},
		{Event: "PreCompress", Argument: PreCompact, Timeout: 30_000},
		{Event: "BeforeAgent", Argument: BeforePrompt, Timeout: 30_000},
		{Event: "AfterTool", Argument: AfterTool, Timeout: 10_000, Matcher: "run_shell_command", OnlyForHints: true},
		{Event: "SessionEnd", Argument: SessionEnd, Timeout: 10_000},
	}},
	Server:           ServerSettings{Variable: "$%s"},
	AfterRepoInstall: []string{"Gemini CLI will warn of the repository's new hooks before it first runs them."},

	IsCall:   isGeminiCall,
	ReadCall: readGeminiCall,
	// With no terminal, Gemini CLI puts a start hook's text in front of the user's
	// prompt. On resuming it then takes the whole message for a hook's, and drops it.
	BriefAtPrompt:  true,
	LastCompaction: lastGeminiSummary,

	Instructions:    geminiInstructions,
	SessionVariable: "GEMINI_SESSION_ID",
}

func isGeminiCall(input jsonscan.Value) bool {
	path := input.Get("transcript_path")
	return slices.ContainsFunc([]string{"PreCompress", "BeforeAgent", "AfterTool"}, input.Get("hook_event_name").Is) ||
		filepath.Base(filepath.Dir(path.Str())) == "chats" || path.Is("") && input.Get("timestamp").Exists()
}

func readGeminiCall(input jsonscan.Value, _ User, c *Call) {
	response := input.Get("tool_response")
	c.Output, c.MayBeIgnored = response.Get("returnDisplay").Str(), response.Get("error").Exists()
}

func geminiInstructions(s Start) string {
	names := []string{"GEMINI.md"}
	for _, dir := range []string{geminiFolder(s.User), filepath.Join(s.Dir, ".gemini")} {
		switch named := setting(filepath.Join(dir, "settings.json"), "context", "fileName"); named.Kind() {
		case jsonscan.String:
			names = []string{named.Str()}
		case jsonscan.Array:
			names = strings.Split(transcript.TextOf(named), "\n")
		}
	}
	l := loader{hops: 5}
	for _, name := range names {
		l.load(filepath.Join(geminiFolder(s.User), name), geminiFolder(s.User))
		for _, dir := range s.downFrom(s.Root) {
			l.load(filepath.Join(dir, name), s.Root)
		}
	}
	return l.String()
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

var geminiModel = ModelCommand{
	Args: []string{
		"--admin-policy", "no-tools.toml", "--extensions", "none", "--allowed-mcp-server-names", "none",
		"--approval-mode", "default", "--prompt", "Reply as the text above says.",
	},
	// Gemini CLI has no flag for its hooks. It reads a folder's settings only if it trusts the folder.
	Env: []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_SYSTEM_MD=" + systemFile},
	Files: map[string]string{
		systemFile:              systemPrompt + "\n",
		"no-tools.toml":         "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n",
		".gemini/settings.json": `{"hooksConfig": {"enabled": false}, "tools": {"core": []}, "context": {"includeDirectoryTree": false}}` + "\n",
	},
	Overhead: 400,
	Adds:     func(u User) string { return filepath.Join(geminiFolder(u), "GEMINI.md") },
}
