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
func planGist(paragraphs []prose.Paragraph) (prose.Sentence, bool) {
	title := planTitle(paragraphs)
	for _, p := range passagesOf(paragraphs) {
		if !isHeadline(p) || p.paragraph.Nested {
			continue
		}
		gist, ok := p.quote()
		if !ok || gist.Starts(prose.Chore) {
			break
		}
		if titled := prose.Parse(title + " — " + prose.Tidy(gist.Text)); isWhole(titled) && !prose.Parse(title).Terms().Within(gist.Terms()) {
			return titled, true
		}
		return gist, true
	}
	return prose.Sentence{}, false
}
