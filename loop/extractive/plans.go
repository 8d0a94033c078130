package extractive

import (
	"strings"

	"github.com/mem-engine/mem/internal/prose"
)

// planTitle returns a plan's first heading, or "".
func planTitle(paragraphs []prose.Paragraph) string {
	for _, p := range paragraphs[:min(len(paragraphs), 2)] {
		if p.Heading {
			if _, title, found := strings.Cut(p.Text, "Plan: "); found {
				return title
			}
			return p.Text
		}
	}
	return ""
}

// planGist returns the sentence that sums a plan up, after its title if there is room.
func planGist(plan string) (prose.Sentence, bool) {
	title := planTitle(prose.Paragraphs(plan))
	for _, p := range prose.Passages(plan) {
		if !isHeadline(p) || p.Paragraph.Nested {
			continue
		}
		gist, ok := p.Quote()
		if !ok || gist.Starts(prose.Chore) {
			break
		}
		if titled := prose.Parse(title + " — " + prose.Tidy(gist.Text)); prose.IsWhole(titled) && !prose.Parse(title).Terms().Within(gist.Terms()) {
			return titled, true
		}
		return gist, true
	}
	return prose.Sentence{}, false
}
