package log

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// This file says which fields of each record go in the head, and which in the body.

const (
	typeRun    = "run"
	typeNode   = "node"
	typeTurn   = "turn"
	typeEnd    = "end"
	typeForget = "forget"
)

type runBody struct {
	Question  string `json:"question,omitempty"`
	ModelName string `json:"model,omitempty"`
}

type nodeHead struct {
	SHA     memory.SHA   `json:"sha"`
	Level   memory.Level `json:"level"`
	QueryID string       `json:"query_id,omitempty"`
	Parents []memory.SHA `json:"parents"`
	Prev    memory.SHA   `json:"prev,omitempty"`
}

type memoryBody struct {
	Question string         `json:"question"`
	Entries  []memory.Entry `json:"entries"`
}

type endBody struct {
	Error string          `json:"error,omitempty"`
	State json.RawMessage `json:"state,omitempty"`
}

// fields returns a record's type, and its head and body as JSON objects. A
// record with no free text has a nil body. A row's are written in scratch, if they fit.
func (r *Record) fields(scratch []byte) (kind string, head, body []byte, err error) {
	switch {
	case r.Row != nil:
		head = appendRowHead(scratch[:0], r.Row)
		return typeNode, head, appendRowBody(head[len(head):], r.Row), checkRow(r.Row)
	case r.Memory != nil:
		m := r.Memory
		if !validText(m) {
			return "", nil, nil, errors.New("a memory's text is not valid UTF-8")
		}
		return encodeBoth(typeNode,
			nodeHead{SHA: m.SHA, Level: m.Level, QueryID: m.Question.ID, Parents: orEmpty(m.Parents), Prev: m.Prev},
			memoryBody{m.Question.Text, orEmpty(m.Entries)})
	case r.Run != nil:
		return encodeBoth(typeRun, r.Run, runBody{r.Run.Question, r.Run.ModelName})
	case r.Turn != nil:
		return encodeBoth(typeTurn, r.Turn, struct{}{})
	case r.End != nil:
		return encodeBoth(typeEnd, r.End, endBody{r.End.Error, r.End.State})
	case r.Tombstone != nil:
		t := *r.Tombstone
		t.Rows, t.Runs = orEmpty(t.Rows), orEmpty(t.Runs)
		return encodeBoth(typeForget, t, struct{}{})
	case r.Correction != nil && r.Correction.Kind.known():
		return encodeBoth(string(r.Correction.Kind), r.Correction, r.Correction.Entry)
	}
	return "", nil, nil, errors.New("a record of no known type")
}

// Check says why a record could not be written, if it could not.
func Check(record Record) error {
	_, _, _, err := record.fields(nil)
	return err
}

// setFields is the inverse of fields, but the head lacks its closing brace. The body is nil when absent or erased.
func (r *Record) setFields(kind string, head, body []byte) error {
	if row, ok := parseRowHead(head); ok && kind == typeNode {
		r.Row = row
		return parseRowBody(row, body)
	}
	head = append(head[:len(head):len(head)], '}')
	switch kind {
	case typeNode:
		return r.setMemory(head, body)
	case typeRun:
		var text runBody
		r.Run = new(Run)
		err := decodeBoth(head, r.Run, body, &text)
		r.Run.Question, r.Run.ModelName = text.Question, text.ModelName
		return err
	case typeTurn:
		r.Turn = new(Turn)
		return json.Unmarshal(head, r.Turn)
	case typeForget:
		r.Tombstone = new(Tombstone)
		return json.Unmarshal(head, r.Tombstone)
	case typeEnd:
		var text endBody
		r.End = new(End)
		err := decodeBoth(head, r.End, body, &text)
		r.End.Error, r.End.State = text.Error, text.State
		return err
	}
	if !CorrectionKind(kind).known() {
		return fmt.Errorf("unknown record type %q", kind)
	}
	r.Correction = &Correction{Kind: CorrectionKind(kind)}
	return decodeBoth(head, r.Correction, body, &r.Correction.Entry)
}

// setMemory reads a memory. A node of level 0 that has edges is no row;
// it is returned as a memory, so that a checker can see what is wrong with it.
func (r *Record) setMemory(head, body []byte) error {
	var node nodeHead
	var text memoryBody
	err := decodeBoth(head, &node, body, &text)
	r.Memory = &memory.Memory{
		SHA: node.SHA, Level: node.Level, Prev: node.Prev, Parents: node.Parents,
		Question: memory.Question{ID: node.QueryID, Text: text.Question}, Entries: text.Entries,
	}
	return err
}

// validText reports whether a memory survives JSON, which replaces bad bytes,
// and so would still match its sha when read back.
func validText(m *memory.Memory) bool {
	valid := utf8.ValidString(m.Question.Text)
	for _, entry := range m.Entries {
		valid = valid && utf8.ValidString(entry.Text)
		for _, former := range entry.Replaces {
			valid = valid && utf8.ValidString(former.Text)
		}
	}
	return valid
}

func encodeBoth(kind string, head, body any) (_ string, headJSON, bodyJSON []byte, err error) {
	if headJSON, err = jsonscan.Marshal(head); err != nil {
		return "", nil, nil, err
	}
	if bodyJSON, err = jsonscan.Marshal(body); string(bodyJSON) == "{}" {
		bodyJSON = nil
	}
	return kind, headJSON, bodyJSON, err
}

func decodeBoth(headJSON []byte, head any, bodyJSON []byte, body any) error {
	if err := json.Unmarshal(headJSON, head); err != nil || bodyJSON == nil {
		return err
	}
	return json.Unmarshal(bodyJSON, body)
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
