package host

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

// geminiReader reads Gemini CLI's sessions: one JSON object, or a log of changes to
// one. Either is replayed to its final list of messages before any is read.
type geminiReader struct {
	b        *transcript.Builder
	messages []geminiMessage
	byID     map[string]int
}

type geminiMessage struct {
	id   string
	raw  []byte
	line int
}

func isGemini(v jsonscan.Value) bool {
	return v.Get("sessionId").Exists() && (v.Get("projectHash").Exists() || isGeminiMessage(v.Get("messages").Head())) ||
		v.Get("$set").Exists() || isGeminiMessage(v)
}

func isGeminiMessage(v jsonscan.Value) bool {
	kind := v.Get("type")
	return kind.Is("gemini") || kind.Is("user") && v.Get("id").Exists() && v.Get("content").Exists() && !v.First("message", "role").Exists()
}

func (g *geminiReader) Read(rec *transcript.Record) {
	switch {
	case rec.Get("$rewindTo").Exists():
		keep := g.byID[rec.Get("$rewindTo").Str()] // none, if the id is unknown
		for _, message := range g.messages[keep:] {
			delete(g.byID, message.id)
		}
		g.messages = g.messages[:keep]
	case rec.First("id", "content").Exists():
		g.put(rec.Value, rec.Line)
	case rec.Get("$set").Exists():
		g.merge(rec, rec.Get("$set"))
	case rec.Get("sessionId").Exists():
		g.merge(rec, rec.Value)
	default:
		g.b.SkipUnknown(rec.Line, "record type", rec.Get("type"))
	}
}

// merge takes in a header or a change to it. A new list of messages does not
// remove the old: what a compression drops was still said.
func (g *geminiReader) merge(rec *transcript.Record, v jsonscan.Value) {
	b := g.b
	b.SetSession(v.Get("sessionId").Str())
	if hash := v.Get("projectHash").Str(); hash != "" {
		b.Header.ProjectHash = transcript.Field(hash)
	}
	b.Next.Subagent = b.Next.Subagent || v.Get("kind").Is("subagent")
	for message := range v.Get("messages").Items() {
		// The list may hold shortened copies of messages that are known in full.
		if _, known := g.byID[message.Get("id").Str()]; !known {
			g.put(message, rec.LineOf(message))
		}
	}
}

// put adds a message, or replaces an earlier version of it in place.
func (g *geminiReader) put(v jsonscan.Value, line int) {
	message := geminiMessage{v.Get("id").Str(), bytes.Clone(v.Raw()), line}
	if i, known := g.byID[message.id]; known {
		g.messages[i] = message
		return
	}
	if message.id != "" {
		g.byID[message.id] = len(g.messages)
	}
	g.messages = append(g.messages, message)
	g.b.Hold(len(message.raw))
}

func (g *geminiReader) End() {
	b := g.b
	var parser jsonscan.Parser
	for _, message := range g.messages {
		v, _ := parser.Parse(message.raw) // it was parsed once already
		b.Begin(message.id, transcript.TimeOf(v.Get("timestamp")), message.line)
		switch kind := v.Get("type"); kind.Str() {
		case "user":
			// displayContent is what was typed, before files and commands were expanded.
			g.user(transcript.TextOf(v.First("displayContent", "content")))
		case "gemini":
			g.assistant(&transcript.Record{Value: v, Line: message.line})
		case "info", "error", "warning":
		default:
			b.SkipUnknown(message.line, "message type", kind)
		}
	}
}

func (g *geminiReader) user(s string) {
	if name, arguments, ok := transcript.SlashCommand(strings.TrimSpace(s)); ok {
		g.b.Command(name, arguments)
	} else if g.b.IsSummary(s) {
		g.b.Summary(s)
	} else {
		g.b.Prompt(s)
	}
}

func (g *geminiReader) assistant(message *transcript.Record) {
	b := g.b
	b.EachBlock(message.Get("content"), b.AssistantBlock)
	calls := slices.Collect(message.Get("toolCalls").Items())
	lines := make([]int, len(calls))
	for i, call := range calls {
		lines[i] = message.LineOf(call)
		b.Block, b.Next.Line = i, lines[i]
		b.Call(call.Get("id").Str(), call.Get("name").Str(), call.Get("args"))
	}
	b.Whole.Tokens(message.Get("tokens").Get("input").Int())
	for i, call := range calls {
		if call.Get("result").Exists() {
			b.Block, b.Next.Line = i, lines[i]
			g.result(call)
		}
	}
}

func (g *geminiReader) result(call jsonscan.Value) {
	id, result, status := call.Get("id").Str(), call.Get("result"), call.Get("status")
	response := result.Head().Get("functionResponse").Get("response")
	output := transcript.Plain(response.First("error", "output"))
	if !response.Exists() {
		output = transcript.TextOf(result)
	}
	failed := response.Get("error").Exists() || status.Is("error") || status.Is("cancelled")
	if g.b.Ran(id) {
		// A command that ran has the status "success", whatever its exit code.
		if i := strings.LastIndex(output, "\nExit Code: "); i >= 0 {
			code, _, _ := strings.Cut(output[i+1:], "\n")
			failed = failed || strings.ContainsAny(code, "123456789")
		}
		output, _, _ = strings.Cut(strings.TrimPrefix(output, "Output: "), "\nProcess Group PGID: ")
	}
	g.b.Result(id, output, failed)
}
