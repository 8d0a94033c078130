package host

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

// cursorReader reads Cursor's agent transcripts. Their lines have no id, folder
// or time, and seldom a tool's result, so much is told by where the file lies.
type cursorReader struct {
	b *transcript.Builder
}

func isCursor(v jsonscan.Value) bool {
	role := v.Get("role")
	return (role.Is("user") || role.Is("assistant")) && v.Get("message").Get("content").Exists() && !v.Get("type").Exists()
}

func newCursorReader(b *transcript.Builder) transcript.Reader {
	if project, below, ok := strings.Cut(b.Next.Source, "/agent-transcripts/"); ok {
		session, _, _ := strings.Cut(below, "/")
		b.SetSession(strings.TrimSuffix(session, ".jsonl"))
		b.Header.ProjectHash = cursorName(filepath.Base(project))
		b.Next.Subagent = strings.Contains(below, "/subagents/")
		// Older versions state no time at all.
		if info, err := os.Stat(b.Next.Source); err == nil {
			b.Next.Time = transcript.Plausible(info.ModTime().Truncate(time.Second))
		}
	}
	return &cursorReader{b: b}
}

func (c *cursorReader) Read(rec *transcript.Record) {
	b, role, content := c.b, rec.Get("role"), rec.Get("message").Get("content")
	if !role.Is("user") && !role.Is("assistant") {
		if !rec.Get("type").Is("turn_ended") {
			b.SkipUnknown(rec.Line, "role", role)
		}
		return
	}
	said := transcript.TextOf(content)
	if b.Messages() == 0 {
		// Nothing else keeps this session's rows apart from another's.
		b.Origin = transcript.ShortDigest(said)
		b.SetSession(cmp.Or(b.Next.Session, b.Origin[:transcript.UniqueID]))
	}
	if role.Is("user") {
		b.Begin("", cursorTime(transcript.Element(said, "timestamp")), rec.Line)
		b.EachBlock(content, b.UserBlock)
		return
	}
	b.Begin("", time.Time{}, rec.Line)
	b.EachBlock(content, c.assistantBlock)
}

func (c *cursorReader) assistantBlock(block jsonscan.Value) {
	b := c.b
	if !block.Get("type").Is("tool_use") {
		// Thinking is replaced by this mark.
		b.Assistant(strings.TrimSuffix(strings.TrimSpace(transcript.TextOf(block)), "[REDACTED]"))
		return
	}
	tool, input := block.Get("name").Str(), block.Get("input")
	if tool == "CallMcpTool" {
		tool = "mcp__" + strings.TrimPrefix(input.Get("server").Str(), "user-") + "__" + input.Get("toolName").Str()
		input = input.Get("arguments")
	}
	// The working folder is the start of a path that has the project's name.
	for dir := input.First("path", "file_path", "working_directory").Str(); b.Next.Dir == "" && len(dir) > 1; dir = filepath.Dir(dir) {
		if filepath.IsAbs(dir) && cursorName(dir) == b.Header.ProjectHash {
			b.SetDir(dir)
		}
	}
	b.Call(cmp.Or(block.Get("id").Str(), b.Origin+"-"+strconv.Itoa(b.Block)), tool, input)
}

// cursorTime reads a time such as "Monday, Mar 2, 2026, 9:05 AM (UTC+5:30)".
func cursorTime(s string) time.Time {
	local, zone, _ := strings.Cut(strings.TrimSuffix(s, ")"), " (UTC")
	at, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", local)
	if err != nil {
		return time.Time{}
	}
	hours, minutes, _ := strings.Cut(zone, ":")
	offset, _ := time.ParseDuration(hours + "h" + cmp.Or(minutes, "0") + "m") // 0 for UTC itself
	return transcript.Plausible(at.Add(-offset))
}

func (c *cursorReader) End() {}
