package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
)

// Markdown returns a project's memory as a section of a shared file. It has no
// ids, which mean nothing in another's store, and no dates, which would change
// the file when no fact has.
func Markdown(view levels.View) string {
	var out strings.Builder
	out.WriteString("## Project memory\n\nFrom sessions with coding agents. `mem export` rewrites this block, so edit outside it.\n")
	var heading string
	add := func(under, item string) {
		if under != heading {
			out.WriteString("\n### " + under + "\n\n")
			heading = under
		}
		out.WriteString("- " + inert(item) + "\n")
	}
	for _, pin := range view.Pins {
		if !pin.Global {
			add("Pinned", strings.ReplaceAll(pin.Text, "\n", "\n  "))
		}
	}
	entries := slices.Clone(view.Entries)
	slices.SortStableFunc(entries, func(a, b levels.EntryView) int { return cmp.Compare(a.Topic, b.Topic) })
	for _, entry := range entries {
		if !slices.ContainsFunc(view.Pins, func(pin levels.Pin) bool { return pin.ID == entry.ID }) {
			add(render.Title(entry.Topic), text.Line(entry.Text))
		}
	}
	return out.String()
}

// inert puts in code marks the words that a host would act on: "@path" loads a
// file into an agent's context, and a comment's opening hides all that follows.
func inert(item string) string {
	pieces := strings.Split(text.Printable(item), "`")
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
