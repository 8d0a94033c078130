package install

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/internal/host"
)

// user is a home folder with some settings files in it.
type user struct {
	*testing.T
	dir, store string
	program    Program
}

func newUser(t *testing.T, files map[string]string) *user {
	u := &user{T: t, dir: t.TempDir(), store: t.TempDir(), program: Program{Command: "mem"}}
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(u.path(name)), 0o755))
		require.NoError(t, os.WriteFile(u.path(name), []byte(content), 0o644))
	}
	return u
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) plan(planner func(string, Target, Program) (*Plan, error), name string) (*Plan, error) {
	target, err := Find(name, host.User{Home: u.dir}, "")
	require.NoError(u, err)
	return planner(u.store, target, u.program)
}

func (u *user) apply(planner func(string, Target, Program) (*Plan, error), name string) *Plan {
	u.Helper()
	plan, err := u.plan(planner, name)
	require.NoError(u, err)
	require.NoError(u, plan.Apply())
	return plan
}

// files returns the content of every file, and "/" for every folder.
func (u *user) files() map[string]string {
	files := map[string]string{}
	require.NoError(u, fs.WalkDir(os.DirFS(u.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = "/"; err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(u.path(name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

var settled = map[string]string{
	".claude/settings.json": `{
    "theme": "dark",
    "hooks": {
        "SessionStart": [
            {"matcher": "startup", "hooks": [{"type": "command", "command": "claude-mem hook session-start"}]}
        ]
    },
    "autoMemoryEnabled": true
}
`,
	".claude.json":                   `{"numStartups":12345678901234567890,"mcpServers":{"db":{"command":"db"}}}`,
	".codex/hooks.json":              "{}\n",
	".codex/config.toml":             "# mine\r\nnote = '''\r\n[mcp_servers.mem]\r\n'''\r\n\r\n[mcp_servers.memory] # other\r\ncommand = \"x\"\r\n",
	".gemini/settings.json":          "{\n  // mine\n  \"vimMode\": true // always\n}\n",
	".copilot/mcp-config.json":       `{"mcpServers": {"db": {"type": "local", "command": "db"}}}`,
	".cursor/hooks.json":             "{\n\t\"version\": 1,\n\t\"hooks\": {\n\t\t\"stop\": [{\"command\": \"./notify.sh\"}]\n\t}\n}\n",
	".config/opencode/opencode.json": "{\n  // mine\n  \"mcp\": {\"db\": {\"type\": \"local\", \"command\": [\"db\"]}}\n}\n",
	".pi/agent/extensions/other.ts":  "export default function () {}\n",
}

var bare = map[string]string{
	".claude/settings.json": "{\n  \"hooks\": {\n    \"PreCompact\": []\n  }\n}",
	".claude.json":          "{\n  \"mcpServers\": {}\n}",
	".codex/config.toml":    `model = "m"`,
	".gemini/settings.json": `{"hooks":{}}`,
	".cursor/hooks.json":    `{"hooks":{}}`,
}

var empty = map[string]string{".claude/settings.json": "", ".codex/config.toml": "", ".gemini/settings.json": ""}

func TestInstallTwiceAndUninstallLeavesEveryByte(t *testing.T) {
	for name, files := range map[string]map[string]string{"new user": nil, "settled user": settled, "bare settings": bare, "empty files": empty} {
		for _, host := range Names() {
			t.Run(name+"/"+host, func(t *testing.T) {
				u := newUser(t, files)
				before := u.files()
				assert.Empty(t, u.apply(Remove, host).Changes)

				var added string
				for _, change := range u.apply(Add, host).Changes {
					added += change.Diff()
				}
				for _, want := range []string{"session-start", "after-tool", "pre-compact", "session-end", `"mcp"`} {
					assert.Contains(t, added, want)
				}
				assert.Empty(t, u.apply(Add, host).Changes)

				u.apply(Remove, host)
				assert.Equal(t, before, u.files())
			})
		}
	}
}

func TestOneBadFileStopsAll(t *testing.T) {
	for _, bad := range []struct{ host, file, content, want string }{
		{"claude", ".claude.json", `{"a":`, ".claude.json: cannot parse it: line 1"},
		{"claude", ".claude/settings.json", `{"hooks": []}`, `"hooks" is not an object`},
		{"claude", ".claude/settings.json", `{"hooks": {"PreCompact": {}}}`, `"hooks.PreCompact" is not an array`},
		{"codex", ".codex/config.toml", "a = 1\nb =\n", "config.toml: cannot parse it: line 2"},
		{"codex", ".codex/config.toml", "mcp_servers = {}\n", "written inline"},
		{"gemini", ".gemini/settings.json", `{"a": 1,}`, "a comma"},
		{"pi", ".pi/agent/extensions/mem.ts", "export default function () {}", "it is not mem's plugin"},
	} {
		_, err := newUser(t, map[string]string{bad.file: bad.content}).plan(Add, bad.host)
		assert.ErrorContains(t, err, bad.want)
	}
}

func TestAFailedWriteIsUndone(t *testing.T) {
	u := newUser(t, map[string]string{".claude.json": "{}"})
	require.NoError(t, os.Chmod(u.path(".claude.json"), 0o444))
	before := u.files()
	plan, err := u.plan(Add, "claude")
	require.NoError(t, err)
	assert.ErrorContains(t, plan.Apply(), "read-only; nothing was changed")
	assert.Equal(t, before, u.files())
}

func TestLinksAndModesStay(t *testing.T) {
	u := newUser(t, map[string]string{"dotfiles/claude.json": "{}"})
	require.NoError(t, os.Chmod(u.path("dotfiles/claude.json"), 0o640))
	require.NoError(t, os.Symlink("dotfiles/claude.json", u.path(".claude.json")))
	u.apply(Add, "claude")
	assert.Contains(t, u.files()["dotfiles/claude.json"], "mcpServers")
	info, err := os.Stat(u.path(".claude.json"))
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o640), info.Mode())
}

func TestAMovedProgramIsFollowedAndTheUsersAdditionsStay(t *testing.T) {
	u := newUser(t, map[string]string{
		".codex/config.toml": "[mcp_servers.mem]\ncommand = '/old/mem'\nargs = [\n  'mcp',\n]\ntool_timeout_sec = 5\n\n" +
			"[mcp_servers.mem.env]\nA = 'b'\n\n# kept\n[other]\nx = 1\n",
		".codex/hooks.json": `{"hooks":{"SessionStart":[{"hooks":[{"command":"'/old dir/mem' hook session-start","timeout":99},{"command":"mine"}]}]}}`,
	})
	u.apply(Add, "codex")
	assert.Contains(t, u.files()[".codex/config.toml"], "command = \"mem\"\nargs = [\n  'mcp',\n]\ntool_timeout_sec = 5\n")
	assert.Contains(t, u.files()[".codex/hooks.json"], `[{"hooks":[{"command":"mem hook session-start","timeout":99},{"command":"mine"}]}]`)

	u.apply(Remove, "codex")
	assert.Equal(t, "\n# kept\n[other]\nx = 1\n", u.files()[".codex/config.toml"])
	assert.Equal(t, `{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}`, u.files()[".codex/hooks.json"])
}

func TestWhatIsNotMemsIsLeftAndNamed(t *testing.T) {
	u := newUser(t, map[string]string{".gemini/settings.json": `{
  "hooks": {"SessionEnd": [{"hooks": [{"command": "backup && mem hook session-end"}]}]},
  "mcpServers": {"mem": {"command": "npx", "args": ["mcp"]}}
}`})
	before := u.files()
	assert.Contains(t, strings.Join(u.apply(Add, "gemini").Warnings, "\n"), `another MCP server named "mem"`)
	assert.Equal(t, 1, strings.Count(u.files()[".gemini/settings.json"], "hook session-end"))
	assert.Contains(t, strings.Join(u.apply(Remove, "gemini").Warnings, "\n"), "backup && mem hook session-end")
	assert.Equal(t, before, u.files())
}

func TestAPathStaysOneWordInTheShell(t *testing.T) {
	program := Program{Command: filepath.Join(t.TempDir(), `it's $a "b"`, "mem"), Flags: []string{"--project", "p", "--config", "/a b/c.toml"}}
	require.NoError(t, os.MkdirAll(filepath.Dir(program.Command), 0o755))
	require.NoError(t, os.WriteFile(program.Command, []byte("#!/bin/sh\nprintf '%s|' \"$@\"\n"), 0o755))
	line := program.line("hook", "session-end")
	out, err := exec.Command("sh", "-c", line).Output()
	require.NoError(t, err)
	assert.Equal(t, "hook|session-end|--project|p|--config|/a b/c.toml|", string(out))
	assert.True(t, Program{Command: "mem"}.wroteHook(line))
}

func TestAPathIsWrittenAsItIsAndReadBack(t *testing.T) {
	u := newUser(t, nil)
	u.program = Program{Command: "/opt/R&D's tools/mem", Flags: []string{"--config", "/a b/c.toml"}}
	u.apply(Add, "codex")
	assert.Contains(t, u.files()[".codex/config.toml"], `command = "/opt/R&D's tools/mem"`)
	installed := u.inspect()
	assert.Equal(t, u.program, Program{Command: installed.Program, Flags: installed.flags})
}

func (u *user) inspect() Installation {
	all := Inspect(host.User{Home: u.dir}, u.path("shop"))
	require.Len(u, all, 1)
	return all[0]
}

func TestInspectNoticesAProgramThatIsGone(t *testing.T) {
	for _, name := range Names() {
		u := newUser(t, settled)
		u.program = Program{Command: u.path("it's gone/mem"), Flags: []string{"--config", "/a b/c.toml"}}
		u.apply(Add, name)
		in := u.inspect()
		assert.Equal(t, u.program.Command, in.Program)
		assert.False(t, in.Found)
		assert.Equal(t, "mem install "+name+" --config '/a b/c.toml'", in.Command())
		assert.False(t, in.Outdated(u.store, Program{}), name)
	}
}

func TestAKeysVariableReachesTheServer(t *testing.T) {
	for name, want := range map[string]string{
		"codex": `env_vars = ["SHOP_KEY"]`, "gemini": `"SHOP_KEY": "$SHOP_KEY"`, "cursor": `"SHOP_KEY": "${env:SHOP_KEY}"`,
	} {
		u := newUser(t, nil)
		u.apply(Add, name)
		u.program.Keys = []string{"SHOP_KEY"}
		assert.True(t, u.inspect().Outdated(u.store, u.program))
		assert.Contains(t, string(u.apply(Add, name).Changes[0].New), want)
		assert.False(t, u.inspect().Outdated(u.store, u.program))
		u.apply(Remove, name)
		assert.Equal(t, map[string]string{".": "/"}, u.files())
	}

	u := newUser(t, map[string]string{".codex/config.toml": "[mcp_servers.mem]\ncommand = 'mem'\nargs = ['mcp']\nenv_vars = ['MINE']\n"})
	u.program.Keys = []string{"SHOP_KEY"}
	u.apply(Add, "codex")
	assert.Contains(t, u.files()[".codex/config.toml"], `env_vars = ["MINE","SHOP_KEY"]`)
}

func TestCodexTrustsAHookAsItWasApproved(t *testing.T) {
	u := newUser(t, map[string]string{
		".codex/hooks.json": `{"hooks":{"SessionStart":[{"hooks":[]},{"hooks":[{"type":"command","command":"mem hook session-start","timeout":10}]}]}}`,
	})
	assert.True(t, u.inspect().Untrusted)
	// Codex gave this digest for that hook.
	approval := fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = 'sha256:1cf745e26479b17877a7a7f12ddbd93fa358ca586a4e8aa37320c5ed2ecbcecc'\n",
		u.path(".codex/hooks.json:session_start:1:0"))
	for settings, untrusted := range map[string]bool{
		approval: false, approval + "enabled = false\n": true, strings.Replace(approval, "1cf7", "0000", 1): true,
	} {
		require.NoError(t, os.WriteFile(u.path(".codex/config.toml"), []byte(settings), 0o600))
		assert.Equal(t, untrusted, u.inspect().Untrusted, settings)
	}
}

func TestOptionalHooksFollowTheSettings(t *testing.T) {
	u := newUser(t, nil)
	u.program.Hooks.Hints = new(false)
	u.apply(Add, "claude")
	assert.NotRegexp(t, "after-tool|before-prompt", u.files()[".claude/settings.json"])
	u.program.Hooks = config.Hooks{Recall: true}
	assert.True(t, u.inspect().Outdated(u.store, u.program))
	u.apply(Add, "claude")
	assert.Regexp(t, `(?s)"UserPromptSubmit".*before-prompt.*"PostToolUseFailure".*after-tool`, u.files()[".claude/settings.json"])
}

func TestCursorsSettingsHaveItsShape(t *testing.T) {
	u := newUser(t, nil)
	u.apply(Add, "cursor")
	hooks := strings.Join(strings.Fields(u.files()[".cursor/hooks.json"]), "")
	assert.Contains(t, hooks, `{"version":1,"hooks":{"sessionStart":[{"type":"command","command":"memhooksession-start","timeout":10}],`)
	assert.JSONEq(t, `{"mcpServers": {"mem": {"type": "stdio", "command": "mem", "args": ["mcp"]}}}`, u.files()[".cursor/mcp.json"])
}

func TestDiffShowsOnlyWhatChanges(t *testing.T) {
	change := Change{Old: []byte("{\n a,\n key\n old\n}\n"), New: []byte("{\n first,\n a,\n key,\n new\n}\n")}
	assert.Equal(t, "+  first,\n-  old\n+  new\n", change.Diff())
}

func FuzzCodexSettings(f *testing.F) {
	f.Add(settled[".codex/config.toml"])
	f.Add("\uFEFFa = [\n 1, # one\n]\n\n\n[[b]]\nc.d = {e = 1}")
	f.Add("[mcp_servers.mem]\ncommand = 'mem'\nargs = ['mcp']\n\n[mcp_servers.mem.env]\n\n[x]\n")
	f.Fuzz(func(t *testing.T, settings string) {
		p := &Plan{program: Program{Command: "mem"}}
		added, err := p.addServerTable([]byte(settings))
		if err != nil {
			return
		}
		removed, err := p.removeServerTable(added)
		if !strings.Contains(settings, "mem") && !strings.Contains(settings, "\r") {
			require.NoError(t, err)
			require.Equal(t, settings, string(removed))
		}
	})
}
