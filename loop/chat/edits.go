package chat

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mem-engine/mem/memory"
)

type operation string

const (
	add     operation = "add"
	replace operation = "replace"
	remove  operation = "remove"
)

// edit is one line of an update under [Edits]. Its numbers count from 0.
type edit struct {
	op    operation
	entry int
	cited []int
	text  string
}

var (
	editPattern = sync.OnceValue(func() *regexp.Regexp {
		const cites = `(?:\s*\[[^\[\]a-z]*\])*`
		return regexp.MustCompile(`(?is)^(?:[-*+•]\s+|\d+[.)]\s+)?(?:(add)\b|(replace|remove|delete)\s*M?\s*(\d+)\b)?` +
			`(?:\s*:)?(` + cites + `)\s*:?\s*(.*?)((?:\s+\[[\d\s,]+\](?:\[[\d\s,]+\])*)*)\.?$`)
	})
	numberOrRange = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+)(?:\s*[-–]\s*(\d+))?`) })
)

// parseEdit reads a line. The citations may come before the text or after it,
// and a cited line with no verb is an addition.
func parseEdit(line string) (edit, bool) {
	at := editPattern().FindStringSubmatchIndex(line)
	if at == nil {
		return edit{}, false
	}
	group := func(n int) string { return line[max(at[2*n], 0):max(at[2*n+1], 0)] }
	e, cites := edit{op: add, text: line[at[10]:]}, group(4)
	if cites == "" && group(6) != "" {
		e.text, cites = group(5), group(6)
	}
	e.text = tidy(e.text)
	if verb := strings.ToLower(group(2)); verb != "" {
		e.op, e.entry = remove, index(group(3))
		if verb == string(replace) {
			e.op = replace
		}
	}
	for _, match := range numberOrRange().FindAllStringSubmatch(cites, -1) {
		first, last := index(match[1]), index(match[2])
		for i := first; i <= max(first, min(last, first+mostEvidence)); i++ {
			e.cited = append(e.cited, i)
		}
	}
	return e, group(1) != "" || group(2) != "" || len(e.cited) > 0
}

// index turns a number that counts from 1 into an index, or into -1.
func index(number string) int {
	n, err := strconv.ParseInt(number, 10, 24)
	if err != nil {
		return -1
	}
	return int(n) - 1
}

// edit applies the lines of an update. An edit that does not hold up is dropped
// and counted, but an update with no edit in it at all is no reply.
func (d *draft) edit(lines []string) error {
	seen, understood := map[string]bool{}, false
	for _, line := range lines {
		if seen[line] || isElision(line) {
			continue
		}
		seen[line] = true
		e, ok := parseEdit(line)
		understood = understood || ok
		if !ok || !d.apply(e) {
			d.dropped++
		}
	}
	if !understood && d.dropped > 0 {
		return badReply(`its <update> had no line like "add [1]: text", "replace M1 [1]: text" or "remove M1 [1]"`)
	}
	return nil
}

func (d *draft) apply(e edit) bool {
	if len(e.cited) == 0 || slices.ContainsFunc(e.cited, func(i int) bool { return i < 0 || i >= len(d.items) }) {
		return false
	}
	var former *memory.Entry
	if e.op != add {
		if e.entry < 0 || e.entry >= d.shown || d.lines[e.entry].Text == "" {
			return false
		}
		former = &d.lines[e.entry].Entry
	}

	switch {
	case e.op == remove:
		return d.remove(e)
	case e.text == "":
		return d.copy(e)
	}
	entry, ok := d.ground(e.text, e.cited, former)
	// A small model often quotes one item and gives the number of another.
	if at := d.quoted(e.text); !ok && at >= 0 {
		entry, ok = d.ground(e.text, []int{at}, former)
	}
	switch {
	case ok && e.op == add:
		d.add(entry)
	case ok:
		d.replace(e.entry, entry)
	case e.op == add:
		// A bad rewording of another memory's entries need not lose the entries.
		d.copy(e)
	}
	return ok
}

// copy takes the cited entries of an input memory as they are. Rows cannot be copied.
func (d *draft) copy(e edit) bool {
	for _, i := range e.cited {
		if d.items[i].entry == nil {
			return false
		}
		entry, _ := d.ground(d.items[i].entry.Text, []int{i}, nil)
		if e.op == replace {
			d.replace(e.entry, entry)
			break
		}
		d.add(entry)
	}
	return true
}

// remove takes an entry out if a cited item could have proved it and is not older than it.
func (d *draft) remove(e edit) bool {
	old := d.lines[e.entry]
	for _, i := range e.cited {
		if it := d.items[i]; it.mayProve(d.Question, old.Text) && (it.date().IsZero() || !it.date().Before(old.Date)) {
			d.lines[e.entry] = line{}
			return true
		}
	}
	return false
}
