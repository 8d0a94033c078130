package transcript

import (
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// claude reads Claude Code's sessions and its subagents' files.
type claude struct {
	b        *builder
	tree     tree
	queue    promptQueue
	named    string // the session id that the file is named after, once a record has it
	shellID  string // of the last command that the user ran with "!"
	prompted bool   // the current record is a prompt that a person typed
}

func isClaude(v jsonscan.Value) bool {
	kind := v.Get("type")
	switch {
	case kind.Is("user"), kind.Is("assistant"):
		return v.Get("message").Get("content").Exists()
	case kind.Is("summary"):
		return v.Get("leafUuid").Exists()
	}
	return kind.Is("file-history-snapshot") || v.Get("uuid").Exists() && v.Get("parentUuid").Kind() != jsonscan.Missing ||
		v.Get("sessionId").Exists() && isClaudeBookkeeping(kind.Str())
}

func isClaudeBookkeeping(kind string) bool {
	switch kind {
	case "progress", "system", "summary", "file-history-snapshot", "file-history-delta", "queue-operation", "last-prompt",
		"mode", "permission-mode", "pr-link", "ai-title", "custom-title", "tag", "agent-name", "agent-color", "agent-setting",
		"relocated", "worktree-state", "bridge-session", "frame-link", "atis-latch", "started", "result",
		"attribution-snapshot", "content-replacement", "saved_hook_context":
		return true
	}
	return false
}

func (c *claude) read(rec *record) {
	b, kind := c.b, rec.Get("type")
	c.prompted = false
	message := -1
	switch {
	case c.tree.repeats(rec.Get("uuid"), rec.First("message", "attachment")):
	case kind.Is("user"):
		message = c.begin(rec)
		c.user(rec)
	case kind.Is("assistant"):
		c.flushQueue()
		message = c.begin(rec)
		c.assistant(rec)
	case kind.Is("attachment"):
		if attachment := rec.Get("attachment"); attachment.Get("type").Is("queued_command") {
			message = c.begin(rec)
			c.queuedCommand(attachment)
		}
	case kind.Is("queue-operation"):
		c.queue.apply(rec)
	case !isClaudeBookkeeping(kind.Str()):
		b.skipUnknown(rec.line, "record type", kind)
	case b.header.Dir == "":
		c.place(rec)
	}
	c.tree.add(rec.Get("uuid"), rec.First("parentUuid", "logicalParentUuid"), message, c.prompted)
}

func (c *claude) begin(rec *record) int {
	c.place(rec)
	c.b.next.Subagent = rec.Get("isSidechain").Bool() || rec.Get("parent_tool_use_id").Exists()
	return c.b.begin(rec.Get("uuid").Str(), timeOf(rec.Get("timestamp")), rec.line)
}

func (c *claude) place(rec *record) {
	b := c.b
	if id := rec.First("sessionId", "session_id").Reuse(b.next.Session); id != b.next.Session && id != "" {
		if b.setSession(id); strings.Contains(filepath.Base(b.next.Source), id) {
			c.named = b.next.Session
		}
	}
	b.setDir(rec.Get("cwd").Reuse(b.next.Dir))
	b.setBranch(rec.Get("gitBranch").Reuse(b.next.Branch))
}

func (c *claude) user(rec *record) {
	b, content := c.b, rec.Get("message").Get("content")
	if !content.Exists() {
		b.skip(rec.line, "a message with no content")
		return
	}
	b.whole.content(roleUser, content, "")
	if rec.Get("isCompactSummary").Bool() {
		b.summary(textOf(content))
		return
	}
	human := isHuman(rec.Value)
	b.eachBlock(content, func(block jsonscan.Value) {
		if block.Get("type").Is("tool_result") {
			b.toolResultBlock(block)
		} else if human {
			c.typed(textOf(block))
		}
	})
}

// isHuman reports whether a user record or a queued command came from a person.
func isHuman(v jsonscan.Value) bool {
	kind := v.Get("origin").Get("kind")
	return !v.Get("isMeta").Bool() && (!kind.Exists() || kind.Is("human") || kind.Is("cli") || kind.Is("user"))
}

// typed adds what the user typed: a prompt, a slash command or a shell command.
func (c *claude) typed(s string) {
	b := c.b
	c.queue.arrived(s)
	switch s = strings.TrimSpace(s); {
	case hasAnyPrefix(s, "<command-name>", "<command-message>", "<command-args>"):
		b.command(element(s, "command-name"), element(s, "command-args"))
	case strings.HasPrefix(s, "<bash-input>"):
		c.shellID = b.origin
		b.shellCall(c.shellID, element(s, "bash-input"))
	case strings.HasPrefix(s, "<bash-stdout>") && c.shellID != "":
		// The exit code is not recorded, so the output has to tell.
		output := element(s, "bash-stdout") + "\n" + element(s, "bash-stderr")
		b.result(c.shellID, output, reportsError(output))
	case strings.HasPrefix(s, "<user-memory-input>"):
		b.user(element(s, "user-memory-input"), "", "")
	case isSummary(s):
		b.summary(s)
	case hasAnyPrefix(s+" ", "/compact "):
	default:
		c.prompted = b.prompt(s) || c.prompted
	}
}

func reportsError(output string) bool {
	for line := range strings.Lines(output) {
		if isErrorLine(line) {
			return true
		}
	}
	return false
}

func (c *claude) assistant(rec *record) {
	b, message := c.b, rec.Get("message")
	content := message.Get("content")
	switch {
	case rec.Get("isApiErrorMessage").Bool(), message.Get("model").Is("<synthetic>"):
		return
	case !content.Exists():
		b.skip(rec.line, "a message with no content")
		return
	}
	if b.whole != nil {
		usage := message.Get("usage")
		b.whole.content(roleAssistant, content, message.Get("id").Str())
		b.whole.tokens(usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int())
	}
	b.eachBlock(content, b.assistantBlock)
}

func (c *claude) queuedCommand(attachment jsonscan.Value) {
	prompt, mode := textOf(attachment.Get("prompt")), attachment.Get("commandMode")
	c.queue.recorded(prompt)
	if isHuman(attachment) && (!mode.Exists() || mode.Is("prompt")) {
		c.steer(prompt)
	}
}

// flushQueue adds the prompts that reached the agent and left no record but the queue's.
func (c *claude) flushQueue() {
	for _, prompt := range c.queue.delivered() {
		c.b.next.Subagent = false
		c.b.begin("queue", prompt.at, prompt.line)
		c.steer(prompt.text)
	}
}

// steer adds a prompt that was typed while the agent worked.
func (c *claude) steer(prompt string) {
	prompt = spoken(prompt)
	c.b.whole.text(roleUser, prompt)
	if name, arguments, ok := slashCommand(prompt); ok {
		c.b.command(name, arguments)
	} else {
		c.b.user(prompt, memory.ViaQueue, "")
	}
}

func (c *claude) end() {
	b := c.b
	for _, message := range c.tree.abandoned() {
		b.messages[message].void = true
	}
	// A resumed session's file can start with records that bear the id of the one before.
	if c.named != "" {
		b.header.Session = c.named
		for i := range b.rows {
			b.rows[i].Session = c.named
		}
	}
}
