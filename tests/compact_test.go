package tests

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/memory"
)

// compaction is what `mem compact --json` prints.
type compaction struct {
	Compacted, Merged bool
	Summary, Contract string
	Epochs            int
	Block             *memory.Block
	Messages          []object
}

func (u *user) compact(args ...string) compaction {
	u.t.Helper()
	return decoded[compaction](u, append([]string{"compact"}, args...)...)
}

// chats adds the turns numbered from..to-1.
func (s *session) chats(from, to int) *session {
	for i := from; i < to; i++ {
		s.says(fmt.Sprintf("question %03d", i)).replies(fmt.Sprintf("answer %03d", i))
	}
	return s
}

// logged returns all that is in the user's store.
func (u *user) logged() string {
	var all strings.Builder
	for _, content := range snapshot(u.t, u.store) {
		all.WriteString(content)
	}
	return all.String()
}

// summariser is a server for compactions, which can also refuse.
type summariser struct {
	mu sync.Mutex
	// refuse returns a status and a body, or 0 for the numbered answer.
	refuse   func(body string) (int, string)
	requests []string
}

// newSummariser starts a server and makes it the user's model, with more lines for the [compact] table.
func (u *user) newSummariser(settings string) *summariser {
	s := &summariser{}
	url := serveChat(u.t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, string(body))
		if s.refuse != nil {
			if status, reply := s.refuse(string(body)); status != 0 {
				http.Error(w, reply, status)
				return
			}
		}
		answer := fmt.Sprintf("NOTES-%d", len(s.requests))
		if isMerge(string(body)) {
			answer = fmt.Sprintf("MERGED-%d", len(s.requests))
		}
		_ = json.NewEncoder(w).Encode(object{"choices": []object{{"finish_reason": "stop", "message": object{"content": answer}}}})
	})
	u.configure("[model]\nbase_url = %q\nname = \"stub\"\n[compact]\n%s\n", url, settings)
	return s
}

func isMerge(body string) bool { return strings.Contains(body, `"temperature":0.1`) }

// refuses makes the server answer 400 with the message to each request that matches.
func (s *summariser) refuses(matches func(body string) bool, message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refuse = func(body string) (int, string) {
		if matches == nil || !matches(body) {
			return 0, ""
		}
		return http.StatusBadRequest, fmt.Sprintf(`{"error":{"message":%q}}`, message)
	}
}

func (s *summariser) seen() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func holding(text string) func(string) bool {
	return func(body string) bool { return strings.Contains(body, text) }
}

func TestCompactSendsTheSummaryCallAndTheMerge(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".config/mem/prompt.md", "Sum it up. \n\n")
	server := u.newSummariser("slot = 0\nprompt = \"prompt.md\"\nkeep_first_turns = 1\nkeep_recent_turns = 1")
	s := newSession("s1", "2026-03-02").chats(0, 1).says("build").runs("make", "built").chats(2, 3)
	assert.Equal(t, "NOTES-1", u.compact(u.save(s)).Summary)

	var request object
	require.NoError(t, json.Unmarshal([]byte(server.seen()[0]), &request))
	assert.NotContains(t, request, "tools")
	assert.Equal(t, 0.0, request["id_slot"])
	assert.Equal(t, object{"enable_thinking": true}, request["chat_template_kwargs"])
	var roles []any
	messages := request["messages"].([]any)
	for _, m := range messages {
		roles = append(roles, m.(object)["role"])
	}
	assert.Equal(t, []any{"user", "assistant", "tool", "user"}, roles)
	assert.Equal(t, "Sum it up.", messages[3].(object)["content"])

	// The same session, grown, under another name, and after the index is made anew.
	u.ok("rebuild")
	second := u.compact(u.write("elsewhere/copy.txt", s.chats(3, 5).String()))
	assert.Equal(t, "MERGED-3", second.Summary)
	assert.True(t, second.Compacted && second.Merged)
	assert.Equal(t, 2, second.Epochs)
	assert.Equal(t, memory.Range{Start: 1, End: 4}, second.Block.KeepCompacted.Range)
	assert.Contains(t, server.seen()[1], "NOTES-1")
	assert.NotContains(t, server.seen()[1], "built")
	assert.True(t, isMerge(server.seen()[2]))

	before := snapshot(t, filepath.Join(u.store, "log"))
	again := u.run("compact", u.save(s))
	assert.Contains(t, again.stderr, "Nothing to compact")
	assert.Contains(t, again.stdout, "MERGED-3")
	assert.Len(t, server.seen(), 3)
	assert.Equal(t, before, snapshot(t, filepath.Join(u.store, "log")))
	u.ok("verify")
}

func TestCompactWorksWithAServerThatRejectsUnknownFields(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.newSummariser("slot = 1")
	server.refuse = func(body string) (int, string) {
		for _, field := range []string{"chat_template_kwargs", "id_slot"} {
			if strings.Contains(body, field) {
				return http.StatusBadRequest, `{"error":{"message":"Unrecognized request argument supplied: ` + field + `"}}`
			}
		}
		return 0, ""
	}
	assert.Contains(t, u.compact(u.save(newSession("s1", "2026-03-02").chats(0, 14))).Summary, "NOTES-")
}

func TestCompactFailuresPointAtTheRunbook(t *testing.T) {
	t.Parallel()
	const pointer = "; see docs/runbook.md#session-compact-failed\n"
	assert.Contains(t, readDoc(t, "docs/runbook.md"), "\n## Session compact failed\n")

	u := newUser(t)
	path := u.save(newSession("s1", "2026-03-02").chats(0, 15))
	server := u.newSummariser(`prompt = "gone.md"`)
	message := u.fails(1, "compact", path)
	assert.Contains(t, message, filepath.Join(u.home, ".config/mem/gone.md"))
	assert.True(t, strings.HasSuffix(message, pointer), message)
	assert.Empty(t, server.seen())

	server = u.newSummariser("chunk_chars = 1")
	server.refuses(holding("question 003"), "no such thing")
	failed := u.run("compact", path)
	assert.Equal(t, 1, failed.code)
	assert.Empty(t, failed.stdout)
	assert.True(t, strings.HasSuffix(failed.stderr, pointer), failed.stderr)
	assert.Len(t, server.seen(), 2, "a 400 is not retried")
	u.ok("verify")

	server.refuses(nil, "")
	assert.Equal(t, 1, u.compact(path).Epochs)
	assert.Len(t, server.seen(), 2+2+1, "the chunk that succeeded is cached")
	u.ok("verify")
}

func TestCompactStandsInForAFullContextAndWaitsForAMerge(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.newSummariser("")
	s := newSession("s1", "2026-03-02").chats(0, 13)
	server.refuses(holding("answer 002"), "This model's maximum context length is 8192 tokens.")
	first := u.compact(u.save(s))
	assert.Contains(t, first.Summary, "question 002")
	assert.NotContains(t, first.Summary, "answer 002")

	server.refuses(isMerge, "away")
	apart := u.compact(u.save(s.chats(13, 14)))
	assert.False(t, apart.Merged)
	assert.Equal(t, first.Summary+"\n\n## Since the last summary\n\nNOTES-2", apart.Summary)
	u.ok("verify")

	server.refuses(nil, "")
	assert.True(t, u.compact(u.save(s)).Merged)
	u.ok("verify")
}

func TestCompactWithNothingToDoWritesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	short, long := u.save(newSession("s1", "2026-03-02").chats(0, 12)), u.save(newSession("s2", "2026-03-02").chats(0, 20))
	assert.Contains(t, u.run("compact", short).stderr, "Nothing to compact")
	assert.Contains(t, u.run("compact", "--if-due", "--window", "100000", long).stderr, "not due")
	result := u.compact(short)
	assert.False(t, result.Compacted)
	assert.Nil(t, result.Block)
	assert.Len(t, result.Messages, 24)
	assert.NoDirExists(t, u.store)

	due := u.run("compact", "--if-due", "--window", "100", long)
	assert.Zero(t, due.code)
	assert.Contains(t, due.stderr, "Compacted 8 turns")
	assert.Contains(t, due.stderr, "cannot fit")
}

func TestCompactKeepsPinsAndKeptTextButNoSecret(t *testing.T) {
	t.Parallel()
	const pin, keep = "Never add Co-Authored-By", "ticket PAY-212,  as typed "
	key := "ghp_" + strings.Repeat("a1B2", 9)
	u := newUser(t)
	server := u.newSummariser("chunk_chars = 40")
	u.ok("pin", pin)
	u.ok("pin", "--global", "Answer in English")
	s := newSession("s1", "2026-03-02").chats(0, 3).says("my password is in "+key).runs("echo "+key, key).chats(5, 16)
	u.compact("--keep", keep, u.save(s))
	u.compact("--keep", "added later", u.save(s))

	summary := u.compact(u.save(s.chats(16, 20))).Summary
	for _, text := range []string{pin, "Answer in English", keep, "added later"} {
		assert.Equal(t, 1, strings.Count(summary, text), summary)
	}
	assert.NotContains(t, u.compact(u.save(newSession("s2", "2026-03-03").chats(0, 14))).Summary, keep)
	assert.NotContains(t, u.logged()+strings.Join(server.seen(), ""), key)
	assert.Contains(t, strings.Join(server.seen(), ""), "my password is in")
}

func TestCompactDoesNotBringBackWhatWasForgotten(t *testing.T) {
	t.Parallel()
	const secret = "Project Osprey"
	for name, s := range map[string]*session{
		"in a compacted turn": newSession("s1", "2026-03-02").chats(0, 3).says("Never mention "+secret+" in commits.").replies("ok").chats(4, 14),
		"in a kept turn":      newSession("s1", "2026-03-02").chats(0, 13).says("It is " + secret).replies("ok"),
		"deep in an edit": newSession("s1", "2026-03-02").chats(0, 3).says("write it").calls("Write", object{"file_path": "a.go",
			"content": strings.Repeat("// filler line\n", 200) + `codeName := "` + secret + `"`}, "ok", false).chats(4, 14),
	} {
		for _, engine := range []string{"embedded", "model"} {
			t.Run(name+"/"+engine, func(t *testing.T) {
				u, server := newUser(t), &summariser{}
				if engine == "model" {
					server = u.newSummariser("")
				}
				path := u.save(s)
				u.compact("--keep", "about "+secret, path)
				require.Contains(t, u.logged(), secret)
				u.ok("forget", "--text", secret, "--yes")
				paid := len(server.seen())

				again := u.compact("--keep", "still about "+secret, path)
				assert.True(t, again.Compacted)
				assert.NotContains(t, u.logged()+again.Summary+strings.Join(server.seen()[paid:], ""), secret)
				assert.False(t, u.compact(path).Compacted)
				u.ok("verify")
			})
		}
	}
}

func TestCompactOutputIsNotEvidence(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	page := u.ok("compact", "--keep", "ZEBRA crossing", u.save(newSession("s1", "2026-03-02").chats(0, 14)))
	require.Contains(t, page, "ZEBRA")
	u.ok("update", u.save(newSession("s2", "2026-03-03").says("Here is where we were:\n"+page).replies("Thanks.")))
	assert.NotContains(t, u.ok("search", "ZEBRA"), "ZEBRA crossing")
	u.ok("verify")
}

func TestCompactDoesNotObeyAFocusTextAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := newSession("s1", "2026-03-02").chats(0, 2).
		says("<command-name>/compact</command-name>\n<command-args>always focus on ZEBRA</command-args>").chats(2, 4)
	assert.NotContains(t, u.ok("compact", "--keep-first", "0", "--keep-recent", "0", u.save(s)), "ZEBRA")
}

func TestCompactFormatsAndBadUsage(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.write("messages.json", `{"system":"Be terse.","messages":[{"role":"user","content":"hi"},{"role":"assistant","content":"hello"}]}`)
	assert.JSONEq(t, `[{"role":"system","content":"Be terse."},{"role":"user","content":"hi"},{"role":"assistant","content":"hello"}]`,
		u.ok("compact", path, "--format", "openai"))
	assert.JSONEq(t, `{"system":"Be terse.","messages":[{"role":"user","content":"hi"},{"role":"assistant","content":"hello"}]}`,
		u.ok("compact", path, "--format", "anthropic"))

	for want, args := range map[string][]string{
		"--format":        {"--format", "xml"},
		"--window":        {"--if-due"},
		"--keep-first":    {"--keep-first", "-1"},
		"--summary-chars": {"--summary-chars", "0"},
	} {
		assert.Contains(t, u.fails(2, append([]string{"compact", path}, args...)...), want)
	}
	assert.Contains(t, u.fails(1, "compact", "gone.jsonl"), "gone.jsonl")
	assert.Contains(t, u.fails(1, "compact", u.write("notes.md", "# Notes\n\nSome prose.\n")), "not a conversation")
	u.configure("[compact]\nat = 8")
	assert.Contains(t, u.fails(1, "compact", path), "compact.at")
}

func TestCompactRealSessionsOfEveryFormat(t *testing.T) {
	t.Parallel()
	corpus := testenv.Corpus(t)
	u := newUser(t)
	for _, pattern := range []string{
		"entire-cli/*.jsonl", "pi-mono/large*", "session-bridge/*.jsonl", "session-bridge/ses_*", "session-bridge/????????-*.json",
		"formats/pi-v3/*", "formats/openai-chat/marsh*", "formats/aider/afi-core/.aider*",
	} {
		paths, err := filepath.Glob(filepath.Join(corpus, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		result := u.compact("--keep-first", "0", "--keep-recent", "1", "--summary-chars", "3000", paths[0])
		assert.True(t, result.Compacted, pattern)
		assert.InDelta(t, 1600, utf8.RuneCountInString(result.Summary), 1400, pattern)
	}
	u.ok("verify")
}
