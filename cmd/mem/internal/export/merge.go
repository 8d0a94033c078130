package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// The sentence under the block's title, and the one that earlier releases wrote there.
const (
	lead    = "From sessions with coding agents. `mem export` adds to this block, and keeps what people write in it.\n"
	oldLead = "From sessions with coding agents. `mem export` rewrites this block, so edit outside it.\n"
)

// idOf names a line's text, whatever its white space.
func idOf(s string) string { return string(memory.Digest("mem/export/1", text.Line(s))[:16]) }

// merge returns the block with the memory merged into it. It takes out only what
// was retracted, and the lines that are ours and have left the memory. Ours has
// the ids of the lines that earlier exports added, and is brought up to date.
func (m Memory) merge(inside string, ours map[string]bool) Result {
	lines, wanted, retracted := m.lines(), map[string]line{}, map[string]bool{}
	for _, l := range slices.Backward(lines) {
		wanted[idOf(l.text)] = l
	}
	for _, s := range m.Retracted {
		retracted[idOf(s)], retracted[idOf(m.shareable(s))] = true, true
	}

	result := Result{Added: []string{}, Removed: []string{}}
	var b block
	var others, vacated []string
	present := map[string]bool{}
	for _, p := range parseBlock(cmp.Or(strings.Replace(inside, oldLead, lead, 1), "## Project memory\n\n"+lead)) {
		id := idOf(p.text)
		want, isWanted := wanted[id]
		switch {
		case p.text == "":
		case !isWanted && (ours[id] || retracted[idOf(cleaned(p.text))]):
			result.Removed, vacated = append(result.Removed, p.text), append(vacated, p.heading)
			continue
		case ours[id] && (want.heading == pinned) != (p.heading == pinned):
			vacated = append(vacated, p.heading)
			continue
		case !isWanted:
			others = append(others, p.text)
		}
		b, present[id] = append(b, p), true
	}

	for _, l := range lines {
		id := idOf(l.text)
		edited := ours[id] && slices.ContainsFunc(others, func(other string) bool { return alike(l.text, other) })
		if !present[id] && !edited {
			b, result.Added = b.add(l), append(result.Added, l.text)
			present[id], ours[id] = true, true
		}
	}
	for _, heading := range vacated {
		b = b.withoutEmpty(heading)
	}
	for id := range ours {
		if _, isWanted := wanted[id]; !isWanted {
			delete(ours, id) // if it comes back, someone else has put it there
		}
	}
	result.Kept, result.Markdown = len(others), marker.BlockBegin+"\n"+b.String()+marker.BlockEnd+"\n"
	return result
}

// alike reports whether one line could be an edit of the other: they share most of the words of the shorter.
func alike(a, b string) bool {
	words := func(s string) []string {
		return lists.Sorted(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !prose.IsAlphanumeric(r) }))
	}
	first, second := words(a), words(b)
	shorter := min(len(first), len(second))
	shared := len(slices.DeleteFunc(first, func(word string) bool { return !slices.Contains(second, word) }))
	return shared > 1 && 3*shared >= 2*shorter
}
