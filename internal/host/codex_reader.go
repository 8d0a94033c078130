package host

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

// codexReader reads Codex's rollouts. It takes the conversation from the response
// items: the events repeat them, but for the calls that a script makes.
type codexReader struct {
	b       *transcript.Builder
	started time.Time // the session's start, and the time of old rollouts' items
	hasMeta bool
	// parentStarted is the start of the session that this one is a fork of.
	parentStarted time.Time

	turn      string         // what the ids of the current turn's messages start with
	turnID    string         // the host's id for it
	said      map[string]int // how many messages each role has in it
	inherited bool           // it is a subagent's copy of its parent's turn
	prompts   []int          // the messages that start the user's turns

	undone     bool // a later file takes back the messages from undoneFrom on
	undoneFrom int

	// turnTime, if set, is the time of a turn whose records bear that of a later copy.
	turnTime     time.Time
	imported     bool   // it is another host's turn
	importedCall string // the id of its latest call

	scripts    map[string]*codexScript // by call id
	unfinished map[string]string       // the ids of scripts' commands that have not ended, by command line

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
	c.noteUndone(rec)
	switch name := kind.Str(); name {
	case "response_item":
		c.item(payload, transcript.TimeOf(rec.Get("timestamp")), rec.Line)
	case "event_msg":
		c.event(payload, rec)
	case "session_meta":
		c.meta(payload)
	case "turn_context":
		c.b.SetDir(payload.Get("cwd").Str())
		c.startTurn(payload)
	case "compacted": // its replacement_history repeats earlier messages
		if summary := payload.Get("message").Str(); summary != "" && !c.inherited {
			c.b.Begin(c.messageID("summary"), transcript.TimeOf(rec.Get("timestamp")), rec.Line)
			c.b.Summary(summary)
		}
	default:
		if !text.HasAnyPrefix(name, "world_state", "inter_agent_communication", "token_usage_record") {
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
		c.parentStarted = transcript.TimeOf(v.Get("timestamp"))
		return
	}
	b, git := c.b, v.Get("git")
	c.hasMeta, c.started = true, transcript.TimeOf(v.Get("timestamp"))
	c.readBase(v.Get("history_base"))
	b.SetSession(v.Get("id").Str())
	b.SetDir(v.Get("cwd").Str())
	b.SetBranch(git.Get("branch").Str())
	b.Header.RemoteURL, b.Header.Commit = text.Printable(git.Get("repository_url").Str()), transcript.Field(git.Get("commit_hash").Str())
	b.Next.Subagent = v.Get("source").First("subagent", "internal").Exists()
	b.Headless = v.Get("source").Is("exec") || v.Get("source").Is("mcp")
	b.Whole.SetSystem(v.Get("base_instructions").Get("text"))
}

func (c *codexReader) event(v jsonscan.Value, rec *transcript.Record) {
	switch kind := v.Get("type"); {
	case kind.Is("task_started"), kind.Is("turn_started"):
		c.startTurn(v)
	case kind.Is("user_message"):
		// It starts a turn that a rollback counts, even if no person typed it.
		if !c.isTyped(v.Get("message").Str()) {
			c.prompts = append(c.prompts, c.b.Messages())
		}
	case kind.Is("item_completed"):
		c.innerCall(v.Get("item"), c.timeOf(transcript.TimeOf(rec.Get("timestamp")), rec.Line), rec.Line)
	case kind.Is("thread_rolled_back"):
		c.rollBack(v.Get("num_turns").Int())
	case kind.Is("token_count"):
		c.b.Whole.Tokens(v.Get("info").Get("last_token_usage").Get("input_tokens").Int())
	}
}

func (c *codexReader) startTurn(v jsonscan.Value) {
	id := v.Get("turn_id").Str()
	if len(id) < transcript.UniqueID || id == c.turnID {
		return
	}
	c.turnID, c.turn, c.said = id, id, map[string]int{}
	clear(c.scripts)
	// Both ids start with the time when they were made, so a turn that is older than its session is a fork's copy.
	session := c.b.Next.Session
	copied := isUUID7(id) && isUUID7(session) && id[:13] < session[:13]
	c.inherited, c.imported, c.turnTime = copied && c.b.Next.Subagent, strings.HasPrefix(id, "external-import-turn"), time.Time{}
	if copied || c.imported {
		c.turnTime = transcript.TimeOf(v.Get("started_at"))
	}
	if copied && c.turnTime.IsZero() {
		if milliseconds, _ := strconv.ParseInt(id[:8]+id[9:13], 16, 64); milliseconds > 1e12 && milliseconds < c.started.UnixMilli() {
			c.turnTime = transcript.Plausible(time.UnixMilli(milliseconds))
		}
	}
	if c.imported {
		// Every import numbers its turns from 1. One with no time is older than all that has one.
		c.turn = transcript.Imported + transcript.ShortDigest(transcript.Stamp(c.turnTime), id)[:24]
		c.b.Next.Time = c.turnTime
	}
}

// timeOf returns the time at which a record's item was first written.
func (c *codexReader) timeOf(stamped time.Time, line int) time.Time {
	if c.b.Pass(stamped, line); c.imported || !c.turnTime.IsZero() {
		return c.turnTime
	}
	// Where turns have no ids, a fork's copies are known by being written as it starts.
	if c.turn == "" && !c.parentStarted.IsZero() && stamped.Sub(c.started) < time.Second {
		return c.parentStarted
	}
	return stamped
}

func isUUID7(id string) bool { return len(id) == uuidSize && id[14] == '7' }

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
	switch at = c.timeOf(at, line); {
	case c.inherited, role.Is("developer"), role.Is("system"):
	case role.Is("user"):
		c.user(v, at, line)
	case role.Is("assistant"):
		b.Begin(c.messageID("assistant"), at, line)
		said := transcript.TextOf(content)
		c.proposal = transcript.Element(said, "proposed_plan")
		if c.imported {
			said = c.importedCalls(said)
		}
		if b.Assistant(said); v.Get("phase").Is("commentary") {
			b.GoesOn()
		}
	case role.Exists():
		b.SkipUnknown(line, "role", role)
	default:
		id := v.Get("call_id").Str()
		if id == "" {
			id = c.messageID("tool")
		}
		if v.Get("type").Is("reasoning") {
			return
		}
		if b.Begin(id, at, line); !c.scriptItem(v) {
			c.tools.Item(v, line)
		}
	}
}

func (c *codexReader) user(v jsonscan.Value, at time.Time, line int) {
	content := v.Get("content")
	b, all := c.b, transcript.TextOf(content)
	if b.Next.Dir == "" {
		b.SetDir(oldCodexDir(transcript.Element(all, "environment_context")))
	}
	if strings.HasPrefix(all, "<user_shell_command>") {
		b.Begin(c.messageID("tool"), at, line)
		b.ShellCall(b.Origin, transcript.Element(all, "command"))
		output, failed := transcript.ExitStatus(strings.TrimSpace(transcript.Element(all, "result")))
		b.Output(b.Origin, output, failed)
		return
	}
	texts := usersParts(v)
	if !slices.ContainsFunc(texts, c.isTyped) {
		return
	}
	c.prompts = append(c.prompts, b.Begin(c.messageID("user"), at, line))
	for _, s := range texts {
		if !c.answers(s) {
			b.UserText(c.request(s))
		}
		b.Block++
	}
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
