package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
)

// These tests hold mem to what it has released. See testdata/released/README.md.

var release = flag.Bool("release", false, "add today's commands, flags and JSON keys to the released lists")

// names is a set of commands, flags or keys.
type names map[string]bool

// requireReleased fails if a name in the list is not among today's.
func requireReleased(t *testing.T, list string, today names) {
	t.Helper()
	path := filepath.Join("testdata", "released", list)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		name := strings.TrimSpace(line)
		assert.True(t, today[name], "%q is released, and is gone", name)
		today[name] = true
	}
	if *release {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(slices.Sorted(maps.Keys(today)), "\n")+"\n"), 0o600))
	}
}

func TestReleasedCommandsAndFlags(t *testing.T) {
	t.Parallel()
	u, today := newUser(t), names{}
	listed := regexp.MustCompile(`(?m)^  ([a-z][a-z-]+)  +\S`)
	flags := regexp.MustCompile(`(?m)(?:^  |, )(--?[a-z][a-z-]*)( [A-Z]+)?`)
	var walk func(command ...string)
	walk = func(command ...string) {
		today[strings.Join(command, " ")] = true
		help := u.ok(append(slices.Clone(command[1:]), "--help")...)
		_, flagList, _ := strings.Cut(help, "\nFlags:")
		for _, match := range flags.FindAllStringSubmatch(flagList, -1) {
			name := strings.Join(command, " ") + " " + match[1]
			if match[2] != "" {
				name += " VALUE"
			}
			today[name] = true
		}
		if len(command) > 1 {
			_, help, _ = strings.Cut(help, "\nCommands:")
		}
		for _, match := range listed.FindAllStringSubmatch(help, -1) {
			walk(append(slices.Clone(command), match[1])...)
		}
	}
	walk("mem")

	for _, event := range []string{"session-start", "pre-compact", "before-prompt", "session-end"} {
		out := u.runHook(u.command("hook", event), u.hookInput(object{"transcript_path": u.save(firstDay())}))
		today["mem hook "+event] = out.stderr == ""
	}
	tools, err := connectMCP(t, u.command("mcp")).ListTools(t.Context(), nil)
	require.NoError(t, err)
	for _, tool := range tools.Tools {
		for argument := range tool.InputSchema.(object)["properties"].(object) {
			today["mcp "+tool.Name+" "+argument] = true
		}
	}
	requireReleased(t, "commands.txt", today)
}

func TestReleasedSettings(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(filepath.Join("testdata", "released", "*.toml"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	u := newUser(t)
	for _, file := range files {
		settings, err := os.ReadFile(file)
		require.NoError(t, err)
		if filepath.Base(file) == "repository.toml" {
			u.write("app/.mem.toml", string(settings))
		} else {
			u.configure("%s", settings)
		}
		u.ok("status")
	}
}

// addKeys adds the path and the type of each value in a JSON document.
func (n names) addKeys(path string, value any) {
	switch v := value.(type) {
	case object:
		for key, inner := range v {
			n.addKeys(path+"."+key, inner)
		}
	case []any:
		for _, item := range v {
			n.addKeys(path+"[]", item)
		}
	case string:
		n[path+" string"] = true
	case float64:
		n[path+" number"] = true
	case bool:
		n[path+" boolean"] = true
	}
	n[strings.TrimSpace(path)] = true
}

// A key that is left out when empty shows only if the story below brings it about.
func TestReleasedJSONKeys(t *testing.T) {
	t.Parallel()
	u, today := newUser(t), names{}
	gittest.New(t, u.dir)
	// see runs a command, of which the first words are given apart to name it.
	see := func(command string, args ...string) {
		out := u.run(slices.Concat([]string{"--json"}, strings.Fields(command), args)...)
		var value any
		require.NoError(t, json.Unmarshal([]byte(out.stdout), &value), "mem %s: %s", command, out.stderr)
		today.addKeys(command+": ", value)
	}

	old := u.sessionHere("old", 3).says("Always use npm in this repository.").replies("Understood.").
		says("Never edit the generated client by hand.").runs("npm test", "12 passed").replies("The tests pass.")
	latest := u.sessionHere("latest", 1).says("Always use pnpm in this repository, never npm.").runs("pnpm test", "12 passed").
		replies("The tests pass.").says("Never commit the lock file of npm.").replies("I will not.")
	for i := range 4 {
		latest.says(fmt.Sprintf("Add a test for case %d.", i)).replies("Added.")
	}
	u.keep(old)
	transcript := u.keep(latest)
	stray := newSession("stray", "2026-03-02").says("Hello.")
	stray.cwd = filepath.Join(u.home, "gone")
	u.keep(stray)
	u.write("app/AGENTS.md", "Never commit the lock file of npm.\n")

	see("ingest", transcript, u.write("broken.jsonl", firstDay().String()+"{\n"))
	see("update")
	see("projects")
	see("update --dry-run")
	see("update --all --dry-run")
	see("update --all")
	for _, command := range []string{"extract", "extract --dry-run", "synthesize", "review", "context", "sessions", "resume", "export", "view", "doctor"} {
		see(command)
	}
	rule := u.entryWith("", "never npm")
	see("why", rule.ID)
	see("why", u.entryWith("", "pnpm test").ID)
	see("ask", "Do we use pnpm or npm?")
	see("pin", rule.ID)
	see("pin")
	see("search", "pnpm")
	see("show")
	see("show", "1-rules")
	see("retract", u.entryWith("", "generated client").ID)
	see("history")
	see("unpin", rule.ID)

	see("contract begin")
	see("contract set", "--skill", "release", "--phase", "build", "--preserve", "v2", "--next", "upload", "--owner", "latest")
	see("contract show")
	see("contract hint")
	see("compact", "--keep-first", "1", "--keep-recent", "1", transcript)
	see("contract clear")
	see("handover dump")
	see("handover load")
	see("completion", "bash")
	see("install", "claude")
	see("uninstall", "claude")
	see("install", "codex")
	see("forget", "--session", "old", "--yes")
	see("verify")
	see("rebuild")
	u.editLog("_evidence", func(run string) string { return strings.Replace(run, `"format":1`, `"format": 1`, 1) })
	see("verify")
	see("repair")

	u.runHook(u.command("hook", "no-such-event"), u.hookInput(nil))
	see("init", "--model", "llama.cpp", "--base-url", newModelServer(t, changesNothing).url)
	u.withServer(newModelServer(t, func(chatRequest) string { return "?" }).url)
	for range 2 {
		see("update --all")
		see("status")
	}
	u.configure("chunk_chars = -1")
	see("status")
	requireReleased(t, "json.txt", today)
}
