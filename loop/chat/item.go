package chat

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/tokens"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// item is one numbered piece of a turn's input: a row, a slice of one, or an
// entry of an input memory. Exactly one of row and entry is set.
type item struct {
	text  string
	row   *memory.Row
	entry *memory.Entry
	// topic is the question that the entry answers.
	topic memory.Question
	// session numbers the row's session within the turn, from 1. It is zero if the turn has only one.
	session int
	// repeats counts the sessions that said the same, if more than one did.
	repeats int
	// partial marks a slice that does not start at the beginning.
	partial bool
}

func itemsOf(input loop.Input) []item {
	var items []item
	sessions := sessionNumbers(input.Rows)
	for i := range input.Rows {
		it := item{text: quote(input.Rows[i].Text), row: &input.Rows[i], session: sessions[input.Rows[i].Session]}
		if repeats := input.Repeats[it.row.Text]; repeats > 1 {
			it.repeats = repeats
		}
		items = append(items, it)
	}
	for _, m := range input.Memories {
		for i := range m.Entries {
			if m.Entries[i].Tentative {
				continue
			}
			it := item{text: quote(m.Entries[i].Text), entry: &m.Entries[i], topic: m.Question}
			if m.Entries[i].Sessions > 1 {
				it.repeats = m.Entries[i].Sessions
			}
			items = append(items, it)
		}
	}
	return items
}

// sessionNumbers numbers the rows' sessions as they appear, unless there is only one.
func sessionNumbers(rows []memory.Row) map[string]int {
	numbers := map[string]int{}
	for i := range rows {
		if session := rows[i].Session; session != "" && numbers[session] == 0 {
			numbers[session] = len(numbers) + 1
		}
	}
	if len(numbers) == 1 {
		return nil
	}
	return numbers
}

func (it item) date() time.Time {
	if it.row != nil {
		return it.row.Time
	}
	return it.entry.Date
}

// speaker says whose words the item holds, and is empty for an entry.
func (it item) speaker() string {
	switch row := it.row; {
	case row == nil:
		return ""
	case row.Via == memory.ViaRejection:
		return "user (refusing a tool call)"
	case row.Via == memory.ViaAnswer:
		return "user (answering the assistant)"
	case row.Role == memory.RolePlan:
		return "approved plan"
	case row.Role == memory.RoleCall:
		return strings.TrimSpace("tool call " + quote(row.Tool))
	case row.Role == memory.RoleResult && row.Failed:
		return "tool error"
	case row.Role == memory.RoleResult:
		return "tool result"
	default:
		return string(row.Role)
	}
}

// render returns the item as the prompt shows it, under the given number.
func (it item) render(number int) string {
	label := it.speaker()
	if it.partial {
		label += " (continued)"
	}
	if it.repeats > 0 {
		label = strings.TrimSpace(fmt.Sprintf("%s (in %d sessions)", label, it.repeats))
	}
	if label != "" {
		label += ": "
	}
	return fmt.Sprintf("[%d] %s%s\n", number, label, it.text)
}

// heading returns what the prompt says before the item, which is whatever
// differs from the item before: the memory that it is from, its day and its session.
func (it item) heading(before item) string {
	var heading string
	if it.topic.ID != before.topic.ID || it.topic.Text != before.topic.Text {
		heading = "# " + describe(it.topic) + "\n"
	}
	var changes []string
	if (before.row == nil && before.entry == nil) || day(it.date()) != day(before.date()) {
		changes = append(changes, cmp.Or(day(it.date()), "undated"))
	}
	if it.session > 0 && it.session != before.session {
		changes = append(changes, fmt.Sprintf("session %d", it.session))
	} else if it.session != before.session {
		changes = append(changes, "no session")
	}
	if changes != nil {
		heading += "## " + strings.Join(changes, ", ") + "\n"
	}
	return heading
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}

// take splits off the leading items that fit in room tokens. If not even the
// first does, it is sliced. The batch is empty only if items is.
func take(items []item, room int) (batch, rest []item) {
	var before item
	left := room
	for i, it := range items {
		// A long row is never measured further than there is room.
		whole := len(tokens.Prefix(it.text, left)) == len(it.text)
		if whole {
			left -= tokens.Estimate(it.heading(before) + it.render(i+1))
		}
		switch {
		case whole && left >= 0:
			before = it
		case i > 0:
			return items[:i], items[i:]
		default:
			head, tail := it.slice(room)
			if tail.text == "" {
				return items[:1], items[1:]
			}
			return []item{head}, append([]item{tail}, items[1:]...)
		}
	}
	return items, nil
}

// slice cuts the item so that its head fits in room tokens, at the end of a
// line, a sentence or a word if there is one in the last quarter.
func (it item) slice(room int) (head, tail item) {
	head, tail = it, it
	head.text = ""
	end := len(tokens.Prefix(it.text, max(room-tokens.Estimate(head.heading(item{})+head.render(1)), room/2)))
	for _, boundary := range []string{"\n", ". ", " "} {
		if at := strings.LastIndex(it.text[:end], boundary); end < len(it.text) && at > end*3/4 {
			end = at + len(boundary)
			break
		}
	}
	head.text, tail.text, tail.partial = it.text[:end], it.text[end:], true
	return head, tail
}
