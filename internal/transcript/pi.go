package transcript

import (
	"strconv"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// pi reads pi's sessions, of every version. All branches of the tree are read:
// in pi, leaving one is a way of working and does not take it back.
type pi struct {
	b      *builder
	stamps map[string]int // how many entries bear each time
}

func isPi(v jsonscan.Value) bool {
	kind := v.Get("type")
	return kind.Is("session") && v.Get("id").Exists() && v.First("cwd", "timestamp").Exists() ||
		kind.Is("message") && v.Get("message").Get("role").Exists()
}

func (p *pi) read(rec *record) {
	b := p.b
	switch kind := rec.Get("type"); kind.Str() {
	case "session":
		b.setSession(rec.Get("id").Str())
		b.setDir(rec.Get("cwd").Str())
	case "message":
		p.begin(rec)
		p.message(rec.Get("message"), rec.line)
	case "compaction":
		p.begin(rec)
		b.summary(rec.Get("summary").Str())
	case "branch_summary", "custom", "custom_message", "label", "session_info", "model_change", "thinking_level_change":
	default:
		b.skipUnknown(rec.line, "record type", kind)
	}
}

// begin names an entry by its time. Ids change when pi migrates a file, and
// a fork copies only one path, but both keep the times.
func (p *pi) begin(rec *record) {
	at, id := timeOf(rec.Get("timestamp")), ""
	if at.IsZero() {
		at = timeOf(rec.Get("message").Get("timestamp"))
	}
	if !at.IsZero() {
		if p.stamps == nil {
			p.stamps = map[string]int{}
		}
		id = stamp(at)
		p.stamps[id]++
		id += "/" + strconv.Itoa(p.stamps[id])
	}
	p.b.begin(id, at, rec.line)
}

func (p *pi) message(v jsonscan.Value, line int) {
	b, content := p.b, v.Get("content")
	switch role := v.Get("role"); role.Str() {
	case "user":
		b.eachBlock(content, b.userBlock)
	case "assistant":
		b.eachBlock(content, b.assistantBlock)
		usage := v.Get("usage")
		b.whole.tokens(usage.Get("input").Int() + usage.Get("cacheRead").Int() + usage.Get("cacheWrite").Int())
	case "toolResult":
		b.result(v.Get("toolCallId").Str(), textOf(content), v.Get("isError").Bool())
	case "bashExecution":
		b.shellCall(b.origin, v.Get("command").Str())
		b.result(b.origin, v.Get("output").Str(), v.Get("exitCode").Int() != 0 || v.Get("cancelled").Bool())
	case "custom", "hookMessage", "branchSummary", "compactionSummary":
	default:
		b.skipUnknown(line, "role", role)
	}
}

func (p *pi) end() {}
