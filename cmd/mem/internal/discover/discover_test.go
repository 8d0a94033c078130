package discover

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/internal/host"
)

// machine has a user's hosts, a store, and a repository named app.
type machine struct {
	testing.TB
	Finder
	dir, repo string
}

func newMachine(t testing.TB) machine {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	m := machine{TB: t, dir: dir}
	m.Finder = Finder{Home: m.path("store"), User: host.User{Home: dir}}
	m.repo = gittest.New(t, m.path("src/my.app"))
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m machine) write(name, format string, args ...any) {
	require.NoError(m, os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	require.NoError(m, os.WriteFile(m.path(name), fmt.Appendf(nil, format+"\n", args...), 0o644))
}

func claudeName(dir string) string {
	return regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(dir, "-")
}

func (m machine) claudeAt(folder, id, dir, branch string) {
	m.write(".claude/projects/"+claudeName(folder)+"/"+id+".jsonl",
		`{"type":"user","uuid":"u","parentUuid":null,"sessionId":%q,"cwd":%q,"gitBranch":%q,"message":{"role":"user","content":"Hello"}}`, id, dir, branch)
}

func (m machine) claude(id, dir, branch string) { m.claudeAt(dir, id, dir, branch) }

func (m machine) codex(id, dir, git string) {
	m.write(".codex/sessions/2026/01/02/"+id+".jsonl", `{"type":"session_meta","payload":{"id":%q,"cwd":%q,"git":{%s}}}`, id, dir, git)
}

func (m machine) gemini(name, dir string) {
	m.write(".gemini/tmp/"+name, `{"sessionId":"g","projectHash":"%x","messages":[]}`, sha256.Sum256([]byte(dir)))
}

// find returns the names of the files of dir's project, and of the strays.
func (m machine) find(dir string) (found, strays []string) {
	m.Helper()
	p, err := project.Identify(m.Home, dir)
	require.NoError(m, err)
	result, err := m.Of(m.Context(), p)
	require.NoError(m, err)
	for _, stray := range result.Strays {
		strays = append(strays, stray.Paths...)
	}
	return names(result.Paths()), names(strays)
}

func names(paths []string) (short []string) {
	for _, path := range paths {
		short = append(short, strings.TrimSuffix(filepath.Base(path), ".jsonl"))
	}
	return short
}

func TestEveryHostIsSearched(t *testing.T) {
	m := newMachine(t)
	other := gittest.New(t, m.path("src/my_app"))
	m.claude("claude", m.repo, "main")
	m.claude("same-folder-name", other, "main")
	m.write(".claude/projects/"+claudeName(m.repo)+"/claude/subagents/agent-1.jsonl", "{}")
	m.write(".claude/projects/"+claudeName(m.repo)+"/memory/MEMORY.md", "notes")
	m.codex("codex", m.repo, "")
	m.codex("elsewhere", other, "")
	m.write(".codex/sessions/2026/01/02/codex.jsonl.zst", "twin")
	m.write(".codex/archived_sessions/archived.jsonl", `{"type":"session_meta","payload":{"id":"a","cwd":%q}}`, m.repo)
	m.write(".pi/agent/sessions/--x--/pi.jsonl", `{"type":"session","id":"p","cwd":%q}`, m.repo)
	m.gemini("0123/chats/old.json", m.repo)
	m.gemini("0123/chats/resumed.json", m.repo)
	m.gemini("0123/chats/resumed.jsonl", m.repo)
	m.gemini("docs/chats/short-name.jsonl", m.repo+"/docs")
	m.write(".gemini/tmp/docs/.project_root", "%s/docs", m.repo)
	m.gemini("4567/chats/unknown.json", "/somewhere")
	m.write("src/my.app/.aider.chat.history.md", "# aider chat started at 2026-01-02 03:04:05")

	for range 2 { // The second search has the cache.
		found, strays := m.find(m.repo)
		assert.ElementsMatch(t, []string{"claude", "subagents", "codex", "archived", "pi", "old.json", "resumed", "short-name", ".aider.chat.history.md"}, found)
		assert.Equal(t, []string{"unknown.json"}, strays)
	}
}

func TestSessionsFromElsewhereInTheProject(t *testing.T) {
	m := newMachine(t)
	m.write("src/my.app/sub/file", "")
	m.claude("subfolder", m.repo+"/sub", "main")
	m.claude("deleted-subfolder", m.repo+"/.claude/worktrees/x", "x")
	m.claude("nested-repository", gittest.New(t, m.repo+"/vendor/lib"), "main")
	require.NoError(t, os.Symlink(m.repo, m.path("link")))
	m.claude("symlink", m.path("link"), "main")
	m.claudeAt(m.repo, "relocated", "/moved/from/here", "main")
	for _, name := range []string{"live", "seen"} {
		gittest.Run(t, m.repo, "worktree", "add", "-q", "--detach", m.path("trees/"+name))
		m.claude(name, m.path("trees/"+name), "")
	}
	want := []string{"subfolder", "deleted-subfolder", "symlink", "relocated", "live", "seen"}
	found, _ := m.find(m.repo)
	assert.ElementsMatch(t, want, found)

	gittest.Run(t, m.repo, "worktree", "remove", m.path("trees/seen"))
	found, _ = m.find(m.path("trees/live"))
	assert.ElementsMatch(t, want, found)
}

func TestSessionsFromBeforeAMove(t *testing.T) {
	m := newMachine(t)
	m.claude("before", m.repo, "main")
	m.gemini("0123/chats/gemini.json", m.repo)
	m.find(m.repo)
	require.NoError(t, os.Rename(m.repo, m.path("renamed")))
	found, _ := m.find(m.path("renamed"))
	assert.ElementsMatch(t, []string{"before", "gemini.json"}, found)
}

func TestANewProjectInAnOldOnesPlaceStartsClean(t *testing.T) {
	m := newMachine(t)
	m.claude("old", m.repo, "main")
	m.find(m.repo)
	require.NoError(t, os.Rename(m.repo, m.path("renamed")))
	gittest.New(t, m.repo)
	m.claude("new", m.repo, "main")
	if p, err := project.Identify(m.Home, m.repo); err == nil && p.Name != "my.app" && p.Since.IsZero() {
		t.Skip("this file system does not record when a folder was made")
	}
	require.NoError(t, os.Chtimes(m.path(".claude/projects/"+claudeName(m.repo)+"/old.jsonl"), time.Time{}, time.Now().Add(-time.Hour)))
	found, _ := m.find(m.repo)
	assert.Equal(t, []string{"new"}, found)
}

func TestWorktreesDeletedBeforeTheyWereSeen(t *testing.T) {
	m := newMachine(t)
	gittest.Run(t, m.repo, "remote", "add", "origin", "git@example.com:team/app.git")
	gittest.Run(t, m.repo, "branch", "retry-logic")
	m.codex("by-remote", m.path("gone/a"), `"repository_url":"https://example.com/team/app"`)
	m.claude("by-neighbour", m.path("gone/a"), "")
	m.codex("by-commit", m.path("gone/b"), fmt.Sprintf(`"commit_hash":%q`, gittest.Run(t, m.repo, "rev-parse", "HEAD")))
	m.claude("by-branch", m.path("src/retry"), "retry-logic")
	m.claude("common-branch", m.path("src/other"), "main")
	m.claude("far-away", m.path("gone/c"), "retry-logic")
	m.codex("other-remote", m.path("gone/my.app"), `"repository_url":"https://example.com/team/other","branch":"retry-logic"`)

	found, strays := m.find(m.repo)
	assert.ElementsMatch(t, []string{"by-remote", "by-neighbour", "by-commit", "by-branch"}, found)
	assert.ElementsMatch(t, []string{"common-branch", "far-away", "other-remote"}, strays)
}

func TestAFolderOutsideGitDoesNotTakeThoseBelowIt(t *testing.T) {
	m := newMachine(t)
	m.claude("here", m.path("src"), "")
	m.claude("repository", m.repo, "main")
	m.claude("gone", m.path("src/gone"), "")
	found, _ := m.find(m.path("src"))
	assert.Equal(t, []string{"here"}, found)
}

func TestAFileIsFoundOnceItHasAMessage(t *testing.T) {
	m := newMachine(t)
	m.write(".claude/projects/"+claudeName(m.repo)+"/new.jsonl", `{"type":"summary","summary":"A title"}`)
	found, _ := m.find(m.repo)
	assert.Empty(t, found)
	m.claude("new", m.repo, "main")
	found, _ = m.find(m.repo)
	assert.Equal(t, []string{"new"}, found)
}

func TestAllProjects(t *testing.T) {
	m := newMachine(t)
	m.claude("a", m.repo, "main")
	m.claude("b", m.repo+"/gone", "main")
	m.claude("c", m.path("deleted"), "main")
	m.claude("private", m.path("private"), "main")
	m.Finder.Skip = func(dir string) bool { return dir == m.path("private") }

	before, err := m.Survey(t.Context())
	require.NoError(t, err)
	assert.Empty(t, before.ByProject)
	assert.Equal(t, []string{"a", "b"}, names(before.Unread[m.repo].Paths()))
	require.Len(t, before.Strays, 1)
	assert.Equal(t, m.path("deleted"), before.Strays[0].Dir)

	for range 2 {
		after, err := m.Adopt(t.Context())
		require.NoError(t, err)
		assert.Len(t, after.ByProject, 2)
		assert.Equal(t, []string{"a", "b"}, names(after.ByProject["my.app"].Paths()))
		assert.Equal(t, []string{"c"}, names(after.ByProject["deleted"].Paths()))
	}
}

// BenchmarkNothingNew searches 3,000 transcripts of 100 projects, all seen before.
func BenchmarkNothingNew(b *testing.B) {
	m := newMachine(b)
	for i := range 1500 {
		name := fmt.Sprint("src/p", i%100)
		m.write(name+"/.git/HEAD", "ref: refs/heads/main")
		m.claude(fmt.Sprint("claude-", i), m.path(name), "main")
		m.codex(fmt.Sprint("codex-", i), m.path(name), "")
	}
	found, _ := m.find(m.path("src/p7"))
	require.Len(b, found, 30)
	for b.Loop() {
		m.find(m.path("src/p7"))
	}
}

func TestCopilotCursorAndPiWhereverItKeepsSessions(t *testing.T) {
	m := newMachine(t)
	m.write(".copilot/session-state/c/events.jsonl", `{"type":"session.start","data":{"sessionId":"c","context":{"cwd":%q}}}`, m.repo)
	for name, dir := range map[string]string{"cursor": m.repo, "cursor-below": m.path("src/my.app/sub-dir"), "cursor-elsewhere": m.path("other")} {
		require.NoError(t, os.MkdirAll(dir, 0o755))
		flat := strings.Trim(regexp.MustCompile(`-+`).ReplaceAllString(claudeName(dir), "-"), "-")
		m.write(".cursor/projects/"+flat+"/agent-transcripts/"+name+"/"+name+".jsonl", `{"role":"user","message":{"content":"Hello"}}`)
	}
	m.User.Getenv = func(name string) string {
		return map[string]string{"PI_CODING_AGENT_SESSION_DIR": m.path("moved")}[name]
	}
	m.write(".pi/agent/settings.json", `{"sessionDir":"~/kept"}`)
	m.write("src/my.app/.pi/settings.json", `{"sessionDir":".pi/here"}`)
	for _, name := range []string{"moved/by-variable", "kept/by-setting", "src/my.app/.pi/here/by-project"} {
		m.write(name+".jsonl", `{"type":"session","id":"p","cwd":%q}`, m.repo)
	}
	found, _ := m.find(m.repo)
	assert.ElementsMatch(t, []string{"events", "cursor", "cursor-below", "by-variable", "by-setting", "by-project"}, found)
}
