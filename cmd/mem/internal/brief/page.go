package brief

import (
	"cmp"
	"slices"
	"strings"
)

// page is a text of sections that is cut to a size by whole items.
type page struct{ sections []*section }

type section struct {
	// heading is printed if any item is. It may be empty.
	heading string
	items   []*item
}

type item struct {
	text string
	// rank, and then turn, decide what stays when not all can: the lowest first.
	rank, turn int
	// omission describes the item if it is left out. It is zero for one that need not be counted.
	omission Omission
	kept     bool
}

// add puts an item at the end of the section with that heading, and the section
// at the end of the page if it is new.
func (p *page) add(heading string, it *item) {
	i := slices.IndexFunc(p.sections, func(s *section) bool { return s.heading == heading })
	if i < 0 {
		i, p.sections = len(p.sections), append(p.sections, &section{heading: heading})
	}
	p.sections[i].items = append(p.sections[i].items, it)
}

// addGroup adds a section without a heading, unless its items are all empty.
func (p *page) addGroup(items ...*item) {
	if slices.ContainsFunc(items, func(it *item) bool { return it.text != "" }) {
		p.sections = append(p.sections, &section{items: items})
	}
}

func (p *page) items() (n int) {
	for _, s := range p.sections {
		n += len(s.items)
	}
	return n
}

// fit keeps the items that room allows, by rank, and returns the others.
func (p *page) fit(room int) (cut []*item) {
	type placed struct {
		*item
		in *section
	}
	var all []placed
	for _, s := range p.sections {
		for _, it := range s.items {
			all = append(all, placed{it, s})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.turn, b.turn)) })
	opened := map[*section]bool{}
	for _, it := range all {
		cost := size(it.text + "\n")
		if !opened[it.in] {
			cost += size(it.in.opening())
		}
		if it.kept = cost <= room; it.kept {
			room, opened[it.in] = room-cost, true
		} else {
			cut = append(cut, it.item)
		}
	}
	return cut
}

func (s *section) opening() string {
	if s.heading == "" {
		return "\n"
	}
	return "\n## " + s.heading + "\n"
}

// String returns the items that were kept.
func (p *page) String() string {
	var out strings.Builder
	for _, s := range p.sections {
		opening := s.opening()
		for _, it := range s.items {
			if it.kept {
				out.WriteString(opening + it.text + "\n")
				opening = ""
			}
		}
	}
	return out.String()
}

// size returns the bytes that s takes inside a JSON string, so that a limit
// holds whether a host measures the text or all that the hook prints.
func size(s string) int {
	n := len(s) + 3*(strings.Count(s, "\u2028")+strings.Count(s, "\u2029"))
	for i := range len(s) {
		if c := s[i]; c == '"' || c == '\\' || c < ' ' {
			n++
		}
	}
	return n
}
