package levels

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
)

// These stand where a row from a transcript has its file.
const noteSource, addedSource = "(note)", "(added)"

// Add stores the messages of a conversation, in OpenAI's or Anthropic's form, as
// a transcript's are: redacted, cut and each only once. So pass the whole
// conversation each time that it has grown. New messages are dated now, and belong
// to the named session. It returns the number of new rows, which can be searched
// at once; [Project.Update] brings them into the memory.
func (p *Project) Add(ctx context.Context, session string, messages []json.RawMessage) (int, error) {
	if session == "" || !utf8.ValidString(session) {
		return 0, fmt.Errorf("cannot add messages: the session's name is %q, but must be UTF-8 and not empty", session)
	}
	conversation, err := compact.NewSession(messages)
	if err != nil {
		return 0, fmt.Errorf("cannot add messages: %w", err)
	}
	rows, now := conversation.Rows(), time.Now().UTC()
	for i := range rows {
		rows[i].Session, rows[i].Source, rows[i].Time = session, addedSource, cmp.Or(rows[i].Time, now)
	}
	return p.storeRows(ctx, rows)
}

// AddRows is like [Project.Add] for the rows of any number of conversations, as
// [compact.Session.Rows] gives them, redacted. They are written together.
func (p *Project) AddRows(ctx context.Context, rows []memory.Row) (int, error) {
	for i := range rows {
		if rows[i].SHA != rows[i].Sum() {
			return 0, fmt.Errorf("cannot add row %d: its sha is not that of its role, text and origin", i)
		}
	}
	return p.storeRows(ctx, rows)
}

// Note stores something that an agent wants remembered, as a row of the role
// [memory.RoleNote], and returns its sha. It can be found at once, and the next
// extraction reads it. The same text noted again is the same row.
func (p *Project) Note(ctx context.Context, text string) (memory.SHA, error) {
	text, err := p.storable(marker.Strip(text))
	if err != nil {
		return "", fmt.Errorf("cannot note: %w", err)
	}
	row := memory.Row{Role: memory.RoleNote, Text: text, Origin: noteSource, Time: time.Now().UTC(), Source: noteSource, Line: 1}
	row.SHA = row.Sum()
	_, err = p.storeRows(ctx, []memory.Row{row})
	return row.SHA, err
}

// storeRows stores rows that come from no file, and returns how many were new.
func (p *Project) storeRows(ctx context.Context, rows []memory.Row) (added int, err error) {
	sink, err := p.openSink(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, sink.writer.Close()) }()
	if err := sink.add(rows); err != nil {
		return 0, err
	}
	return sink.finish()
}
