package host

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

var copilotSetup = Setup{
	Settings: settingsIn(copilotFolder, settingsFiles{"hooks/mem.json", "mcp-config.json"}, settingsFiles{".github/hooks/mem.json", ".github/mcp.json"}),
	Hooks: HookSettings{Flat: true, TimeoutSec: true, Events: []Hook{
		{Event: "sessionStart", Argument: SessionStart, Timeout: 10},
		{Event: "userPromptSubmitted", Argument: BeforePrompt, Timeout: 30},
		{Event: "postToolUse", Argument: AfterTool, Timeout: 10, Matcher: "bash"},
		{Event: "preCompact", Argument: PreCompact, Timeout: 30},
		{Event: "sessionEnd", Argument: SessionEnd, Timeout: 10},
	}},
	Server:           ServerSettings{Type: "local", Tools: []string{"*"}},
	AfterRepoInstall: []string{"Copilot CLI reads a repository's settings only once you trust the folder."},

	// Claude Code's hooks get the same input with the keys in snake case.
	IsCall: func(input jsonscan.Value) bool {
		path := input.Get("transcript_path")
		return input.Get("sessionId").Exists() || filepath.Base(path.Str()) == "events.jsonl" ||
			path.Kind() == jsonscan.Missing && input.Get("timestamp").Exists()
	},
	ReadCall:     readCopilotCall,
	ContextKey:   "additionalContext",
	BorrowsHooks: true,
	ForgetsStart: true,
	WritesLate:   true,

	Instructions:    copilotInstructions,
	SessionVariable: "COPILOT_AGENT_SESSION_ID",
}

func readCopilotCall(input jsonscan.Value, u User, c *Call) {
	c.Session = cmp.Or(c.Session, input.Get("sessionId").Str())
	c.Transcript = cmp.Or(c.Transcript, input.Get("transcriptPath").Str())
	if c.Transcript == "" && filepath.IsLocal(c.Session) {
		c.Transcript = filepath.Join(copilotFolder(u), "session-state", c.Session, "events.jsonl")
	}
	c.Time = transcript.TimeOf(input.Get("timestamp"))
	c.Command = cmp.Or(c.Command, input.Get("toolArgs").Get("command").Str())
	result := input.First("toolResult", "tool_result").First("textResultForLlm", "text_result_for_llm")
	c.Output, _, _ = strings.Cut(result.Str(), "\n<shellId: ")
}

func copilotInstructions(s Start) string {
	l := loader{hops: 1}
	l.load(filepath.Join(copilotFolder(s.User), "copilot-instructions.md"), copilotFolder(s.User))
	for _, dir := range []string{s.Root, s.Dir} {
		for _, name := range []string{".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"} {
			l.load(filepath.Join(dir, name), s.Root)
		}
		l.load(filepath.Join(dir, "GEMINI.md"), "")
	}
	l.loadRules(filepath.Join(s.Root, ".claude", "rules"), ".md", "", hasNoPaths)
	l.loadRules(filepath.Join(s.Root, ".github", "instructions"), ".instructions.md", "", func(frontMatter map[string]string) bool {
		return cmp.Or(frontMatter["applyTo"], "**") == "**"
	})
	return l.String()
}

var copilotModel = ModelCommand{
	// An empty list of tools would mean all of them.
	Args: []string{
		"--silent", "--available-tools=none", "--disable-builtin-mcps", "--no-custom-instructions", "--no-ask-user", "--no-remote-export",
	},
	Overhead: 2000,
}
