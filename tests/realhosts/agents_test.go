//go:build linux

package realhosts

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"

	"github.com/stretchr/testify/require"
)

// agent is what a test must know to drive one real program.
type agent struct {
	name string
	// setUp points it at the mock model, and turns off all else that it would fetch.
	setUp func(u *user)
	// installed does what `mem install` tells the user to do next, if anything.
	installed func(u *user)
	// start returns the command for one prompt, in a new session or the latest.
	start func(u *user, prompt string, resume bool) *exec.Cmd
	// compact makes it compact the latest session. Most do when the model claims a full window.
	compact func(u *user)

	// These are the model's calls to run a command, to make a file, and of a tool of mem's.
	shell  func(command string) reply
	create func(path, content string) reply
	mcp    func(tool string, args object) reply
}

var agents = []agent{claude, codex, gemini, copilot, opencode, pi}

// when returns the arguments if the condition holds.
func when(condition bool, args ...string) []string {
	if condition {
		return args
	}
	return nil
}

var claude = agent{
	name: "claude",
	setUp: func(u *user) {
		u.env = append(u.env, "ANTHROPIC_API_KEY="+madeUpKey, "ANTHROPIC_BASE_URL="+u.model.url,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")
	},
	start: func(u *user, prompt string, resume bool) *exec.Cmd {
		return u.command("claude", append(when(resume, "--continue"), "-p", prompt, "--allowedTools", "Bash", "Write", "mcp__mem")...)
	},
	compact: func(u *user) {
		u.model.script(nil)
		u.run(u.command("claude", "--continue", "-p", "/compact"))
	},
	shell: func(command string) reply { return reply{tool: "Bash", args: object{"command": command}} },
	create: func(path, content string) reply {
		return reply{tool: "Write", args: object{"file_path": path, "content": content}}
	},
	mcp: func(tool string, args object) reply { return reply{tool: "mcp__mem__" + tool, args: args} },
}

var codex = agent{
	name: "codex",
	setUp: func(u *user) {
		u.env = append(u.env, "MOCK_KEY="+madeUpKey)
		u.write(".codex/config.toml", fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false, in_app_updates = false }
# The test's home is under /tmp, and must be as closed to commands as a real one.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
`, u.model.url))
	},
	installed: trustCodexHooks,
	start: func(u *user, prompt string, resume bool) *exec.Cmd {
		args := append([]string{"exec", "--sandbox", "workspace-write"}, when(resume, "resume", "--last")...)
		return u.command("codex", append(args, prompt)...)
	},
	shell: func(command string) reply { return codexCall("exec_command", object{"cmd": command}) },
	create: func(path, content string) reply {
		return codexCall("apply_patch", "*** Begin Patch\n*** Add File: "+path+"\n+"+content+"*** End Patch\n")
	},
	mcp: func(tool string, args object) reply { return codexCall("mcp__mem__"+tool, args) },
}

// codexCall is a call as Codex's models make it: a script that calls the tool.
func codexCall(tool string, input any) reply {
	return reply{tool: "exec", code: fmt.Sprintf("text(await tools.%s(%s));", tool, encode(input))}
}

// trustCodexHooks does what a user does in /hooks. Codex itself gives each hook's hash.
func trustCodexHooks(u *user) {
	server := u.command("codex", "app-server")
	in, err := server.StdinPipe()
	require.NoError(u.t, err)
	out, err := server.StdoutPipe()
	require.NoError(u.t, err)
	require.NoError(u.t, server.Start())
	fmt.Fprintln(in, encode(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "test", "version": "1"}}}))
	fmt.Fprintln(in, encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{u.dir}}}))
	var listed struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for lines := bufio.NewScanner(out); listed.ID != 2 && lines.Scan(); {
		require.NoError(u.t, json.Unmarshal(lines.Bytes(), &listed))
	}
	require.NoError(u.t, in.Close())
	require.NoError(u.t, server.Wait())
	require.Len(u.t, listed.Result.Data, 1)

	config := u.read(".codex/config.toml")
	for _, hook := range listed.Result.Data[0].Hooks {
		config += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	u.write(".codex/config.toml", config)
}

var gemini = agent{
	name: "gemini",
	setUp: func(u *user) {
		u.env = append(u.env, "GEMINI_API_KEY="+madeUpKey, "GOOGLE_GEMINI_BASE_URL="+u.model.url)
		u.write(".gemini/trustedFolders.json", encode(object{u.dir: "TRUST_FOLDER"}))
		u.write(".gemini/settings.json", `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-flash"},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`)
	},
	start: func(u *user, prompt string, resume bool) *exec.Cmd {
		return u.command("gemini", append(when(resume, "--resume", "latest"), "--approval-mode", "yolo", "-p", prompt)...)
	},
	shell: func(command string) reply { return reply{tool: "run_shell_command", args: object{"command": command}} },
	create: func(path, content string) reply {
		return reply{tool: "write_file", args: object{"file_path": path, "content": content}}
	},
	mcp: func(tool string, args object) reply { return reply{tool: "mcp_mem_" + tool, args: args} },
}

var copilot = agent{
	name: "copilot",
	setUp: func(u *user) {
		u.env = append(u.env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=mock",
			"COPILOT_PROVIDER_BASE_URL="+u.model.url+"/v1", "COPILOT_PROVIDER_API_KEY="+madeUpKey)
	},
	start: func(u *user, prompt string, resume bool) *exec.Cmd {
		return u.command("copilot", append(when(resume, "--continue"), "--allow-all-tools", "-p", prompt)...)
	},
	shell: func(command string) reply {
		return reply{tool: "bash", args: object{"command": command, "description": "Run a command"}}
	},
	create: func(path, content string) reply {
		return reply{tool: "create", args: object{"path": path, "file_text": content}}
	},
	mcp: func(tool string, args object) reply { return reply{tool: "mem-" + tool, args: args} },
}

var opencode = agent{
	name: "opencode",
	setUp: func(u *user) {
		for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"} {
			u.env = append(u.env, "OPENCODE_DISABLE_"+feature+"=1")
		}
		u.env = append(u.env, "npm_config_offline=true")
		u.write(".config/opencode/opencode.json", encode(object{
			"$schema": "https://opencode.ai/config.json", "autoupdate": false, "share": "disabled", "model": "mock/m", "enabled_providers": []string{"mock"},
			"provider": object{"mock": object{
				"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": u.model.url + "/v1", "apiKey": madeUpKey},
				"models": object{"m": object{"limit": object{"context": 200_000, "output": 8000}}},
			}},
		}))
	},
	start: func(u *user, prompt string, resume bool) *exec.Cmd {
		cmd := u.command("opencode", append([]string{"run"}, when(resume, "--continue")...)...)
		cmd.Stdin = strings.NewReader(prompt)
		return cmd
	},
	shell: func(command string) reply {
		return reply{tool: "bash", args: object{"command": command, "description": "Run a command"}}
	},
	create: func(path, content string) reply {
		return reply{tool: "write", args: object{"filePath": path, "content": content}}
	},
	mcp: func(tool string, args object) reply { return reply{tool: "mem_" + tool, args: args} },
}

var pi = agent{
	name: "pi",
	setUp: func(u *user) {
		u.env = append(u.env, "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0")
		u.write(".pi/agent/settings.json", encode(object{"compaction": object{"keepRecentTokens": 10}}))
		u.write(".pi/agent/models.json", encode(object{"providers": object{"mock": object{
			"baseUrl": u.model.url + "/v1", "api": "openai-completions", "apiKey": madeUpKey, "models": []object{{"id": "m"}},
		}}}))
	},
	start: func(u *user, prompt string, resume bool) *exec.Cmd {
		return u.command("pi", append(when(resume, "--continue"), "--provider", "mock", "--model", "m", "-p", prompt)...)
	},
	shell: func(command string) reply { return reply{tool: "bash", args: object{"command": command}} },
	create: func(path, content string) reply {
		return reply{tool: "write", args: object{"path": path, "content": content}}
	},
	mcp: func(tool string, args object) reply { return reply{tool: "mcp__mem__" + tool, args: args} },
}
