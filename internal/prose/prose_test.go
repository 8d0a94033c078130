package prose

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/memory"
)

func TestParagraphsKeepOnlyProse(t *testing.T) {
	const message = "## The **fix**\n\n" +
		"See [the parser](src/parse.go#L4), which now reads every header before it\nlooks at the body.\n\n" +
		"```go\nreturn nil\n```\n| a | b |\n> quoted\n\n" +
		"Steps:\n1. ✅ Parse `**kwargs`\n   - nested\n\n" +
		"$ make test\nall good here\n\nThat is all."
	assert.Equal(t, []Paragraph{
		{Text: "The fix", Heading: true},
		{Text: "See the parser, which now reads every header before it looks at the body.", Under: "The fix"},
		{Text: "Steps:", Under: "The fix", AfterBlock: true},
		{Text: "Parse `**kwargs`", Under: "Steps:", Item: true, Label: "1"},
		{Text: "nested", Under: "Steps:", Item: true, Nested: true},
		{Text: "That is all.", Under: "The fix", AfterOutput: true},
	}, Paragraphs(message))
}

func TestSplit(t *testing.T) {
	for paragraph, want := range map[string][]string{
		"One. Two! Three?":                 {"One.", "Two!", "Three?"},
		"Use a cache, e.g. Redis. Done":    {"Use a cache, e.g. Redis.", "Done"},
		"Run `go vet . && make` on v1.2.":  {"Run `go vet . && make` on v1.2."},
		`It says "Stop. Wait." and exits.`: {`It says "Stop. Wait." and exits.`},
		"Fine (see a. b). (An aside)":      {"Fine (see a. b).", "An aside"},
		"不要提交。先测试！":                        {"不要提交。", "先测试！"},
		"":                                 {""},
	} {
		assert.Equal(t, want, Split(paragraph))
	}
}

func TestCuesDependOnPlace(t *testing.T) {
	for _, c := range []struct {
		sentence string
		cue      Cue
		want     bool
	}{
		{"Always lint.", Standing, true},
		{"ok so please always lint", Standing, true},
		{`The banner says "always lint".`, Standing, false},
		{"Never mind.", Standing, false},
		{"Don’t push.", Negation, true},
		{"No, push it.", Filler, true},
		{"No caller needs it.", Filler, false},
	} {
		assert.Equal(t, c.want, Parse(c.sentence).Has(c.cue), c.sentence)
	}
}

func TestDangles(t *testing.T) {
	for sentence, want := range map[string]bool{
		"don't check this in":                       true,
		"It needs a lock.":                          true,
		"Go with option 2.":                         true,
		"Do the same as above.":                     true,
		"`parse` is slow because it copies.":        false,
		"The session cache loses its keys.":         false,
		"Use tabs in this repo.":                    false,
		"Never add a migration that drops columns.": false,
	} {
		assert.Equal(t, want, Parse(sentence).Dangles(), sentence)
	}
}

func TestTermsJoinEndingsButNotNames(t *testing.T) {
	assert.Equal(t, Parse("caching the configured queries").Terms(), Parse("a query's configuration is `cached`").Terms())
	assert.Zero(t, Parse("loadCart shard10001").Terms().Shared(Parse("loadCard shard10002").Terms()))
	assert.True(t, Parse("retry count").Terms().Within(Parse("Set `max_retryCount`.").TermsWithParts()))
}

func TestRemoved(t *testing.T) {
	things := Parse("The coupon banner calls `oldParse()` from lib/rates.go.").Things()
	for sentence, want := range map[string]bool{
		"Removed the unused `oldParse` helper.":         true,
		"`oldParse` was renamed to `parse`.":            true,
		"Remove the `oldParse` function from the cart.": true,
		"Deleted rates.go.":                             true,
		"Get rid of the coupon banner component.":       true,
		"Removed `oldParse` from the header.":           false,
		"Removed the `oldParse` cache.":                 false,
		"Removed the call to `oldParse`.":               false,
		"Never remove `oldParse`.":                      false,
		"Should we remove `oldParse`?":                  false,
		"Removed the coupon banner border.":             false,
	} {
		assert.Equal(t, want, Terms(lists.Sorted(Parse(sentence).Removed())).Shared(things) > 0, sentence)
	}
}

func TestTheStemmerIsSparedOnlyWordsThatItWouldLeaveAlone(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for _, start := range []string{"genera", "opera", "conditio"} {
		for i := range 26 * 26 * 26 {
			if word := start + string([]byte{letters[i/676], letters[i/26%26], letters[i%26]}); !mayHaveSuffix(word) {
				require.Equal(t, snowball(word), word)
			}
		}
	}
}

func TestReplyOf(t *testing.T) {
	for message, want := range map[string]Reply{
		"Yes, please.": Accepts, "option 2": Accepts, "好的": Accepts, "yes, but as CSV": Amends,
		"ok, continue": GoesOn, "thanks!": GoesOn, "Continue with the formatter.": Says, "no emojis": Says,
	} {
		assert.Equal(t, want, ReplyOf(message), message)
	}
}

func TestReadersOfOneTextShareItsParse(t *testing.T) {
	const message = "The cache is cold. Warm it first."
	first := Read(&memory.Row{Role: memory.RoleUser, Text: message})
	assert.Same(t, first, Read(&memory.Row{Role: memory.RoleUser, Text: strings.Clone(message)}))
	assert.NotSame(t, first, Read(&memory.Row{Role: memory.RoleAssistant, Text: message}), "another voice has other scores")
}

func TestATableCountsAsItsSetDoes(t *testing.T) {
	sets := []Terms{nil, {0}, {1}, {0, 1, 7}, {7, 9, tableSlots}, {7, 7 + tableSlots, 9 + 2*tableSlots}}
	for _, a := range sets {
		table := a.Table()
		for _, b := range sets {
			assert.Equal(t, a.Shared(b), table.Shared(b), "%v and %v", a, b)
		}
	}
}
