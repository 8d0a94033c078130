package host

import (
	"cmp"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// copilotReader reads Copilot CLI's events.
type copilotReader struct {
	b *transcript.Builder
	// firstOf has, by an event's id, the number of the first message from that event on.
	firstOf map[string]int
	// question is the one that the agent last asked the user.
	question, questionID string
	// feedback is what the user typed in refusing a call whose result is still to come.
	feedback string
}

func isCopilot(v jsonscan.Value) bool {
	kind := v.Get("type")
	return v.Get("data").Kind() == jsonscan.Object &&
		(kind.Is("session.start") || kind.Is("user.message") || kind.Is("assistant.message"))
}

func (c *copilotReader) Read(rec *transcript.Record) {
	b, data, kind := c.b, rec.Get("data"), rec.Get("type")
	c.firstOf[rec.Get("id").Str()] = b.Messages()
	switch name := kind.Str(); name {
	case "session.start", "session.resume":
		b.SetSession(data.Get("sessionId").Str())
		c.place(data.Get("context"))
	case "session.context_changed":
		c.place(data)
	case "user.message":
		c.begin(rec)
		c.user(data)
	case "assistant.message":
		c.begin(rec)
		b.Assistant(data.Get("content").Str())
		b.EachBlock(data.Get("toolRequests"), func(call jsonscan.Value) { c.call(call, call.Get("name")) })
	case "tool.user_requested", "tool.execution_start":
		if !b.HasCall(data.Get("toolCallId").Str()) {
			c.begin(rec)
			c.call(data, data.Get("toolName"))
		}
	case "tool.execution_complete":
		c.begin(rec)
		if c.result(data); data.Get("error").Exists() {
			b.User(c.feedback, memory.ViaRejection, "")
			c.feedback = ""
		}
	case "permission.completed":
		if result := data.Get("result"); result.Get("kind").Is("denied-interactively-by-user") {
			c.feedback = result.Get("feedback").Str()
		}
	case "session.compaction_complete":
		c.begin(rec)
		b.Summary(data.Get("summaryContent").Str())
	case "session.snapshot_rewind":
		if from, known := c.firstOf[data.Get("upToEventId").Str()]; known {
			b.Rewind(from)
		}
	default:
		// There are some eighty other events, each named after its family.
		if !strings.Contains(name, ".") && name != "abort" {
			b.SkipUnknown(rec.Line, "record type", kind)
		}
	}
}

func (c *copilotReader) begin(rec *transcript.Record) {
	c.b.Next.Subagent = rec.Get("agentId").Exists() || rec.Get("data").Get("parentToolCallId").Exists()
	c.b.Begin(rec.Get("id").Str(), transcript.TimeOf(rec.Get("timestamp")), rec.Line)
}

func (c *copilotReader) place(context jsonscan.Value) {
	b := c.b
	b.SetDir(context.Get("cwd").Str())
	b.SetBranch(context.Get("branch").Str())
	b.Header.Commit = cmp.Or(b.Header.Commit, transcript.Field(context.Get("headCommit").Str()))
}

// user reads a prompt. One with a source came from a skill, a schedule or another agent.
func (c *copilotReader) user(data jsonscan.Value) {
	source := data.Get("source").Str()
	if (source == "" || source == "user" || c.b.Next.Subagent) && !data.Get("isAutopilotContinuation").Bool() {
		c.b.PromptOrCommand(data.Get("content").Str())
	}
}

func (c *copilotReader) call(call, name jsonscan.Value) {
	id, tool, arguments := call.Get("toolCallId").Str(), name.Str(), call.Get("arguments")
	if tool == "ask_user" {
		c.question, c.questionID = arguments.Get("question").Str(), id
	}
	c.b.Call(id, tool, arguments)
}

func (c *copilotReader) result(data jsonscan.Value) {
	b, id := c.b, data.Get("toolCallId").Str()
	if problem := data.Get("error"); problem.Exists() {
		b.Output(id, problem.Get("message").Str()+problem.Str(), true)
		return
	}
	output := data.Get("result").Get("content").Str()
	failed := data.Get("success").Exists() && !data.Get("success").Bool() || data.Get("shellExecution").Get("exitCode").Int() != 0
	if id == c.questionID && text.HasAnyPrefix(output, "User responded: ", "User selected: ") {
		_, answer, _ := strings.Cut(output, ": ")
		b.Whole.Result(id, output, false)
		b.User(transcript.Answer(c.question, answer), memory.ViaAnswer, "")
		return
	}
	// A command's last line is the host's: "<exited with exit code 1>", or the like.
	if i := strings.LastIndexByte(output, '<'); i >= 0 && b.Ran(id) {
		if code, ok := transcript.Between(output[i:], " with exit code ", ">"); ok {
			output, failed = output[:i], failed || code != "0"
		}
	}
	b.Output(id, output, failed)
}

func (c *copilotReader) End() {}
