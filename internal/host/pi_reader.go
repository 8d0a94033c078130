package host

import (
	"strconv"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

// piReader reads pi's sessions, of every version. All branches of the tree are read:
// in pi, leaving one is a way of working and does not take it back.
type piReader struct {
	b      *transcript.Builder
	stamps map[string]int // how many entries bear each time
}

func isPi(v jsonscan.Value) bool {
	kind := v.Get("type")
	return kind.Is("session") && v.Get("id").Exists() && v.First("cwd", "timestamp").Exists() ||
		kind.Is("message") && v.Get("message").Get("role").Exists()
}

func (p *piReader) Read(rec *transcript.Record) {
	b := p.b
	switch kind := rec.Get("type"); kind.Str() {
	case "session":
		b.SetSession(rec.Get("id").Str())
		b.SetDir(rec.Get("cwd").Str())
	case "message":
		p.begin(rec)
		p.message(rec.Get("message"), rec.Line)
	case "compaction":
		p.begin(rec)
		b.Summary(rec.Get("summary").Str())
	case "branch_summary", "custom", "custom_message", "label", "session_info", "model_change", "thinking_level_change":
	default:
		b.SkipUnknown(rec.Line, "record type", kind)
	}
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
}

func (p *piReader) message(v jsonscan.Value, line int) {
	b, content := p.b, v.Get("content")
	switch role := v.Get("role"); role.Str() {
	case "user":
		b.EachBlock(content, b.UserBlock)
	case "assistant":
		b.EachBlock(content, b.AssistantBlock)
		usage := v.Get("usage")
		b.Whole.Tokens(usage.Get("input").Int() + usage.Get("cacheRead").Int() + usage.Get("cacheWrite").Int())
	case "toolResult":
		b.Result(v.Get("toolCallId").Str(), transcript.TextOf(content), v.Get("isError").Bool())
	case "bashExecution":
		b.ShellCall(b.Origin, v.Get("command").Str())
		b.Result(b.Origin, v.Get("output").Str(), v.Get("exitCode").Int() != 0 || v.Get("cancelled").Bool())
	case "custom", "hookMessage", "branchSummary", "compactionSummary":
	default:
		b.SkipUnknown(line, "role", role)
	}
}

func (p *piReader) End() {}
