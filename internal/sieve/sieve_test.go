package sieve

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// history feeds a sieve, and keeps the rows' texts.
type history struct {
	*Sieve
	texts map[memory.SHA]string
	now   time.Time
}

func newHistory() *history {
	return &history{New(), map[memory.SHA]string{}, time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC)}
}

func (h *history) row(session string, role memory.Role, text string) *memory.Row {
	h.now = h.now.Add(time.Minute)
	row := &memory.Row{Role: role, Text: text, Session: session, Time: h.now, Origin: h.now.String(), Closing: role == memory.RoleAssistant}
	row.SHA = row.Sum()
	h.texts[row.SHA] = text
	return row
}

func (h *history) say(session string, role memory.Role, text string) {
	h.Add(h.row(session, role, text))
}

// sent returns the items that pass for a query, each with its count if it has one.
func (h *history) sent(queryID string, standing ...memory.Entry) (items []string) {
	for _, chunk := range h.Chunks(queryID, standing, 18_000) {
		for _, e := range chunk {
			items = append(items, strings.TrimSuffix(fmt.Sprintf("%s ×%d", Text(h.texts[e.Row], e), e.Repeats), " ×0"))
		}
	}
	return items
}

func TestARepeatArrivesOnceWithItsCount(t *testing.T) {
	h := newHistory()
	h.AddEarlier(h.row("read before", memory.RoleUser, "Always sign the release tags."))
	h.AddEarlier(h.row("read before", memory.RoleUser, "Never edit the generated client."))
	h.say("a", memory.RoleUser, "Always sign the release tags.")
	h.say("a", memory.RoleResult, "Always deploy on Fridays.")
	h.say("b", memory.RoleUser, "Always sign the release tags.")
	assert.Equal(t, []string{"Always sign the release tags. ×3"}, h.sent(memory.QueryRules))
}

func TestOnlyTheUsersWordsPassAsRules(t *testing.T) {
	h := newHistory()
	h.say("a", memory.RoleAssistant, "Always run the linter before you commit, and never push to main.")
	h.say("a", memory.RolePlan, "Make sure that the tests pass before you commit.")
	h.say("b", memory.RoleUser, "Always sign the release tags.")
	assert.Equal(t, []string{"Always sign the release tags."}, h.sent(memory.QueryRules))
}

func TestWorkThatIsPutOffReachesItsOwnQueryOnce(t *testing.T) {
	const deferred = "Pagination of the audit view is out of scope for this PR, so we will do it in a follow-up."
	h := newHistory()
	h.say("a", memory.RoleAssistant, deferred)
	h.say("a", memory.RoleAssistant, "Renamed a variable.")
	h.say("b", memory.RoleAssistant, deferred)
	assert.Equal(t, []string{deferred}, h.sent(memory.QueryOpenWork))
}

func TestParallelSessionsAreKeptApart(t *testing.T) {
	h := newHistory()
	rules := []string{"Always sign the release tags.", "Never edit the generated client.", "Always keep prices in cents.", "Never push to main."}
	for i, rule := range rules {
		h.say(fmt.Sprint(i%2), memory.RoleUser, rule)
	}
	assert.Equal(t, []string{rules[0], rules[2], rules[1], rules[3]}, h.sent(memory.QueryRules))
}

func TestAnUnknownLanguageIsNotStarved(t *testing.T) {
	for _, said := range []string{"Käytä jatkossa vain välilyöntejä sisennykseen", "Отвечай мне коротко и без вступлений", "تذكر أن تكتب الاختبارات أولا"} {
		h := newHistory()
		h.say("a", memory.RoleUser, said)
		h.say("b", memory.RoleUser, said)
		assert.Equal(t, []string{said + " ×2"}, h.sent(memory.QueryRules))
		assert.Equal(t, []string{said + " ×2"}, h.sent(memory.QueryDecisions))
	}
}

func TestWhatMayOverturnAnEntryPasses(t *testing.T) {
	h := newHistory()
	h.say("a", memory.RoleAssistant, "Added retries to the webhook sender.")
	h.say("a", memory.RoleAssistant, "Renamed a variable.")
	assert.Equal(t, []string{"Added retries to the webhook sender."},
		h.sent(memory.QueryOpenWork, memory.Entry{Text: "The webhook sender still needs retries."}))
}

func TestASentenceHasWhatItAnswersAndHowItEnded(t *testing.T) {
	h := newHistory()
	h.say("a", memory.RoleAssistant, "The build is green. Shall I move the queue to Redis? It would take an hour.")
	h.say("b", memory.RoleAssistant, "Shall I fix the logo?")
	h.say("a", memory.RoleUser, "yes, go ahead")
	h.say("a", memory.RoleAssistant, "Done. The queue now lives in Redis.")
	answer := h.messages[2].sentences[0]
	answer.alone = false

	var context []string
	for _, p := range h.contextOf(answer.cutTo(longestSentence), prose.OpenWork) {
		context = append(context, p.text[p.span[0]:p.span[1]])
	}
	assert.Equal(t, []string{"Shall I move the queue to Redis?", "The queue now lives in Redis."}, context)
}

func TestRipeness(t *testing.T) {
	h := newHistory()
	h.say("a", memory.RoleUser, "show me the diff")
	assert.True(t, h.LikelyEmpty())

	for wait, worth := range map[time.Duration]bool{time.Hour: false, 2 * patience: true} {
		h = newHistory()
		for _, subject := range []string{"invoices", "coupons", "refunds", "avatars"} {
			h.say("a", memory.RoleUser, "Never cache "+subject+".")
		}
		h.now = h.now.Add(wait)
		h.say("b", memory.RoleUser, "show me the diff")
		assert.False(t, h.LikelyEmpty())
		assert.Equal(t, worth, h.WorthCalls(), wait)
	}
}

func TestAnExcerptQuotesItsRow(t *testing.T) {
	const text = "## Notes\n\n- **Use** `go vet` (see [the guide](https://example.com/a/b)) before a push. Skip this.\n- 日本語の文です。次の文。"
	finder := newLocator(text)
	first, last := finder.find("Use `go vet` (see the guide) before a push."), finder.find("日本語の文です。")
	assert.Equal(t, "Use `go vet` (see [the guide](https://example.com/a/b)) before a push. … 日本語の文です。 …",
		Text(text, log.Excerpt{Spans: []span{first, last}}))
	assert.Zero(t, finder.find("Nothing like it."))

	const call = "Never skip `Close()`."
	assert.Equal(t, span{0, len(call)}, newLocator(call).find(call))
}

func FuzzExcerptsStayInsideTheirRows(f *testing.F) {
	f.Add("Never **cache** [it](http://a/b) — naïve 日本語。\n\n1. Always `ünïcödé` ❤ wörds, please [and](x) ünïcödé.", 7)
	f.Add(`"Which store?"="Always use SQLite", "And?"="ø"`, 3)
	f.Fuzz(func(t *testing.T, text string, chars int) {
		for _, via := range []memory.Via{"", memory.ViaAnswer} {
			h := newHistory()
			row := h.row("a", memory.RoleUser, strings.ToValidUTF8(text, ""))
			row.Via = via
			h.Add(row)
			for _, one := range h.messages[0].sentences {
				cut := one.cutTo(chars).span
				require.True(t, utf8.ValidString(row.Text[cut[0]:cut[1]]))
			}
		}
	})
}
