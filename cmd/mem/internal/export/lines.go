package export

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
)

// pinned is the heading of the pins.
const pinned = "Pinned"

// Memory is what one person has to export.
type Memory struct {
	View levels.View
	// Retracted has the text of each entry that was retracted.
	Retracted []string
	// Root is the top of the checkout, and Home the user's home folder.
	Root, Home string
}

// line is an item of the list under a heading. Its text has no id, which means
// nothing in another's store, and no date, which would change when no fact has.
type line struct{ heading, text string }

// lines returns the project's own pins and then its entries.
func (m Memory) lines() []line {
	own := lists.Filter(m.View.Pins, func(pin levels.Pin) bool { return !pin.Global })
	lines := lists.Map(own, func(pin levels.Pin) line { return line{pinned, m.shareable(pin.Text)} })
	entries := render.Unpinned(m.View)
	slices.SortStableFunc(entries, func(a, b levels.EntryView) int { return cmp.Compare(a.Topic, b.Topic) })
	for _, entry := range entries {
		lines = append(lines, line{render.Title(entry.Topic), m.shareable(text.Line(entry.Text))})
	}
	return lines
}

// shareable returns a text as it may stand in a file that others, and their agents, read.
func (m Memory) shareable(s string) string {
	s = redact.Text(text.Printable(s)) // an earlier release knew fewer secrets
	for _, folder := range [...]struct{ path, inside, itself string }{{m.Root, "", "."}, {m.Home, "~/", "~"}} {
		if len(folder.path) > 1 && strings.Contains(s, folder.path) {
			start := pathStart + regexp.QuoteMeta(folder.path)
			s = regexp.MustCompile(start+`/([\w.])`).ReplaceAllString(s, "${1}"+folder.inside+"${2}")
			s = regexp.MustCompile(start+`([^\w-]|$)`).ReplaceAllString(s, "${1}"+folder.itself+"${2}")
		}
	}
	return marker.Defuse(inert(anyHome().ReplaceAllString(s, "${1}${2}~")))
}

// pathStart matches what stands before an absolute path, as against a part of a longer path or of an address.
const pathStart = `(^|file://|[^\w./~-])`

// anyHome matches a home folder of any machine, since a transcript may come from
// another. Hosts also spell one with dashes, to name a project's folder.
var anyHome = text.Pattern(pathStart + `(?:(?:/var|/mnt/[a-z]|/[a-z])?/(?:home|Users)/` + userName + `|/root\b|[A-Za-z]:[\\/]+Users[\\/]+` + userName + `)` +
	`|(/)-(?:home|Users)-[\pL\pN_]+`)

const userName = `[\pL\pN_][\pL\pN_.-]*`

// inert puts in code marks the words that a host would act on: "@path" loads a
// file into an agent's context, and a comment's opening hides all that follows.
func inert(item string) string {
	pieces := strings.Split(item, "`")
	for i := 0; i < len(pieces); i += 2 { // The others are code already.
		words := strings.Split(pieces[i], " ")
		for j, word := range words {
			if len(word) > 1 && word[0] == '@' || strings.Contains(word, "<!--") {
				words[j] = "`" + word + "`"
			}
		}
		pieces[i] = strings.Join(words, " ")
	}
	return strings.Join(pieces, "`")
}
