package host

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

// geminiReader reads Gemini CLI's sessions: one JSON object, or a log of changes to
// one. Either is replayed to its final list of messages before any is read.
//
// A compression writes a summary, then the messages that it keeps under new ids,
// and drops the old ones. Those were still said, so they are read and the copies are not.
type geminiReader struct {
	b        *transcript.Builder
	messages []geminiMessage
	// byID and byText find the latest message with an id, and with a type and text.
	byID, byText map[string]int
	// copying is set from a summary until the first message that is new.
	copying bool
	// typed is the latest prompt, and sent what the model got for it.
	typed, sent string
}

type geminiMessage struct {
	id   string
	key  string // the same for messages of one type and text
	raw  []byte
	line int
	// original is the message that this one is a copy of, or else itself.
	original int
	// summary marks a compression's, and void a message that was rewound or that the host made up.
	summary, void bool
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
	// A file that is one object is written anew at each change.
	g.b.Rewritten = len(g.messages) == 0 && rec.Get("messages").Exists()
	switch {
	case rec.Get("$rewindTo").Exists():
		g.rewind(rec.Get("$rewindTo").Str())
	case rec.First("id", "content").Exists():
		g.put(rec.Value, rec.Line, false)
		return
	case rec.Get("$patch").Exists(): // it shortens and drops messages, for the model's sake
		g.drop(rec.Get("$patch").Get("removeIds"))
	case rec.Get("$set").Exists():
		g.merge(rec, rec.Get("$set"))
		if !rec.Get("$set").Get("messages").Exists() {
			return
		}
	case rec.Get("sessionId").Exists():
		g.merge(rec, rec.Value)
	default:
		g.b.SkipUnknown(rec.Line, "record type", rec.Get("type"))
	}
	g.copying = false
}

// rewind voids a message and all after it. An id that is unknown stands for the first.
func (g *geminiReader) rewind(id string) {
	from, known := g.byID[id]
	if known {
		from = g.messages[from].original
	}
	for i := from; i < len(g.messages); i++ {
		g.messages[i].void = true
		delete(g.byID, g.messages[i].id)
	}
}

// drop notes the messages that the host takes out of the model's history. If that is all
// of an earlier history, those after it are the same one written anew, with or without a summary.
func (g *geminiReader) drop(ids jsonscan.Value) {
	originals, last := map[string]int{}, -1
	for id := range ids.Items() {
		if i, known := g.byID[id.Str()]; known && !g.messages[i].void {
			originals[g.messages[i].key], last = g.messages[i].original, max(last, i)
		}
	}
	anew := false
	for i := last + 1; last >= 0 && i < len(g.messages); i++ {
		message := &g.messages[i]
		original, repeats := originals[message.key]
		if anew = anew || repeats || message.summary; !anew && !bytes.Contains(message.raw, []byte("session_context")) {
			return
		}
		if repeats && message.original == i {
			message.original = original
		}
	}
}

// geminiText returns a message's words, without the model's thoughts.
func geminiText(content jsonscan.Value) string {
	if content.Kind() != jsonscan.Array {
		return strings.TrimSpace(transcript.TextOf(content))
	}
	var said []string
	for part := range content.Items() {
		if s := transcript.TextOf(part); s != "" && !part.Get("thought").Bool() {
			said = append(said, s)
		}
	}
	return strings.TrimSpace(strings.Join(said, "\n"))
}

// merge takes in a header or a change to it.
func (g *geminiReader) merge(rec *transcript.Record, v jsonscan.Value) {
	b := g.b
	b.SetSession(v.Get("sessionId").Str())
	if hash := v.Get("projectHash").Str(); hash != "" {
		b.Header.ProjectHash = transcript.Field(hash)
	}
	b.Next.Subagent = b.Next.Subagent || v.Get("kind").Is("subagent")
	// A list that starts with an unknown message is the history written anew.
	_, continues := g.byID[v.Get("messages").Head().Get("id").Str()]
	anew := len(g.messages) > 0 && !continues
	for message := range v.Get("messages").Items() {
		// The list may hold shortened copies of messages that are known in full.
		if _, known := g.byID[message.Get("id").Str()]; !known {
			g.put(message, rec.LineOf(message), anew || rec.Get("$set").Exists() && bytes.Contains(message.Raw(), []byte("/state_snapshot")))
		}
	}
}

// put adds a message, or replaces an earlier version of it in place.
func (g *geminiReader) put(v jsonscan.Value, line int, anew bool) {
	id, said := v.Get("id").Str(), geminiText(v.Get("content"))
	firstCall := v.Get("toolCalls").Head().Get("id").Str()
	key, n := transcript.ShortDigest(v.Get("type").Str(), cmp.Or(said, firstCall)), len(g.messages)
	if i, known := g.byID[id]; known {
		g.messages[i].raw, g.messages[i].line, g.messages[i].key, g.byText[key] = bytes.Clone(v.Raw()), line, key, i
		return
	}
	message := geminiMessage{id: id, key: key, raw: bytes.Clone(v.Raw()), line: line, original: n}
	earlier, repeats := g.byText[key]
	switch {
	case v.Get("type").Is("gemini") && n > 0 && g.messages[n-1].isAnsweredBy(said):
		// The host answers its own summary, whatever the model wrote before that.
		g.messages[n-1].summary, message.void, g.copying = true, true, true
	case v.Get("type").Is("user") && strings.Contains(said, "</state_snapshot>") && (anew || text.HasAnyPrefix(said, "<state_snapshot>", "<scratchpad>")):
		message.summary, g.copying = true, true
	case said == "" && firstCall == "":
	case (anew || g.copying) && repeats && !g.messages[earlier].void:
		message.original = earlier
	default:
		g.byText[key], g.copying = n, false
	}
	if id != "" {
		g.byID[id] = n
	}
	g.messages = append(g.messages, message)
	g.b.Hold(len(message.raw))
}

// isAnsweredBy reports whether the message is a summary, and said the words that the host puts after one.
func (m geminiMessage) isAnsweredBy(said string) bool {
	return m.summary && strings.HasPrefix(said, "Got it") ||
		strings.HasPrefix(said, "Got it. Thanks") && bytes.Contains(m.raw, []byte("/state_snapshot"))
}

func (g *geminiReader) End() {
	b := g.b
	var parser jsonscan.Parser
	for i, message := range g.messages {
		v, _ := parser.Parse(message.raw) // it was parsed once already
		if number := b.Begin(message.id, transcript.TimeOf(v.Get("timestamp")), message.line); message.void || message.original != i {
			b.Rewind(number)
			continue
		}
		switch kind := v.Get("type"); kind.Str() {
		case "user":
			g.user(v, message.summary)
		case "gemini":
			g.assistant(&transcript.Record{Value: v, Line: message.line})
		case "info", "error", "warning":
		default:
			b.SkipUnknown(message.line, "message type", kind)
		}
	}
}

func (g *geminiReader) user(v jsonscan.Value, summary bool) {
	b, sent := g.b, transcript.TextOf(v.Get("content"))
	// displayContent is what was typed, before files and commands were expanded.
	typed := cmp.Or(transcript.TextOf(v.Get("displayContent")), sent)
	command, output, ran := strings.Cut(sent, "\n```\n\nThis produced the following result:\n```\n")
	command, isShell := strings.CutPrefix(command, "I ran the following shell command:\n```sh\n")
	switch {
	case summary:
		b.Rewritten = false
		b.Summary(typed[max(0, strings.Index(typed, "<state_snapshot>")):])
	case ran && isShell:
		b.ShellCall(b.Origin, command)
		b.Output(b.Origin, strings.TrimSuffix(output, "```"), strings.HasPrefix(output, "Command exited with code"))
	case typed == g.typed && sent != g.sent && !strings.Contains(sent, typed):
		// The host or a hook has the agent go on, and labels that with the prompt before.
	case b.Spoken(typed) != "":
		g.typed, g.sent = typed, sent
		b.PromptOrCommand(typed)
	default:
		b.UserText(typed)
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
	if end := strings.LastIndex(output, "</untrusted_context>"); end >= 0 && strings.HasPrefix(output, "<untrusted_context>") {
		output = output[len("<untrusted_context>"):end]
	}
	output = strings.TrimSpace(transcript.WithoutElement(output, "hook_context"))
	failed := response.Get("error").Exists() || status.Is("error") || status.Is("cancelled") ||
		call.Get("name").Is("exit_plan_mode") && strings.HasPrefix(output, "Plan rejected.")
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
