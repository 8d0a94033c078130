package host

import (
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

// codexReader reads Codex's rollouts. It takes the conversation from the response
// items alone: the events repeat them, and differ between versions.
type codexReader struct {
	b       *transcript.Builder
	started time.Time // the session's start, and the time of old rollouts' items
	hasMeta bool

	turn      string         // the current turn's id
	said      map[string]int // how many messages each role has in it
	inherited bool           // it is a subagent's copy of its parent's turn
	prompts   []int          // the messages that start the user's turns

	proposal string // the plan that the assistant last proposed
	tools    transcript.Responses
}

func isCodex(v jsonscan.Value) bool {
	if v.Get("payload").Kind() == jsonscan.Object {
		kind := v.Get("type")
		return kind.Is("session_meta") || kind.Is("response_item") || kind.Is("event_msg") || kind.Is("turn_context")
	}
	return isOldCodexMeta(v) || v.Get("record_type").Is("state") || v.Get("session").Get("id").Exists() && v.Get("items").Kind() == jsonscan.Array
}

// isOldCodexMeta recognises the first line of a rollout from before records had an envelope.
func isOldCodexMeta(v jsonscan.Value) bool {
	for name := range v.Members() {
		if !name.Is("id") && !name.Is("timestamp") && !name.Is("instructions") && !name.Is("git") && !name.Is("cwd") {
			return false
		}
	}
	return v.Get("id").Kind() == jsonscan.String && v.Get("timestamp").Exists()
}

func (c *codexReader) Read(rec *transcript.Record) {
	kind, payload := rec.Get("type"), rec.Get("payload")
	if !payload.Exists() {
		c.readOld(rec)
		return
	}
	switch name := kind.Str(); name {
	case "response_item":
		c.item(payload, transcript.TimeOf(rec.Get("timestamp")), rec.Line)
	case "event_msg":
		c.event(payload)
	case "session_meta":
		c.meta(payload)
	case "turn_context":
		c.b.SetDir(payload.Get("cwd").Str())
		c.startTurn(payload.Get("turn_id").Str())
	case "compacted": // its replacement_history repeats earlier messages
		if summary := payload.Get("message").Str(); summary != "" && !c.inherited {
			c.b.Begin(c.messageID("summary"), transcript.TimeOf(rec.Get("timestamp")), rec.Line)
			c.b.Summary(summary)
		}
	default:
		if name != "world_state" && !strings.HasPrefix(name, "inter_agent_communication") {
			c.b.SkipUnknown(rec.Line, "record type", kind)
		}
	}
}

func (c *codexReader) readOld(rec *transcript.Record) {
	switch {
	case rec.Get("record_type").Exists():
	case isOldCodexMeta(rec.Value):
		c.meta(rec.Value)
	case rec.Get("items").Exists():
		c.meta(rec.Get("session"))
		for item := range rec.Get("items").Items() {
			c.item(item, c.started, rec.LineOf(item))
		}
	default:
		c.item(rec.Value, c.started, rec.Line)
	}
}

// meta reads the session's description. A fork repeats its parent's after its own.
func (c *codexReader) meta(v jsonscan.Value) {
	if c.hasMeta {
		return
	}
	b, git := c.b, v.Get("git")
	c.hasMeta, c.started = true, transcript.TimeOf(v.Get("timestamp"))
	b.SetSession(v.Get("id").Str())
	b.SetDir(v.Get("cwd").Str())
	b.SetBranch(git.Get("branch").Str())
	b.Header.RemoteURL, b.Header.Commit = text.Printable(git.Get("repository_url").Str()), transcript.Field(git.Get("commit_hash").Str())
	b.Next.Subagent = v.Get("source").Get("subagent").Exists()
	b.Whole.SetSystem(v.Get("base_instructions").Get("text"))
}

func (c *codexReader) event(v jsonscan.Value) {
	switch kind := v.Get("type"); {
	case kind.Is("task_started"), kind.Is("turn_started"):
		c.startTurn(v.Get("turn_id").Str())
	case kind.Is("thread_rolled_back"):
		if n := min(v.Get("num_turns").Int(), len(c.prompts)); n > 0 {
			c.b.Rewind(c.prompts[len(c.prompts)-n])
			c.prompts = c.prompts[:len(c.prompts)-n]
		}
	case kind.Is("token_count"):
		c.b.Whole.Tokens(v.Get("info").Get("last_token_usage").Get("input_tokens").Int())
	}
}

func (c *codexReader) startTurn(id string) {
	if len(id) < transcript.UniqueID || id == c.turn {
		return
	}
	c.turn, c.said = id, map[string]int{}
	// Both ids start with the time when they were made.
	session := c.b.Next.Session
	c.inherited = c.b.Next.Subagent && isUUID7(id) && isUUID7(session) && id[:13] < session[:13]
}

func isUUID7(id string) bool { return len(id) == 36 && id[14] == '7' }

// messageID names the role's next message by its place in the turn. A fork
// copies the turn's id, but stamps the copy with a new time.
func (c *codexReader) messageID(role string) string {
	if c.turn == "" {
		return ""
	}
	c.said[role]++
	return c.turn + "/" + role[:1] + strconv.Itoa(c.said[role])
}

func (c *codexReader) item(v jsonscan.Value, at time.Time, line int) {
	b, role, content := c.b, v.Get("role"), v.Get("content")
	switch {
	case c.inherited, role.Is("developer"), role.Is("system"):
	case role.Is("user"):
		c.user(content, at, line)
	case role.Is("assistant"):
		b.Begin(c.messageID("assistant"), at, line)
		said := transcript.TextOf(content)
		c.proposal = transcript.Element(said, "proposed_plan")
		b.Assistant(said)
	case role.Exists():
		b.SkipUnknown(line, "role", role)
	default:
		id := v.Get("call_id").Str()
		if id == "" {
			id = c.messageID("tool")
		}
		if !v.Get("type").Is("reasoning") {
			b.Begin(id, at, line)
			c.tools.Item(v, line)
		}
	}
}

func (c *codexReader) user(content jsonscan.Value, at time.Time, line int) {
	b, all := c.b, transcript.TextOf(content)
	if b.Next.Dir == "" {
		b.SetDir(oldCodexDir(transcript.Element(all, "environment_context")))
	}
	if strings.HasPrefix(all, "<user_shell_command>") {
		b.Begin(c.messageID("tool"), at, line)
		b.ShellCall(b.Origin, transcript.Element(all, "command"))
		output, failed := transcript.ExitStatus(strings.TrimSpace(transcript.Element(all, "result")))
		b.Result(b.Origin, output, failed)
		return
	}
	typed := b.Spoken(content.Str()) != ""
	for part := range content.Items() {
		typed = typed || b.Spoken(transcript.TextOf(part)) != ""
	}
	if !typed {
		return
	}
	c.prompts = append(c.prompts, b.Begin(c.messageID("user"), at, line))
	b.EachBlock(content, b.UserBlock)
	if strings.HasPrefix(all, "Implement the plan") { // what the host sends when the user accepts
		b.Plan(c.proposal)
	}
	c.proposal = ""
}

func oldCodexDir(environment string) string {
	if dir, ok := transcript.Between(environment, "Current working directory: ", "\n"); ok {
		return dir
	}
	return transcript.Element(environment, "cwd")
}

func (c *codexReader) End() {}
