package tests

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReviewOffersARuleOfSeveralProjectsAsAGlobalPin(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const everywhere, repeated = "Never add emojis to commit messages.", "Always run the linter before you commit."
	shared := u.save(secondDay())
	u.ok("update", shared, u.save(newSession("here", "2026-03-02").
		says(everywhere+" That goes for all my projects.").replies("Understood.").says(repeated).replies("Understood.").says(pnpmRule)))
	u.ok("update", "--project", "blog", shared, u.save(newSession("there", "2026-03-01").
		says("Always run the linter before committing.").replies("Understood.").says(pnpmRule)))

	type reach struct {
		Stated   bool
		Projects []string
	}
	offers, answers := map[string]reach{}, ""
	for _, entry := range decoded[[]struct {
		Text   string
		Global *reach
	}](u, "review") {
		if entry.Global == nil {
			answers += "s\n"
		} else {
			offers[entry.Text], answers = *entry.Global, answers+"g\n"
		}
	}
	assert.Equal(t, map[string]reach{everywhere: {true, []string{}}, repeated: {false, []string{"blog"}}}, offers)

	dialogue := u.feed(answers, "review").stdout
	assert.Equal(t, 2, strings.Count(dialogue, "[g]lobal pin"))
	assert.Contains(t, dialogue, "You also asked for this in blog.")
	assert.ElementsMatch(t, []string{everywhere, repeated}, u.in(u.home).pinTexts())
	assert.NotContains(t, u.ok("review", "--json"), `"global"`)
}
