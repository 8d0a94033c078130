package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
)

var setContract = []string{"contract", "set", "--skill", "release", "--phase", "build", "--preserve", "tag ZEBRA", "--next", "upload"}

func TestContractFromBeginToClear(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gittest.New(t, u.dir)
	path := filepath.Join(u.dir, ".temp/state/skill-contract.md")
	require.NoError(t, os.Mkdir(filepath.Join(u.dir, "sub"), 0o700))
	u.dir = filepath.Join(u.dir, "sub")

	u.ok("contract", "begin", "--owner", "s1", "--keep", `"PAY-212"  <b>`)
	assert.NoFileExists(t, path)
	u.ok(append(setContract, "--run-dir", "out/7")...)
	const want = "## Active Skill Contract\n- skill: release · phase: build\n- owner: s1\n- run-dir: out/7\n" +
		"- preserve: \"PAY-212\"  <b>; tag ZEBRA\n- next: upload\n"
	assert.Equal(t, want, u.ok("contract", "show"))
	assert.FileExists(t, path)
	assert.Empty(t, gittest.Run(t, u.dir, "status", "--porcelain"))

	hint := u.ok("contract", "hint", "--next", "sign\n- owner: s2")
	assert.Equal(t, "A long wait is a good time to /compact: the state is saved at "+path+", and resuming loses nothing.\n", hint)
	assert.Equal(t, strings.Replace(want, "upload", "sign - owner: s2", 1), u.ok("contract", "show"))

	u.ok("contract", "clear")
	u.ok("contract", "clear")
	assert.Empty(t, u.ok("contract", "show"))
	assert.Empty(t, snapshot(t, filepath.Dir(path)))
	assert.Contains(t, u.fails(1, "contract", "hint"), "no contract")
	assert.Contains(t, u.fails(2, "contract", "set", "--skill", "x"), "--phase, --preserve, --next")
	assert.Contains(t, u.fails(2, "contract", "begin", "--keep", "two\nlines"), "one line")
}

func TestContractSurvivesOnlyForItsOwnerAndOnlyUntilItEnds(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.newSummariser("summary_chars = 20")
	const byHand = "## Active Skill Contract\r\n- skill: release · phase: build\r\n- owner: s1\r\n- preserve: <tag>  ZEBRA \r\n- next: upload\r\n"
	path := u.write("app/.temp/state/skill-contract.md", byHand)
	s := newSession("s1", "2026-03-02").chats(0, 3).runs("cat "+path, byHand).chats(4, 16)

	assert.Contains(t, u.ok("compact", u.save(s)), byHand)
	assert.Equal(t, byHand, u.compact(u.save(s.chats(16, 17))).Contract)
	foreign := u.ok("compact", u.save(newSession("s2", "2026-03-02").chats(0, 14)))
	assert.Contains(t, foreign, path)
	assert.NotContains(t, foreign, "ZEBRA")

	u.ok("contract", "clear")
	assert.NotContains(t, u.ok("compact", u.save(s)), "ZEBRA")

	// A session dies without clearing; the next piece of work begins.
	u.ok("contract", "begin", "--owner", "s1", "--keep", "OLD KEEP")
	u.ok(setContract...)
	assert.Contains(t, u.ok("contract", "begin"), "stale")
	assert.NotContains(t, u.ok("compact", u.save(s.chats(17, 18))), "ZEBRA")
	u.ok(setContract...)
	assert.NotRegexp(t, "OLD KEEP|owner", u.ok("contract", "show"))

	wrote := newSession("s3", "2026-03-02").chats(0, 3).
		runs(`mem contract set --skill release --phase build --preserve "tag ZEBRA" --next upload`, "Wrote it").chats(4, 16)
	assert.Contains(t, u.compact(u.save(wrote)).Contract, "tag ZEBRA")
	assert.NotContains(t, u.logged()+strings.Join(server.seen(), ""), "ZEBRA")
}

func TestAContractAtItsOwnPathReachesNeitherTheModelNorTheLog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.newSummariser(`contract = "state/c.md"`)
	u.ok(append(setContract, "--owner", "s1")...)
	s := newSession("s1", "2026-03-02").chats(0, 3).
		runs("cat state/c.md", u.ok("contract", "show")).
		runs("grep preserve ./state/c.md", "- preserve: tag ZEBRA").
		runs("cat docs/abc.md", "OKAPI").chats(6, 18)

	assert.Contains(t, u.compact(u.save(s)).Contract, "tag ZEBRA")
	assert.NotContains(t, u.logged()+strings.Join(server.seen(), ""), "ZEBRA")
	assert.Contains(t, u.logged(), "OKAPI")
}

func TestContractStaysInsideTheCheckout(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("app/.mem.toml", "[compact]\ncontract = \"state/c.md\"\n")
	outside := u.write("outside/c.md", "- owner: s1\nPRIVATE\n")
	require.NoError(t, os.Symlink(filepath.Dir(outside), filepath.Join(u.dir, "state")))

	u.fails(1, setContract...)
	u.fails(1, "contract", "clear")
	assert.NotContains(t, u.ok("compact", u.save(newSession("s1", "2026-03-02").chats(0, 14))), "PRIVATE")
	assert.Equal(t, map[string]string{"c.md": "- owner: s1\nPRIVATE\n"}, snapshot(t, filepath.Dir(outside)))
}

func TestHandoverIsPrintedOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gittest.New(t, u.dir)
	assert.Contains(t, u.fails(1, "handover", "dump"), "no session")
	u.ok(setContract...)
	path := u.save(newSession("s1", "2026-03-02").says("Add retries. Never retry a POST.").
		calls("Write", object{"file_path": "/src/app/retry.go", "content": "package app"}, "ok", false).
		replies("I chose backoff with jitter instead of a fixed delay, because clients would retry together.").
		calls("Bash", object{"command": "go test ./..."}, "--- FAIL: TestRetry (0.01s)", true))

	u.ok("handover", "dump", "--open", "Ask about the limit.", path)
	assert.Empty(t, gittest.Run(t, u.dir, "status", "--porcelain"))
	assert.NotContains(t, u.ok("compact", "--keep-first", "0", "--keep-recent", "0", path), "Ask about the limit.")

	handover := u.ok("handover", "load")
	assert.Regexp(t, `(?s)^\[mem:begin\].*## Plan.*Add retries.*## Decisions.*backoff with jitter.*## Lessons.*Never retry a POST`+
		`.*## Files.*\| retry.go \| 1 \|.*## Open loops\n- Ask about the limit.*FAIL: TestRetry`, handover)
	assert.NotContains(t, handover, "ZEBRA")
	assert.Empty(t, u.ok("handover", "load"))
	assert.Empty(t, snapshot(t, filepath.Join(u.dir, ".claude/state/session")))
	assert.Contains(t, u.ok("contract", "show"), "ZEBRA")

	// With no file named, the latest session serves, even after its transcript is gone.
	require.NoError(t, os.Remove(path))
	u.ok("handover", "dump")
	assert.Contains(t, u.ok("handover", "load"), "Add retries.")
}
