package log

import (
	"bytes"
	"encoding/json"

	"github.com/mem-engine/mem/memory"
)

const (
	rowHeadSHA  = `"sha":"`
	rowHeadRole = `","level":0,"parents":[],"role":"`
)

func appendRowHead(dst []byte, row *memory.Row) []byte {
	dst = append(append(append(dst, '{'), rowHeadSHA...), row.SHA...)
	dst = append(append(dst, rowHeadRole...), row.Role...)
	return append(dst, `"}`...)
}

// parseRowHead matches exactly what appendRowHead writes.
func parseRowHead(head []byte) (*memory.Row, bool) {
	_, rest, _ := bytes.Cut(head, []byte(rowHeadSHA))
	sha, rest, ok := bytes.Cut(rest, []byte(rowHeadRole))
	role, rest, _ := bytes.Cut(rest, []byte(`"`))
	if !ok || len(sha) != sumLen || string(rest) != "}" && !bytes.HasPrefix(rest, []byte(keyBodySum)) {
		return nil, false
	}
	return &memory.Row{SHA: memory.SHA(sha), Role: memory.Role(role)}, true
}

func appendRowBody(dst []byte, row *memory.Row) []byte {
	body := *row
	body.SHA, body.Role = "", ""
	data, _ := marshal(body)
	return append(dst, data...)
}

func parseRowBody(row *memory.Row, body []byte) error {
	if body == nil {
		return nil
	}
	return json.Unmarshal(body, row)
}
