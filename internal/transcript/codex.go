package transcript

import (
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// codex reads Codex's rollouts. It takes the conversation from the response
// items alone: the events repeat them, and differ between versions.
type codex struct {
	b       *builder
	started time.Time // the session's start, and the time of old rollouts' items
	hasMeta bool

	turn      string         // the current turn's id
	said      map[string]int // how many messages each role has in it
	inherited bool           // it is a subagent's copy of its parent's turn
	prompts   []int          // the messages that start the user's turns

	proposal  string                  // the plan that the assistant last proposed
	processes map[string]*pendingCall // the commands still running, by process id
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

func (c *codex) read(rec *record) {
	kind, payload := rec.Get("type"), rec.Get("payload")
	if !payload.Exists() {
		c.readOld(rec)
		return
	}
	switch name := kind.Str(); name {
	case "response_item":
		c.item(payload, timeOf(rec.Get("timestamp")), rec.line)
	case "event_msg":
		c.event(payload)
	case "session_meta":
		c.meta(payload)
	case "turn_context":
		c.b.setDir(payload.Get("cwd").Str())
		c.startTurn(payload.Get("turn_id").Str())
	case "compacted": // its replacement_history repeats earlier messages
		if summary := payload.Get("message").Str(); summary != "" && !c.inherited {
			c.b.begin(c.messageID("summary"), timeOf(rec.Get("timestamp")), rec.line)
			c.b.summary(summary)
		}
	default:
		if name != "world_state" && !strings.HasPrefix(name, "inter_agent_communication") {
			c.b.skipUnknown(rec.line, "record type", kind)
		}
	}
}

func (c *codex) readOld(rec *record) {
	switch {
	case rec.Get("record_type").Exists():
	case isOldCodexMeta(rec.Value):
		c.meta(rec.Value)
	case rec.Get("items").Exists():
		c.meta(rec.Get("session"))
		for item := range rec.Get("items").Items() {
			c.item(item, c.started, rec.lineOf(item))
		}
	default:
		c.item(rec.Value, c.started, rec.line)
	}
}

// meta reads the session's description. A fork repeats its parent's after its own.
func (c *codex) meta(v jsonscan.Value) {
	if c.hasMeta {
		return
	}
	b, git := c.b, v.Get("git")
	c.hasMeta, c.started = true, timeOf(v.Get("timestamp"))
	b.setSession(v.Get("id").Str())
	b.setDir(v.Get("cwd").Str())
	b.setBranch(git.Get("branch").Str())
	b.header.RemoteURL, b.header.Commit = printable(git.Get("repository_url").Str()), field(git.Get("commit_hash").Str())
	b.next.Subagent = v.Get("source").Get("subagent").Exists()
	b.whole.setSystem(v.Get("base_instructions").Get("text"))
}

func (c *codex) event(v jsonscan.Value) {
	switch kind := v.Get("type"); {
	case kind.Is("task_started"), kind.Is("turn_started"):
		c.startTurn(v.Get("turn_id").Str())
	case kind.Is("thread_rolled_back"):
		if n := min(v.Get("num_turns").Int(), len(c.prompts)); n > 0 {
			c.b.rewind(c.prompts[len(c.prompts)-n])
			c.prompts = c.prompts[:len(c.prompts)-n]
		}
	case kind.Is("token_count"):
		c.b.whole.tokens(v.Get("info").Get("last_token_usage").Get("input_tokens").Int())
	}
}

func (c *codex) startTurn(id string) {
	if len(id) < uniqueID || id == c.turn {
		return
	}
	c.turn, c.said = id, map[string]int{}
	// Both ids start with the time when they were made.
	session := c.b.next.Session
	c.inherited = c.b.next.Subagent && isUUID7(id) && isUUID7(session) && id[:13] < session[:13]
}

func isUUID7(id string) bool { return len(id) == 36 && id[14] == '7' }

// messageID names the role's next message by its place in the turn. A fork
// copies the turn's id, but stamps the copy with a new time.
func (c *codex) messageID(role string) string {
	if c.turn == "" {
		return ""
	}
	c.said[role]++
	return c.turn + "/" + role[:1] + strconv.Itoa(c.said[role])
}

func (c *codex) item(v jsonscan.Value, at time.Time, line int) {
	b, role, content := c.b, v.Get("role"), v.Get("content")
	switch {
	case c.inherited, role.Is("developer"), role.Is("system"):
	case role.Is("user"):
		c.user(content, at, line)
	case role.Is("assistant"):
		b.begin(c.messageID("assistant"), at, line)
		said := textOf(content)
		c.proposal = element(said, "proposed_plan")
		b.assistant(said)
	case role.Exists():
		b.skipUnknown(line, "role", role)
	default:
		id := v.Get("call_id").Str()
		if id == "" {
			id = c.messageID("tool")
		}
		if !v.Get("type").Is("reasoning") {
			b.begin(id, at, line)
			c.toolItem(v, line)
		}
	}
}

func (c *codex) user(content jsonscan.Value, at time.Time, line int) {
	b, all := c.b, textOf(content)
	if b.next.Dir == "" {
		b.setDir(oldCodexDir(element(all, "environment_context")))
	}
	if strings.HasPrefix(all, "<user_shell_command>") {
		b.begin(c.messageID("tool"), at, line)
		b.shellCall(b.origin, element(all, "command"))
		output, failed := exitStatus(strings.TrimSpace(element(all, "result")))
		b.result(b.origin, output, failed)
		return
	}
	typed := spoken(content.Str()) != ""
	for part := range content.Items() {
		typed = typed || spoken(textOf(part)) != ""
	}
	if !typed {
		return
	}
	c.prompts = append(c.prompts, b.begin(c.messageID("user"), at, line))
	b.eachBlock(content, b.userBlock)
	if strings.HasPrefix(all, "Implement the plan") { // what the host sends when the user accepts
		b.plan(c.proposal)
	}
	c.proposal = ""
}

func oldCodexDir(environment string) string {
	if dir, ok := between(environment, "Current working directory: ", "\n"); ok {
		return dir
	}
	return element(environment, "cwd")
}

func (c *codex) end() {}
