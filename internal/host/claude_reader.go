package host

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// claudeReader reads Claude Code's sessions and its subagents' files.
type claudeReader struct {
	b        *transcript.Builder
	tree     claudeTree
	queue    promptQueue
	named    string // the session id that the file is named after, once a record has it
	shellID  string // of the last command that the user ran with "!"
	prompted bool   // the current record is a prompt that a person typed
	answered bool   // it holds a tool's result
}

func isClaude(v jsonscan.Value) bool {
	kind := v.Get("type")
	switch {
	case transcript.IsMessages(v):
		return false
	case kind.Is("user"), kind.Is("assistant"):
		return v.Get("message").Get("content").Exists()
	case kind.Is("summary"):
		return v.Get("leafUuid").Exists()
	}
	return kind.Is("file-history-snapshot") || v.Get("uuid").Exists() && v.Get("parentUuid").Kind() != jsonscan.Missing ||
		v.Get("sessionId").Exists() && isClaudeBookkeeping(kind.Str())
}

func isClaudeBookkeeping(kind string) bool {
	return isClaudeNotice(kind) || strings.HasPrefix(kind, "api-request")
}

var isClaudeNotice = text.Set(`progress system summary file-history-snapshot file-history-delta queue-operation last-prompt
	mode permission-mode pr-link ai-title custom-title tag agent-name agent-color agent-setting
	relocated worktree-state bridge-session frame-link atis-latch started result
	attribution-snapshot content-replacement saved_hook_context tools-used cost-state call-started declined-call`)

func (c *claudeReader) Read(rec *transcript.Record) {
	b, kind := c.b, rec.Get("type")
	c.prompted, c.answered = false, false
	first := b.Messages()
	switch {
	case c.tree.repeats(rec.Get("uuid"), rec.First("message", "attachment")):
	case kind.Is("user"):
		c.begin(rec)
		c.user(rec)
	case kind.Is("assistant"):
		c.flushQueue()
		c.begin(rec)
		c.assistant(rec)
	case kind.Is("attachment"):
		if attachment := rec.Get("attachment"); attachment.Get("type").Is("queued_command") {
			c.begin(rec)
			c.queuedCommand(attachment)
		}
	case kind.Is("queue-operation"):
		// Only a program's first prompt goes through the queue.
		b.Headless = b.Headless || first == 0
		c.queue.apply(rec)
	case kind.Is("last-prompt") && rec.Get("rewound").Bool():
		c.tree.rewind(rec.Get("leafUuid"))
	case !isClaudeBookkeeping(kind.Str()):
		b.SkipUnknown(rec.Line, "record type", kind)
	case b.Header.Dir == "":
		c.place(rec)
	}
	caveat := rec.Get("isMeta").Bool() && strings.HasPrefix(rec.Get("message").Get("content").Prefix(10), "Caveat:")
	c.tree.add(rec.Value, treeNode{from: first, to: b.Messages(), caveat: caveat, prompt: c.prompted, spoke: c.prompted || kind.Is("assistant") || c.answered})
}

func (c *claudeReader) begin(rec *transcript.Record) {
	c.place(rec)
	c.b.Next.Subagent = rec.Get("isSidechain").Bool() || rec.Get("parent_tool_use_id").Exists()
	c.b.Headless = c.b.Headless || strings.HasPrefix(rec.Get("entrypoint").Prefix(3), "sdk")
	// A fork that gives its copies new ids names the old ones.
	id := cmp.Or(rec.Get("forkedFrom").Get("messageUuid").Str(), rec.Get("uuid").Str())
	c.b.Begin(id, transcript.TimeOf(rec.Get("timestamp")), rec.Line)
}

func (c *claudeReader) place(rec *transcript.Record) {
	b := c.b
	if id := rec.First("sessionId", "session_id").Reuse(b.Next.Session); id != b.Next.Session && id != "" {
		if b.SetSession(id); strings.Contains(filepath.Base(b.Next.Source), id) {
			c.named = b.Next.Session
		}
	}
	b.SetDir(rec.Get("cwd").Reuse(b.Next.Dir))
	b.SetBranch(rec.Get("gitBranch").Reuse(b.Next.Branch))
}

func (c *claudeReader) user(rec *transcript.Record) {
	b, content := c.b, rec.Get("message").Get("content")
	if !content.Exists() {
		b.Skip(rec.Line, "a message with no content")
		return
	}
	b.Whole.Content(memory.RoleUser, content, "")
	if rec.Get("isCompactSummary").Bool() {
		b.Summary(transcript.TextOf(content))
		return
	}
	human := isHuman(rec.Value)
	b.EachBlock(content, func(block jsonscan.Value) {
		if block.Get("type").Is("tool_result") {
			c.result(rec, block)
		} else if human {
			c.prompted = c.prompted || block.Get("type").Is("image")
			c.typed(transcript.TextOf(block))
		}
	})
}

func (c *claudeReader) result(rec *transcript.Record, block jsonscan.Value) {
	b, id := c.b, block.Get("tool_use_id").Str()
	c.answered = true
	switch failed := block.Get("is_error").Bool(); {
	case failed && rec.Get("toolDenialKind").Is("user-rejected"):
		// Newer versions mark a refusal, so it is one whatever the tool.
		notice, words := splitClaudeRefusal(transcript.WithoutElement(transcript.TextOf(block.Get("content")), "system-reminder"))
		b.Output(id, notice, true)
		b.User(b.Spoken(words), memory.ViaRejection, "")
	case failed && rec.Get("toolUseResult").Kind() == jsonscan.Object: // the tool ran
		b.Output(id, transcript.TextOf(block.Get("content")), true)
	default:
		b.ToolResultBlock(block)
	}
}

// isHuman reports whether a user record or a queued command came from a person.
func isHuman(v jsonscan.Value) bool {
	kind := v.Get("origin").Get("kind")
	if v.Get("isMeta").Bool() || v.Get("isSynthetic").Bool() || v.Get("promptSource").Is("system") {
		return false
	}
	return !kind.Exists() || kind.Is("human") || kind.Is("cli") || kind.Is("user")
}

// typed adds what the user typed: a prompt, a slash command or a shell command.
func (c *claudeReader) typed(s string) {
	b := c.b
	c.queue.arrived(s)
	switch s = strings.TrimSpace(s); {
	case text.HasAnyPrefix(s, "<command-name>", "<command-message>", "<command-args>"):
		name := transcript.Element(s, "command-name")
		b.Command(name, transcript.Element(s, "command-args"))
		c.prompted = name != "/clear"
	case strings.HasPrefix(s, "<bash-input>"):
		c.shellID, c.prompted = b.Origin, true
		b.ShellCall(c.shellID, transcript.Element(s, "bash-input"))
	case strings.HasPrefix(s, "<bash-stdout>") && c.shellID != "":
		// The exit code is not recorded, so the output has to tell.
		output := transcript.Element(s, "bash-stdout") + "\n" + transcript.Element(s, "bash-stderr")
		b.Output(c.shellID, output, shell.HasErrorLine(output))
	case strings.HasPrefix(s, "<user-memory-input>"):
		b.User(transcript.Element(s, "user-memory-input"), "", "")
	case b.IsSummary(s):
		b.Summary(s)
	case text.HasAnyPrefix(s+" ", "/compact "):
	default:
		c.prompted = b.Prompt(s) || c.prompted
	}
}

func (c *claudeReader) assistant(rec *transcript.Record) {
	b, message := c.b, rec.Get("message")
	content := message.Get("content")
	switch {
	case rec.Get("isApiErrorMessage").Bool(), message.Get("model").Is("<synthetic>"):
		return
	case !content.Exists():
		b.Skip(rec.Line, "a message with no content")
		return
	}
	if b.Whole != nil {
		usage := message.Get("usage")
		b.Whole.Content(memory.RoleAssistant, content, message.Get("id").Str())
		b.Whole.Tokens(usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int())
	}
	b.EachBlock(content, b.AssistantBlock)
	if message.Get("stop_reason").Is("tool_use") {
		b.GoesOn()
	}
}

func (c *claudeReader) queuedCommand(attachment jsonscan.Value) {
	prompt, mode := transcript.TextOf(attachment.Get("prompt")), attachment.Get("commandMode")
	c.queue.recorded(prompt)
	if isHuman(attachment) && (!mode.Exists() || mode.Is("prompt")) {
		c.steer(prompt)
	}
}

// flushQueue adds the prompts that reached the agent and left no record but the queue's.
func (c *claudeReader) flushQueue() {
	for _, prompt := range c.queue.delivered() {
		c.b.Next.Subagent = false
		c.b.Begin("queue", prompt.at, prompt.line)
		c.steer(prompt.text)
	}
}

// steer adds a prompt that was typed while the agent worked.
func (c *claudeReader) steer(prompt string) {
	prompt = c.b.Spoken(prompt)
	c.b.Whole.Text(memory.RoleUser, prompt)
	if name, arguments, ok := transcript.SlashCommand(prompt); ok {
		c.b.Command(name, arguments)
	} else {
		c.b.User(prompt, memory.ViaQueue, "")
	}
}

func (c *claudeReader) End() {
	b := c.b
	c.tree.voidAbandoned(b)
	// A resumed session's file can start with records that bear the id of the one before.
	if c.named != "" {
		b.RenameSession(c.named)
	}
}
