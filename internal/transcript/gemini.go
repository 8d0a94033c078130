package transcript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// gemini reads Gemini CLI's sessions: one JSON object, or a log of changes to
// one. Either is replayed to its final list of messages before any is read.
type gemini struct {
	b        *builder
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

func (g *gemini) read(rec *record) {
	switch {
	case rec.Get("$rewindTo").Exists():
		keep := g.byID[rec.Get("$rewindTo").Str()] // none, if the id is unknown
		for _, message := range g.messages[keep:] {
			delete(g.byID, message.id)
		}
		g.messages = g.messages[:keep]
	case rec.First("id", "content").Exists():
		g.put(rec.Value, rec.line)
	case rec.Get("$set").Exists():
		g.merge(rec, rec.Get("$set"))
	case rec.Get("sessionId").Exists():
		g.merge(rec, rec.Value)
	default:
		g.b.skipUnknown(rec.line, "record type", rec.Get("type"))
	}
}

// merge takes in a header or a change to it. A new list of messages does not
// remove the old: what a compression drops was still said.
func (g *gemini) merge(rec *record, v jsonscan.Value) {
	b := g.b
	b.setSession(v.Get("sessionId").Str())
	if hash := v.Get("projectHash").Str(); hash != "" {
		b.header.ProjectHash = field(hash)
	}
	b.next.Subagent = b.next.Subagent || v.Get("kind").Is("subagent")
	for message := range v.Get("messages").Items() {
		// The list may hold shortened copies of messages that are known in full.
		if _, known := g.byID[message.Get("id").Str()]; !known {
			g.put(message, rec.lineOf(message))
		}
	}
}

// put adds a message, or replaces an earlier version of it in place.
func (g *gemini) put(v jsonscan.Value, line int) {
	message := geminiMessage{v.Get("id").Str(), bytes.Clone(v.Raw()), line}
	if i, known := g.byID[message.id]; known {
		g.messages[i] = message
		return
	}
	if g.byID == nil {
		g.byID = map[string]int{}
	}
	if message.id != "" {
		g.byID[message.id] = len(g.messages)
	}
	g.messages = append(g.messages, message)
	g.b.held += recordWeight + len(message.raw)
}

func (g *gemini) end() {
	b := g.b
	var parser jsonscan.Parser
	for _, message := range g.messages {
		v, _ := parser.Parse(message.raw) // it was parsed once already
		b.begin(message.id, timeOf(v.Get("timestamp")), message.line)
		switch kind := v.Get("type"); kind.Str() {
		case "user":
			// displayContent is what was typed, before files and commands were expanded.
			g.user(textOf(v.First("displayContent", "content")))
		case "gemini":
			g.assistant(&record{Value: v, line: message.line})
		case "info", "error", "warning":
		default:
			b.skipUnknown(message.line, "message type", kind)
		}
	}
}

func (g *gemini) user(s string) {
	if name, arguments, ok := slashCommand(strings.TrimSpace(s)); ok {
		g.b.command(name, arguments)
	} else if isSummary(s) {
		g.b.summary(s)
	} else {
		g.b.prompt(s)
	}
}

func (g *gemini) assistant(message *record) {
	b := g.b
	b.eachBlock(message.Get("content"), b.assistantBlock)
	calls := slices.Collect(message.Get("toolCalls").Items())
	lines := make([]int, len(calls))
	for i, call := range calls {
		lines[i] = message.lineOf(call)
		b.block, b.next.Line = i, lines[i]
		b.call(call.Get("id").Str(), call.Get("name").Str(), call.Get("args"))
	}
	b.whole.tokens(message.Get("tokens").Get("input").Int())
	for i, call := range calls {
		if call.Get("result").Exists() {
			b.block, b.next.Line = i, lines[i]
			g.result(call)
		}
	}
}

func (g *gemini) result(call jsonscan.Value) {
	id, result, status := call.Get("id").Str(), call.Get("result"), call.Get("status")
	response := result.Head().Get("functionResponse").Get("response")
	output := plain(response.First("error", "output"))
	if !response.Exists() {
		output = textOf(result)
	}
	failed := response.Get("error").Exists() || status.Is("error") || status.Is("cancelled")
	if g.b.callFor(id).action == memory.ActionRun {
		// A command that ran has the status "success", whatever its exit code.
		if i := strings.LastIndex(output, "\nExit Code: "); i >= 0 {
			code, _, _ := strings.Cut(output[i+1:], "\n")
			failed = failed || strings.ContainsAny(code, "123456789")
		}
		output, _, _ = strings.Cut(strings.TrimPrefix(output, "Output: "), "\nProcess Group PGID: ")
	}
	g.b.result(id, output, failed)
}
