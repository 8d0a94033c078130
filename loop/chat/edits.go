package chat

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

type operation string

const (
	add     operation = "add"
	keep    operation = "keep"
	replace operation = "replace"
	merge   operation = "merge"
	remove  operation = "remove"
)

// edit is one line of an update under [Edits]. Its numbers count from 0.
type edit struct {
	op      operation
	entries []int
	cited   []int
	text    string
}

var (
	editPattern = sync.OnceValue(func() *regexp.Regexp {
		const (
			// A line that starts "Keep 3 replicas" is an entry, so keep and merge need their M.
			verb    = `((?:replace|remove|delete)\s*M?|(?:keep|merge):?\s*M)`
			entries = `(\d+(?:[-–]\d+|[-–,+\s]+(?:(?:and|with)\s+)?M\d+)*)`
			cites   = `(?:\s*\[[^\[\]a-z]*\])*`
		)
		return regexp.MustCompile(`(?is)^(?:[-*+•]\s+|\d+[.)]\s+)?(?:(add)\b|` + verb + `\s*` + entries + `\b)?` +
			`(?:\s*:)?(` + cites + `)\s*:?\s*(.*?)((?:\s+\[[\d\s,]+\](?:\[[\d\s,]+\])*)*)\.?$`)
	})
	numberOrRange = text.Pattern(`(\d+)(?:\s*[-–]\s*[Mm]?(\d+))?`)
)

// longestRange bounds a range of entries, such as M1-M20.
const longestRange = 1000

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
	e.text, e.entries, e.cited = tidy(e.text), indexes(group(3), longestRange), indexes(cites, mostEvidence)
	switch verb := strings.TrimRight(strings.ToLower(group(2)), "m: \t"); verb {
	case "":
	case "delete":
		e.op = remove
	default:
		e.op = operation(verb)
	}
	return e, group(1) != "" || group(2) != "" || len(e.cited) > 0
}

// indexes reads numbers, and ranges of them up to the given length.
func indexes(list string, longest int) []int {
	var all []int
	for _, match := range numberOrRange().FindAllStringSubmatch(list, -1) {
		first, last := index(match[1]), index(match[2])
		for i := first; i <= max(first, min(last, first+longest)); i++ {
			all = lists.AppendNew(all, i)
		}
	}
	return all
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
		if seen[line] || prose.IsElision(line) {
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
	if len(e.cited) == 0 && e.op != keep && e.op != merge {
		return false
	}
	e.cited = slices.DeleteFunc(e.cited, func(i int) bool { return i < 0 || i >= len(d.items) })
	e.entries = slices.DeleteFunc(e.entries, func(at int) bool { return at < 0 || at >= d.shown || d.lines[at].Text == "" })
	if e.op != remove {
		// An entry has the rank of its edit even if the edit fails.
		d.named = append(d.named, e.entries...)
	}
	switch {
	case e.op == keep:
		d.ranked = d.ranked || len(e.entries) > 0
		return true
	case e.op != add && len(e.entries) == 0:
		return false
	case e.op == remove:
		return d.remove(e)
	case e.text == "":
		return e.op != merge && d.copy(e)
	case e.op == merge || len(e.entries) > 1:
		return d.merge(e)
	}

	entry, ok := d.mend(e.text, e.cited, d.entriesAt(e.entries)...)
	switch {
	case ok:
		d.put(e, entry)
	case e.op == add:
		// A bad rewording of another memory's entries need not lose the entries.
		d.copy(e)
	}
	return ok
}

func (d *draft) entriesAt(indexes []int) []memory.Entry {
	return lists.Map(indexes, func(at int) memory.Entry { return d.lines[at].Entry })
}

// put adds the entry, or has it replace the one that the edit names.
func (d *draft) put(e edit, entry memory.Entry) {
	if e.op == add {
		d.named = append(d.named, d.add(entry))
	} else {
		d.named = append(d.named, d.replace(e.entries[0], entry))
	}
}

// copy takes the cited entries of an input memory as they are. Rows cannot be copied.
func (d *draft) copy(e edit) bool {
	for _, i := range e.cited {
		if d.items[i].entry == nil {
			return false
		}
		entry, _ := d.ground(d.items[i].entry.Text, []int{i})
		if d.put(e, entry); e.op == replace {
			break
		}
	}
	return len(e.cited) > 0
}

// merge makes one entry of several, with the evidence of all. An entry of which
// the text says nothing stays, or a merge could remove one with no evidence.
func (d *draft) merge(e edit) bool {
	c := assertionOf(e.text)
	shared := func(at int) int { return c.shared(proofOf(d.lines[at].Text, "")) }
	merged := slices.DeleteFunc(e.entries, func(at int) bool { return shared(at) == 0 })
	entry, ok := d.mend(e.text, e.cited, d.entriesAt(merged)...)
	if !ok || len(merged) == 0 || len(e.cited) == 0 && !d.onlyRewords(e.text, merged) {
		return false
	}
	entry.Topic = d.lines[slices.MaxFunc(merged, func(a, b int) int { return shared(a) - shared(b) })].Topic
	for _, at := range merged {
		entry = superseding(joined(entry, d.lines[at].Entry), history(d.lines[at].Entry)...)
		d.lines[at] = line{}
	}
	if same := d.find(entry.Text); same >= 0 {
		d.named = append(d.named, d.add(entry))
	} else {
		d.lines[merged[0]] = line{entry, true}
	}
	return true
}

// onlyRewords reports whether the lines have half of the text's words, and hold an order if it gives one.
func (d *draft) onlyRewords(text string, lines []int) bool {
	var proofs []proof
	order := d.Question.ID == memory.QueryRules
	for _, entry := range d.entriesAt(lines) {
		proofs = append(proofs, proofOf(entry.Text, ""))
		order = order || entry.Topic == memory.QueryRules || prose.ReadsAsRule(entry.Text)
	}
	c := assertionOf(text)
	return 2*c.shared(proofs...) >= len(c.words) && (order || !prose.ReadsAsRule(text))
}

// remove takes each entry out if a cited item could have proved it and is not older than it.
func (d *draft) remove(e edit) bool {
	all := true
	for _, at := range e.entries {
		old := d.lines[at]
		if slices.ContainsFunc(e.cited, func(i int) bool {
			it := d.items[i]
			return it.mayProve(d.Question, old.Text) && (it.date().IsZero() || !it.date().Before(old.Date))
		}) {
			d.lines[at] = line{}
		} else {
			all = false
		}
	}
	return all
}
