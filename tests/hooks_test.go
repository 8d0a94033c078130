package tests

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

const pnpmRule = "Always use pnpm in this repository, never npm."

// exchange writes a session of one request and one reply in a host's format,
// where that host keeps it, and returns its path.
func (h playedHost) exchange(id, request, reply string) string {
	switch h.name {
	case "codex":
		const message = `{"timestamp":"2026-03-02T09:00:0%dZ","type":"response_item","payload":{"type":"message","role":%q,"content":[{"type":%q,"text":%q}]}}` + "\n"
		return h.write(".codex/sessions/2026/03/02/rollout-"+id+".jsonl",
			fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":%q}}`+"\n", id, h.dir)+
				fmt.Sprintf(message, 1, "user", "input_text", request)+fmt.Sprintf(message, 2, "assistant", "output_text", reply))
	case "gemini":
		const message = `{"id":"%s-%d","timestamp":"2026-03-02T09:00:0%[2]dZ","type":%q,"content":%q}` + "\n"
		return h.write(".gemini/tmp/app/chats/session-"+id+".jsonl",
			fmt.Sprintf(`{"sessionId":%q,"projectHash":"%x"}`+"\n", id, sha256.Sum256([]byte(h.dir)))+
				fmt.Sprintf(message, id, 1, "user", request)+fmt.Sprintf(message, id, 2, "gemini", reply))
	}
	return h.keep(h.sessionHere(id, 1).says(request).replies(reply))
}

// starts plays a session's start and its first prompt, and returns the context that it gets.
func (h playedHost) starts(id, source string) string {
	input := object{"session_id": id, "source": source}
	if h.name != "gemini" {
		return h.fire("SessionStart", input)
	}
	input["transcript_path"] = filepath.Join(h.home, ".gemini/tmp/app/chats/session-"+id+".jsonl")
	assert.Empty(h.t, h.fire("SessionStart", input), "Gemini CLI would lose the prompt behind it")
	return h.fire("BeforeAgent", input)
}

// compacts plays a compaction, and returns the context that the session gets after it.
func (h playedHost) compacts(id, transcript string) string {
	input := func(key, value string) object {
		return object{"session_id": id, "transcript_path": transcript, key: value}
	}
	if h.name == "gemini" {
		assert.Empty(h.t, h.fire("PreCompress", input("trigger", "manual")))
		return h.fire("BeforeAgent", input("prompt", "Go on."))
	}
	assert.Empty(h.t, h.fire("PreCompact", input("trigger", "auto")))
	return h.fire("SessionStart", input("source", "compact"))
}

func TestADayWithEachHost(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "codex", "gemini"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := playedHost{newDeveloper(t), name}
			h.store = t.TempDir()
			h.env = append(h.env, "MEM_HOME="+h.store)
			h.write(".claude/settings.json", "{\n  \"autoMemoryEnabled\": true\n}\n")
			h.write(".codex/config.toml", "# mine\nmodel = \"m\"\n")
			before := snapshot(t, h.home)

			h.ok("install", name, "--dry-run")
			assert.Equal(t, before, snapshot(t, h.home))
			assert.Equal(t, name == "codex", strings.Contains(h.ok("install", name), "/hooks and trust"))
			assert.Contains(t, h.ok("install", name), "already")

			assert.Empty(t, h.starts("first", "startup"))
			first := h.exchange("first", pnpmRule, "Understood.")
			assert.Empty(t, h.fire("SessionEnd", object{"session_id": "first", "transcript_path": first, "reason": "other"}))

			brief := h.starts("second", "startup")
			assert.Contains(t, brief, "## Rules\n- "+pnpmRule)
			assert.Contains(t, brief, "mem resume first")
			assert.Equal(t, h.ok("context"), brief)
			assert.Empty(t, h.starts("second", "resume"))

			second := h.exchange("second", "Migrate the orders table, and do not touch the billing schema.", "I have migrated half of the columns.")
			h.ok("contract", "set", "--skill", "migrate", "--phase", "copy", "--owner", "second", "--preserve", "job 41 <a&b>", "--next", "check counts")
			contract := h.ok("contract", "show")
			after := h.compacts("second", second)
			assertInOrder(t, after, contract, "do not touch the billing schema", pnpmRule)
			assert.Contains(t, snapshot(t, h.store)["cache/app/sessions/second/session-context.md"], contract)
			assert.NotContains(t, h.compacts("first", first), "job 41", "another session was given the contract")
			h.ok("contract", "clear")
			assert.NotContains(t, h.fire("SessionStart", object{"session_id": "second", "source": "compact"}), "job 41")

			h.ok("verify")
			h.ok("uninstall", name)
			require.NoError(t, os.Remove(first))
			require.NoError(t, os.Remove(second))
			left := snapshot(t, h.home)
			// The contract asked git to ignore it.
			left["app/.git/info/exclude"] = before["app/.git/info/exclude"]
			assert.Equal(t, before, left)
		})
	}
}

func assertInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		require.True(t, found, "%q is missing or too early in:\n%s", part, text)
	}
}

func TestGeminiIsBriefedOnceAfterARealCompression(t *testing.T) {
	t.Parallel()
	h := playedHost{newDeveloper(t), "gemini"}
	h.ok("install", "gemini")
	path := h.exchange("long", pnpmRule, "Understood.")
	turn := func() string {
		h.fire("PreCompress", object{"session_id": "long", "transcript_path": path, "trigger": "auto"})
		return h.fire("BeforeAgent", object{"session_id": "long", "transcript_path": path, "prompt": "Go on."})
	}
	assert.Empty(t, turn())

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	summary := `{"$set":{"messages":[{"id":"s","type":"user","content":"<state_snapshot>So far, little.</state_snapshot>"}]}}` + "\n"
	require.NoError(t, os.WriteFile(path, append(data, summary...), 0o600))
	assert.Contains(t, turn(), pnpmRule)
	assert.Empty(t, turn())
}

func TestWhatACompactionSavedIsErasedWithTheRest(t *testing.T) {
	t.Parallel()
	h := playedHost{newDeveloper(t), "codex"}
	h.exchange("long", "Always deploy through the host quokka-seven.", "Understood.")
	// Codex need not name the transcript.
	input := object{"session_id": "long", "source": "compact"}
	h.hook("pre-compact", input)
	assert.Contains(t, h.hook("session-start", input), "## This session")

	h.ok("forget", "--text", "quokka-seven", "--yes")
	h.hook("pre-compact", input)
	assert.NotContains(t, h.hook("session-start", input), "quokka")
	for name, content := range snapshot(t, h.store) {
		assert.NotContains(t, content, "quokka", name)
	}
}

func TestAStartCatchesUpOnAKilledHost(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.keep(u.sessionHere("killed", 1).says(pnpmRule).replies("Understood."))
	u.hook("session-start", nil)
	assert.Contains(t, u.hook("session-start", nil), pnpmRule)
}

func TestAStartCatchesUpOnATranscriptOutsideTheHostsFolder(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.hook("session-start", object{"transcript_path": "~/elsewhere/killed.jsonl"})
	u.write("elsewhere/killed.jsonl", u.sessionHere("killed", 1).says(pnpmRule).String())
	u.hook("session-start", nil)
	assert.Contains(t, u.ok("context"), pnpmRule)
}

func TestASessionThatStartsAtOnceKnowsTheLast(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.write("app/cleared.jsonl", u.sessionHere("cleared", 1).says(pnpmRule).String())
	start := time.Now()
	wait, settle := u.startHook(u.command("hook", "session-end"), u.hookInput(object{"transcript_path": "cleared.jsonl", "reason": "clear"}))
	require.Empty(t, wait().stderr)
	// On a busy machine the hook gives up waiting.
	if time.Since(start) >= 500*time.Millisecond {
		settle()
	} else {
		defer settle()
	}
	assert.Contains(t, u.hook("session-start", object{"source": "clear"}), pnpmRule)
}

func TestPinsThatFillASummaryDoNotStopACompaction(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.configure("[compact]\nsummary_chars = 1000\n")
	pin := strings.Repeat("Releases are cut on Tuesdays. ", 50)
	u.ok("pin", pin)
	input := object{"source": "compact", "transcript_path": u.save(u.sessionHere("new", 1).says(pnpmRule).replies("Understood."))}
	u.hook("pre-compact", input)
	assertInOrder(t, u.hook("session-start", input), "## This session", pnpmRule, strings.TrimSpace(pin))
}

func TestAnEndReadsItsTranscriptWhereverItIs(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	tree := filepath.Join(u.home, "tree")
	gittest.Run(t, u.dir, "worktree", "add", "-q", tree)
	u.in(tree).hook("session-start", nil)
	gittest.Run(t, u.dir, "worktree", "remove", tree)

	u.in(u.home).hook("session-end", object{"cwd": tree, "transcript_path": u.save(firstDay())})
	assert.Contains(t, u.ok("show"), pnpmRule)

	unknown := object{"cwd": filepath.Join(u.home, "unknown")}
	assert.Contains(t, u.runHook(u.command("hook", "session-start"), u.hookInput(unknown)).stderr, "is of no known project")
	assert.Contains(t, u.runHook(u.command("hook", "session-start", "--project", "app"), u.hookInput(unknown)).stdout, pnpmRule)
}

func TestASessionThatWandersStaysWithItsProject(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	other := u.in(gittest.New(t, filepath.Join(u.home, "other")))
	other.env = append(other.env, "CLAUDE_PROJECT_DIR="+u.dir)
	other.hook("session-end", object{"transcript_path": u.keep(u.sessionHere("first", 1).says(pnpmRule))})
	assert.Contains(t, u.ok("show"), pnpmRule)
	other.fails(1, "show")
	assert.Empty(t, other.hook("session-start", nil), "an inherited variable chose the project")
}

func TestAModelsOwnHooksStartNothing(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.keep(u.sessionHere("first", 1).says(pnpmRule))
	// Like an agent's CLI, it fires the hooks and leaves a transcript with its prompt in it.
	child := u.sessionHere("child", 0).says("PROMPT Never use the word blue.")
	agent := u.write("agent.sh", fmt.Sprintf(`marker=$(grep -o '.mem:model-call.' | head -1)
		sed "s/PROMPT/$marker/" %[1]q > %[2]q
		for event in session-start session-end; do echo '{"cwd":%[3]q}' | %[4]q hook $event >> "$HOME/hook-output"; done
		echo >> "$HOME/calls"
		echo '<check>no</check><update></update><next>end</next>'`, u.save(child), u.keep(child), u.dir, binary))
	require.NoError(t, os.Remove(u.keep(child)))
	u.configure("[model]\ncommand = [\"sh\", %q]\nbackground = true\n[[query]]\nid = \"q\"\nquestion = \"Which rules?\"\n", agent)

	u.hook("session-end", nil)
	calls := snapshot(t, u.home)["calls"]
	require.NotEmpty(t, calls)
	u.hook("session-end", nil)
	assert.Equal(t, calls, snapshot(t, u.home)["calls"])
	assert.Empty(t, snapshot(t, u.home)["hook-output"])
	assert.Equal(t, 1, decoded[levels.Status](u, "status").Sessions)
}

func TestAHookNeverBlocks(t *testing.T) {
	t.Parallel()
	type trouble struct {
		// cause is what status must say. arrange returns the hook's extra arguments and input.
		cause   string
		arrange func(u *user) (args []string, stdin *os.File)
	}
	inputOf := func(u *user, text string, closed bool) *os.File {
		r, w, err := os.Pipe()
		require.NoError(u.t, err)
		_, err = w.WriteString(text)
		require.NoError(u.t, err)
		if u.t.Cleanup(func() { _, _ = r.Close(), w.Close() }); closed {
			require.NoError(u.t, w.Close())
		}
		return r
	}
	good := func(u *user) *os.File {
		return inputOf(u, fmt.Sprintf(`{"session_id":"first","transcript_path":%q}`, u.save(firstDay())), false)
	}
	for name, trouble := range map[string]trouble{
		"empty input":  {"it is empty", func(u *user) ([]string, *os.File) { return nil, inputOf(u, "", true) }},
		"broken input": {"invalid character", func(u *user) ([]string, *os.File) { return nil, inputOf(u, "{oops", true) }},
		"silent host":  {"none came", func(u *user) ([]string, *os.File) { return nil, inputOf(u, `{"cwd":`, false) }},
		"unknown flag": {"-nope", func(u *user) ([]string, *os.File) { return []string{"--nope"}, good(u) }},
		"bad settings": {`unknown key "oops"`, func(u *user) ([]string, *os.File) {
			return []string{"--config", u.write("bad.toml", "oops = 1")}, good(u)
		}},
		"broken store": {"newer", func(u *user) ([]string, *os.File) {
			index, err := os.OpenFile(filepath.Join(u.store, "index", "app.db"), os.O_WRONLY, 0)
			require.NoError(u.t, err)
			const userVersionOffset = 60
			_, err = index.WriteAt([]byte{0x7f}, userVersionOffset)
			require.NoError(u.t, err)
			require.NoError(u.t, index.Close())
			return nil, good(u)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.ok("update", u.save(firstDay()))
			for _, event := range []string{"session-start", "pre-compact", "session-end"} {
				args, stdin := trouble.arrange(u)
				out := u.runHook(u.command(append([]string{"hook", event}, args...)...), stdin)
				addedContext(t, out.stdout, "SessionStart")
			}
			status := u.run("status")
			assert.Regexp(t, "hook session-start failed .*"+trouble.cause, status.stdout+status.stderr)
		})
	}
}

func TestAHookWithNoEventOrNoHomeExitsZero(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	assert.Contains(t, u.runHook(u.command("hook"), u.hookInput(nil)).stderr, "the event must be one of")
	assert.Contains(t, u.runHook(u.command("--json", "hook", "stop"), u.hookInput(nil)).stderr, "hook stop: the event must be")
	u.env = []string{"MEM_HOME=" + u.write("a-file", "")}
	assert.Contains(t, u.runHook(u.command("hook", "session-start"), u.hookInput(nil)).stderr, "not a directory")
}

func TestALockedStoreStillGivesTheContract(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.ok("update", u.save(firstDay()))
	u.ok("contract", "set", "--skill", "migrate", "--phase", "copy", "--preserve", "job 41", "--next", "check counts")
	input := object{"session_id": "writer", "source": "compact", "transcript_path": u.save(newSession("writer", "2026-03-04").says("Migrate.").
		runs("mem contract set --skill migrate --phase copy --preserve 'job 41' --next 'check counts'", "Wrote it"))}
	lock, err := os.Open(filepath.Join(u.store, "locks", "app", "_store.lock"))
	require.NoError(t, err)
	require.NoError(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))

	assert.Contains(t, u.runHook(u.command("hook", "pre-compact"), u.hookInput(input)).stderr, store.ErrBusy.Error())
	wait, settle := u.startHook(u.command("hook", "session-start"), u.hookInput(input))
	out := wait()
	assert.Zero(t, out.code)
	assert.Contains(t, addedContext(t, out.stdout, "SessionStart"), "preserve: job 41")

	require.NoError(t, lock.Close())
	settle()
	assert.Contains(t, u.hook("session-start", nil), pnpmRule)
	assert.Regexp(t, "hook session-start failed .* has worked since", u.ok("status"))
}

func TestAFailedUpdateIsMendedOnlyByOneThatRuns(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.configure("colour = true")
	u.runHook(u.command("hook", "catch-up"), nil)
	u.configure("")
	u.runHook(u.command("hook", "catch-up"), nil)
	u.ok("update", u.save(newSession("s1", "2026-03-02").says(pnpmRule)))
	assert.Regexp(t, `hook catch-up failed in [^,]*: .*colour`, u.ok("status"))

	u.hook("session-end", nil)
	assert.Regexp(t, `hook catch-up failed .* has worked since`, u.ok("status"))
}

func TestAHookThatHangsIsStopped(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	settings := filepath.Join(u.home, "never-written.toml")
	require.NoError(t, syscall.Mkfifo(settings, 0o600))
	out := u.runHook(u.command("hook", "session-end", "--config", settings), u.hookInput(nil))
	assert.Contains(t, out.stderr, "stopped after 2s")
}

func TestHooksCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	for name, turnOff := range map[string]func(u *user){
		"by the environment": func(u *user) { u.env = append(u.env, "MEM_DISABLE=1") },
		"by the settings":    func(u *user) { u.configure("[hooks]\ndisable = [\"~/app\"]\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newDeveloper(t)
			u.ok("update", u.save(firstDay()))
			tree := filepath.Join(u.home, "tree")
			gittest.Run(t, u.dir, "worktree", "add", "-q", tree)
			path := u.keep(u.sessionHere("private", 1).says("Never deploy on a Friday."))
			turnOff(u)
			before := snapshot(t, u.store)
			for _, event := range []string{"session-start", "pre-compact", "session-end"} {
				assert.Empty(t, u.hook(event, object{"transcript_path": path}))
				assert.Empty(t, u.in(tree).hook(event, object{"transcript_path": path}))
			}
			assert.Equal(t, before, snapshot(t, u.store))
		})
	}
}

func TestAHooksUpdateUsesTheModelOnlyWhenAllowed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := newModelServer(t, func(chatRequest) string { return "<check>no</check><update></update><next>continue</next>" })
	u.keep(u.sessionHere("first", 1).says(pnpmRule).replies("Understood."))

	u.configure("[model]\nbase_url = %q\nname = \"m\"\n", server.url)
	u.hook("session-end", nil)
	assert.Contains(t, u.hook("session-start", nil), pnpmRule)
	assert.Empty(t, server.seen())

	u.configure("[model]\nbase_url = %q\nname = \"m\"\nbackground = true\n", server.url)
	u.hook("session-end", nil)
	assert.NotEmpty(t, server.seen())
}

func TestManyHooksOnAStoreThatDoesNotExistYet(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	var waits []func()
	for i := range 16 {
		path := u.save(newSession(fmt.Sprint("s", i), "2026-03-02").says(fmt.Sprintf("Fix report %d.", i)))
		event := []string{"session-start", "session-end"}[i%2]
		wait, settle := u.startHook(u.command("hook", event), u.hookInput(object{"transcript_path": path}))
		waits = append(waits, func() { assert.Zero(t, wait().code); settle() })
	}
	for _, wait := range waits {
		wait()
	}
	assert.Equal(t, 16, decoded[levels.Status](u, "status").Sessions)
	u.ok("verify")
}

func TestOwnOutputAddsNothing(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.keep(u.sessionHere("first", 25).says(pnpmRule).replies("Understood.").runs("pnpm test", "12 passed").
		says("We decided to use Postgres instead of SQLite, because two servers write at once.").
		replies("Done. The import script still needs to be migrated later."))
	u.ok("update")
	u.ok("pin", "Releases are cut on Tuesdays.")
	memories := func() (all [][]levels.EntryView) {
		for _, query := range []string{"1-rules", "2-commands", "3-decisions", "4-pitfalls", "5-open-work", "6-code-map", "7-timeline"} {
			all = append(all, decoded[levels.View](u, "show", query).Entries)
		}
		return append(all, decoded[levels.View](u, "show").Entries)
	}
	before := memories()
	require.NotEmpty(t, before[0])

	for round := range testenv.Scaled(20, 3) {
		brief, resumed, shown := u.hook("session-start", nil), u.ok("resume", "first"), u.ok("show")
		exported := u.write("docs/memory.md", u.ok("export"))
		s := u.sessionHere(fmt.Sprint("round-", round), 20-round)
		injected, err := json.Marshal(object{"type": "attachment", "uuid": s.id, "parentUuid": nil, "cwd": s.cwd, "sessionId": s.id,
			"attachment": object{"type": "hook_additional_context", "content": []string{brief}}})
		require.NoError(t, err)
		s.lines = append(s.lines, string(injected)+"\n")
		s.says("<system-reminder>\n"+brief+"</system-reminder>").says(brief).says(resumed).says(u.ok("export")).says("hi").
			calls("mcp__mem__show", object{}, shown, false).runs("mem show", shown).
			calls("Read", object{"file_path": exported}, u.ok("export"), false).replies("Hello!")
		u.hook("session-end", object{"transcript_path": u.keep(s)})
		u.run("ingest", exported)
	}
	u.ok("update")
	assert.Equal(t, before, memories())
	u.ok("verify")
}
