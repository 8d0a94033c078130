package log

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// Nearly every line of a store is a row, so rows are written and read without
// reflection. A body is what encoding/json would make of the row, less its sha and role.

const (
	rowHeadSHA  = `"sha":"`
	rowHeadRole = `","level":0,"parents":[],"role":"`
)

func appendRowHead(dst []byte, row *memory.Row) []byte {
	dst = append(append(append(dst, '{'), rowHeadSHA...), row.SHA...)
	dst = append(append(dst, rowHeadRole...), row.Role...)
	return append(dst, `"}`...)
}

// parseRowHead matches exactly what appendRowHead writes, less the closing brace.
func parseRowHead(head []byte) (*memory.Row, bool) {
	_, rest, _ := bytes.Cut(head, []byte(rowHeadSHA))
	sha, rest, ok := bytes.Cut(rest, []byte(rowHeadRole))
	role, rest, _ := bytes.Cut(rest, []byte(`"`))
	if !ok || len(sha) != sumLen || len(rest) > 0 && !bytes.HasPrefix(rest, []byte(keyBodySum)) {
		return nil, false
	}
	return &memory.Row{SHA: memory.SHA(sha), Role: memory.Role(role)}, true
}

func appendRowBody(dst []byte, row *memory.Row) []byte {
	dst = slices.Grow(dst, len(row.Text)+len(row.Text)/8+512)
	text := func(key, value string) {
		if value != "" {
			dst = appendString(append(dst, key...), value)
		}
	}
	flag := func(member string, set bool) {
		if set {
			dst = append(dst, member...)
		}
	}
	list := func(key string, values []string) {
		if len(values) > 0 {
			dst = append(append(dst, key...), '[')
			for _, value := range values {
				dst = append(appendString(dst, value), ',')
			}
			dst[len(dst)-1] = ']'
		}
	}

	dst = appendString(append(dst, `{"text":`...), row.Text)
	text(`,"origin":`, row.Origin)
	if !row.Time.IsZero() {
		dst = append(row.Time.UTC().AppendFormat(append(dst, `,"time":"`...), time.RFC3339Nano), '"')
	}
	text(`,"session":`, row.Session)
	text(`,"host":`, row.Host)
	text(`,"branch":`, row.Branch)
	text(`,"dir":`, row.Dir)
	text(`,"source":`, row.Source)
	if row.Line != 0 {
		dst = strconv.AppendInt(append(dst, `,"line":`...), int64(row.Line), 10)
	}
	text(`,"via":`, string(row.Via))
	flag(`,"closing":true`, row.Closing)
	flag(`,"subagent":true`, row.Subagent)
	text(`,"tool":`, row.Tool)
	text(`,"call_id":`, row.CallID)
	text(`,"action":`, string(row.Action))
	list(`,"paths":`, row.Paths)
	list(`,"removed":`, row.Removed)
	flag(`,"failed":true`, row.Failed)
	return append(dst, '}')
}

// checkRow refuses a row that would not read back as it is.
func checkRow(row *memory.Row) error {
	for _, field := range [...]string{row.Text, row.Origin, row.Session, row.Host, row.Branch, row.Source} {
		if !utf8.ValidString(field) {
			return errors.New("a row is not valid UTF-8")
		}
	}
	if strings.ContainsFunc(string(row.Role), func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return errors.New("a row's role is no word")
	}
	if year := row.Time.UTC().Year(); year < 0 || year > 9999 {
		return errors.New("a row's time is out of range")
	}
	return nil
}

// appendString appends s as a JSON string.
func appendString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	start := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, start = append(dst, s[start:i]...), i+1
		switch c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, '\\', 'n')
		case '\t':
			dst = append(dst, '\\', 't')
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		}
	}
	return append(append(dst, s[start:]...), '"')
}

// rowParser keeps the last row that it read, since the next one mostly has the same strings.
type rowParser struct {
	json jsonscan.Parser
	last memory.Row
}

var rowParsers = sync.Pool{New: func() any { return new(rowParser) }}

func parseRowBody(row *memory.Row, body []byte) error {
	if body == nil {
		return nil
	}
	p := rowParsers.Get().(*rowParser)
	defer rowParsers.Put(p)
	object, err := p.json.Parse(body)
	if err != nil {
		return err
	}
	for key, value := range object.Members() {
		if err := p.setField(row, key.Raw(), value); err != nil {
			return err
		}
	}
	p.last = *row
	return nil
}

func (p *rowParser) setField(row *memory.Row, key []byte, value jsonscan.Value) (err error) {
	switch string(key) {
	case `"text"`:
		row.Text = value.Str()
	case `"origin"`:
		row.Origin = value.Str()
	case `"time"`:
		err = row.Time.UnmarshalJSON(value.Raw())
	case `"session"`:
		row.Session = value.Reuse(p.last.Session)
	case `"host"`:
		row.Host = value.Reuse(p.last.Host)
	case `"branch"`:
		row.Branch = value.Reuse(p.last.Branch)
	case `"dir"`:
		row.Dir = value.Reuse(p.last.Dir)
	case `"source"`:
		row.Source = value.Reuse(p.last.Source)
	case `"line"`:
		row.Line = value.Int()
	case `"via"`:
		row.Via = memory.Via(value.Str())
	case `"closing"`:
		row.Closing = value.Bool()
	case `"subagent"`:
		row.Subagent = value.Bool()
	case `"tool"`:
		row.Tool = value.Reuse(p.last.Tool)
	case `"call_id"`:
		row.CallID = value.Reuse(p.last.CallID)
	case `"action"`:
		row.Action = memory.Action(value.Reuse(string(p.last.Action)))
	case `"paths"`:
		for path := range value.Items() {
			row.Paths = append(row.Paths, path.Str())
		}
	case `"removed"`:
		for path := range value.Items() {
			row.Removed = append(row.Removed, path.Str())
		}
	case `"failed"`:
		row.Failed = value.Bool()
	}
	return err
}
