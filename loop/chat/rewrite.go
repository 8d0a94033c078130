package chat

import (
	"slices"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// listMarker matches what a model puts before an entry, or copies from the prompt.
var listMarker = text.Pattern(`^(?:[-*+•]\s+|\d{1,3}[.)]\s+|M\d+[.:]?\s+)?(?:\[\d+\]\s+)?(?:\(\d{4}-\d\d-\d\d\)\s+)?`)

// substantial is the number of entries from which losing them all in one rewrite
// is taken for a fault of the model.
const substantial = 5

// rewrite makes the memory what the lines say. Unchanged lines keep their
// entries, and a new line is kept if the input bears it out.
func (d *draft) rewrite(lines []string) error {
	texts, elided := d.textsOf(lines)
	// listed marks the entries that the reply repeats or replaces.
	listed := make([]bool, len(d.lines))
	for _, text := range texts {
		if at := d.find(text); at >= 0 {
			listed[at] = true
		}
	}

	// A few lines that repeat nothing of a long memory are additions too, though no note says so.
	additions := elided || d.shown >= substantial && 2*len(texts) < d.shown && !slices.Contains(listed, true)

	var order []int
	refused := false
	for _, text := range texts {
		at := d.find(text)
		if at < 0 {
			at = d.place(text, listed, additions)
		}
		if at >= 0 {
			order = append(order, at)
		}
		refused = refused || at < 0 && prose.IsSmallTalk(text)
	}
	if len(order) == 0 && !elided {
		switch {
		case refused:
			return errRefusal
		case d.shown >= substantial:
			return badReply("its <update> kept none of the memory")
		case len(lines) != 1 || lines[0] != emptyMemory:
			return nil
		}
	}

	for at := range listed {
		if !listed[at] && (additions || at >= d.shown) {
			order = append(order, at)
		}
	}
	rewritten := make([]line, len(order))
	for i, at := range order {
		rewritten[i], d.lines[at] = d.lines[at], line{}
	}
	d.lines = rewritten
	return nil
}

// textsOf returns the distinct entries that the lines hold, and whether a line
// says that the rest are unchanged.
func (d *draft) textsOf(lines []string) (texts []string, elided bool) {
	seen := map[string]bool{}
	for _, line := range lines {
		text := tidy(line)
		if d.find(text) < 0 {
			text = listMarker().ReplaceAllString(text, "")
		}
		switch {
		case seen[key(text)], text == "", text == emptyMemory:
		case d.find(text) < 0 && prose.IsElision(text):
			elided = true
		default:
			seen[key(text)] = true
			texts = append(texts, text)
		}
	}
	return texts, elided
}

// place finds the evidence of a new line and puts it in the draft, in the place
// of an unlisted entry that it rewords, unless it is an addition. It returns the
// line's index, or -1 if nothing stands for it.
func (d *draft) place(text string, listed []bool, addition bool) int {
	c, at := assertionOf(text), -1
	if !addition {
		at = d.predecessor(c, listed)
	}
	var formers []memory.Entry
	if at >= 0 {
		// If its successor fails, the old entry stays.
		formers, listed[at] = []memory.Entry{d.lines[at].Entry}, true
	}
	cited := d.search(text, c, nil)
	entry, ok := d.ground(text, cited, formers...)
	switch {
	case !ok || prose.IsSmallTalk(text) && d.quoted(text) < 0:
		d.dropped++
	case at >= 0:
		d.replace(at, entry)
	default:
		at = d.add(entry)
	}
	return at
}

// predecessor returns the unlisted entry that is most like the assertion, or -1 if
// none shares half of the words of the shorter of the two.
func (d *draft) predecessor(c assertion, listed []bool) int {
	best, most := -1, 0
	for at, old := range d.lines[:d.shown] {
		if listed[at] {
			continue
		}
		p := proofOf(old.Text, "")
		if shared := c.shared(p); shared > most && 2*shared >= min(len(c.words), len(p.words)) {
			best, most = at, shared
		}
	}
	return best
}
