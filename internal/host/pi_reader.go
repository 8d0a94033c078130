package host

import (
	"slices"
	"strconv"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

// piReader reads pi's sessions, of every version. The entries form a tree, and
// only the path to the last one is the conversation.
type piReader struct {
	b      *transcript.Builder
	stamps map[string]int // how many entries bear each time

	entries []piEntry
	byID    map[string]int
	linked  bool // some entry names its parent
}

type piEntry struct {
	parent   int // or -1
	from, to int // the numbers of its messages
}

func isPi(v jsonscan.Value) bool {
	kind := v.Get("type")
	return kind.Is("session") && v.Get("id").Exists() && v.First("cwd", "timestamp").Exists() ||
		kind.Is("message") && v.Get("message").Get("role").Exists()
}

func (p *piReader) Read(rec *transcript.Record) {
	b, entry := p.b, piEntry{parent: len(p.entries) - 1, from: p.b.Messages()}
	switch kind := rec.Get("type"); kind.Str() {
	case "session":
		b.SetSession(rec.Get("id").Str())
		b.SetDir(rec.Get("cwd").Str())
		p.End() // files may have been joined
		return
	case "message":
		p.begin(rec)
		p.message(rec.Get("message"), rec.Line)
	case "compaction":
		p.begin(rec)
		b.Summary(rec.Get("summary").Str())
	case "branch_summary", "custom", "custom_message", "label", "session_info", "model_change", "thinking_level_change", "usage", "context_edit":
	default:
		b.SkipUnknown(rec.Line, "record type", kind)
	}
	// An entry of the first version, or one whose parent is lost, follows the one before.
	if parentID := rec.Get("parentId"); parentID.Kind() == jsonscan.Null {
		entry.parent = -1
	} else if parent, known := p.byID[parentID.Str()]; known && parentID.Exists() {
		entry.parent, p.linked = parent, true
	}
	entry.to = b.Messages()
	p.byID[rec.Get("id").Str()] = len(p.entries)
	p.entries = append(p.entries, entry)
}

// begin names an entry by its time. Ids change when pi migrates a file, and
// a fork copies only one path, but both keep the times.
func (p *piReader) begin(rec *transcript.Record) {
	at, id := transcript.TimeOf(rec.Get("timestamp")), ""
	if at.IsZero() {
		at = transcript.TimeOf(rec.Get("message").Get("timestamp"))
	}
	if !at.IsZero() {
		id = transcript.Stamp(at)
		p.stamps[id]++
		id += "/" + strconv.Itoa(p.stamps[id])
	}
	p.b.Begin(id, at, rec.Line)
	// An entry that is written again bears the time of that, and its message the time of its own.
	if said := transcript.TimeOf(rec.Get("message").Get("timestamp")); !said.IsZero() && at.Sub(said) > time.Hour {
		p.b.Next.Time = said
	}
}

func (p *piReader) message(v jsonscan.Value, line int) {
	b, content := p.b, v.Get("content")
	switch role := v.Get("role"); role.Str() {
	case "user":
		b.EachBlock(content, func(block jsonscan.Value) { promptOrTemplate(b, transcript.TextOf(block)) })
	case "assistant":
		b.EachBlock(content, b.AssistantBlock)
		usage := v.Get("usage")
		b.Whole.Tokens(usage.Get("input").Int() + usage.Get("cacheRead").Int() + usage.Get("cacheWrite").Int())
	case "toolResult":
		b.Result(v.Get("toolCallId").Str(), transcript.TextOf(content), v.Get("isError").Bool())
		// A script's calls are listed with its result. Only a failure's output is kept.
		for call := range v.Get("nestedCalls").Get("calls").Items() {
			id, status := call.Get("id").Str(), call.Get("status")
			b.Block++
			if b.Call(id, call.Get("name").Str(), call.Get("arguments")); !status.Is("unfinished") {
				b.Output(id, call.Get("error").Str(), status.Is("error"))
			}
		}
	case "bashExecution":
		b.ShellCall(b.Origin, v.Get("command").Str())
		b.Output(b.Origin, v.Get("output").Str(), v.Get("exitCode").Int() != 0 || v.Get("cancelled").Bool())
	case "system", "custom", "hookMessage", "branchSummary", "compactionSummary":
	default:
		b.SkipUnknown(line, "role", role)
	}
}

// End voids the entries that are not on the path to the last.
func (p *piReader) End() {
	live := len(p.entries) - 1
	for i, entry := range slices.Backward(p.entries) {
		if i == live {
			live = entry.parent
		} else if p.linked {
			p.b.Void(entry.from, entry.to)
		}
	}
	p.entries, p.linked = nil, false
	clear(p.byID)
}
