package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/jsonscan"
)

var claudeSetup = Setup{
	Settings: func(u User, repo string) (hooks, servers string) {
		if repo != "" {
			return filepath.Join(repo, ".claude", "settings.json"), filepath.Join(repo, ".mcp.json")
		}
		return filepath.Join(claudeFolder(u), "settings.json"), filepath.Join(u.folder("CLAUDE_CONFIG_DIR", ""), ".claude.json")
	},
	Hooks: HookSettings{Events: []Hook{
		{Event: "SessionStart", Argument: SessionStart, Timeout: 10},
		{Event: "UserPromptSubmit", Argument: BeforePrompt, Timeout: 30, OnlyForRecall: true},
		{Event: "PostToolUse", Argument: AfterTool, Timeout: 10, Matcher: "Bash", OnlyForHints: true},
		{Event: "PostToolUseFailure", Argument: AfterTool, Timeout: 10, Matcher: "Bash", OnlyForHints: true},
		{Event: "PreCompact", Argument: PreCompact, Timeout: 30},
		{Event: "SessionEnd", Argument: SessionEnd, Timeout: 10},
	}},
	Server:           ServerSettings{Type: "stdio"},
	AfterRepoInstall: []string{"Claude Code will ask you to trust this folder and to approve the MCP server."},

	IsCall: func(input jsonscan.Value) bool {
		path := input.Get("transcript_path").Str()
		return filepath.Base(filepath.Dir(filepath.Dir(path))) == "projects"
	},
	ReadCall: func(input jsonscan.Value, _ User, c *Call) {
		c.Output = cmp.Or(input.Get("error").Str(), bothStreams(input.Get("tool_response")))
	},
	StartsAfterCompaction: true,

	Instructions:    claudeInstructions,
	SessionVariable: "CLAUDE_CODE_SESSION_ID",
	ProjectVariable: "CLAUDE_PROJECT_DIR",
}

// claudeInstructions does not count AGENTS.md, which only recent versions load, where there is no CLAUDE.md.
func claudeInstructions(s Start) string {
	l := loader{hops: 4, home: s.Home, dropsComments: true}
	if claudeSetting(s, "claudeMdExcludes").Head().Exists() {
		return claudeAutoMemory(s) // Any of the files may be among those.
	}
	l.load(filepath.Join(claudeFolder(s.User), "CLAUDE.md"), "/")
	l.loadRules(filepath.Join(claudeFolder(s.User), "rules"), ".md", "/", hasNoPaths)
	// An import from outside the working folder waits for the user's approval.
	for _, dir := range s.downFrom("/") {
		for _, name := range []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"} {
			l.load(filepath.Join(dir, name), s.Dir)
		}
		l.loadRules(filepath.Join(dir, ".claude", "rules"), ".md", s.Dir, hasNoPaths)
	}
	return l.String() + claudeAutoMemory(s)
}

// hasNoPaths reports whether one of Claude Code's rules is for every file.
func hasNoPaths(frontMatter map[string]string) bool {
	_, scoped := frontMatter["paths"]
	return !scoped
}

// claudeAutoMemory returns as much as Claude Code loads of the notes that it keeps on a repository.
func claudeAutoMemory(s Start) string {
	const maxLines, maxBytes = 200, 25_000
	enabled := claudeSetting(s, "autoMemoryEnabled")
	if enabled.Exists() && !enabled.Bool() || slices.Contains([]string{"1", "true"}, s.variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY")) {
		return ""
	}
	repository := s.Root
	if checkout, ok := git.At(s.Root); ok {
		repository = checkout.Main()
	}
	dir := filepath.Join(claudeFolder(s.User), "projects", claudeName(repository), "memory")
	if moved := claudeSetting(s, "autoMemoryDirectory").Str(); moved != "" {
		dir = strings.Replace(moved, "~/", s.Home+"/", 1)
	}
	notes := readInstructions(filepath.Join(dir, "MEMORY.md"))
	lines := slices.Collect(strings.Lines(notes[:min(len(notes), maxBytes)]))
	return htmlComment().ReplaceAllString(strings.Join(lines[:min(len(lines), maxLines)], ""), "")
}

// claudeSetting returns a setting from the nearest file that has it.
func claudeSetting(s Start, key string) (value jsonscan.Value) {
	project := filepath.Join(s.Dir, ".claude")
	for _, file := range []string{
		filepath.Join(project, "settings.local.json"), filepath.Join(project, "settings.json"), filepath.Join(claudeFolder(s.User), "settings.json"),
	} {
		if value = setting(file, key); value.Exists() {
			break
		}
	}
	return value
}

var claudeModel = ModelCommand{
	Args: []string{
		"-p", "--tools", "", "--strict-mcp-config", "--disallowedTools", "mcp__*",
		"--settings", `{"disableAllHooks":true}`, "--no-session-persistence", "--system-prompt", systemPrompt,
	},
	Name:     "haiku",
	Env:      []string{"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1"},
	Nested:   "CLAUDECODE",
	Overhead: 400,
}
