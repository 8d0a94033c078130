package viewer

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

func TestPassageStartsAtTheRequestAndStaysInItsSession(t *testing.T) {
	var near []store.RowInfo
	for i, role := range []memory.Role{"user", "user", "call", "result", "call", "result", "assistant", "user", "user"} {
		near = append(near, store.RowInfo{N: i + 1, Role: role, Session: "one"})
	}
	near[8].Session = "two"
	want := []row{{RowInfo: near[1], Skipped: 2}, {RowInfo: near[4]}, {RowInfo: near[5]}, {RowInfo: near[6], Cited: true}, {RowInfo: near[7]}}
	assert.Equal(t, want, choose(near, near[6]))
}

func TestExcerptMarksWhatIsQuoted(t *testing.T) {
	for _, c := range []struct{ row, statement, mark string }{
		{"No. Use tabs. Thanks", "Use tabs.", "Use tabs."},
		{"İİ so **never** push\n  to maÍn, ok", "Never push to maín.", "never** push\n  to maÍn"},
		{"cd app && make test", "`make test` runs the tests", "make test"},
		{"Spaces will do.", "Indent with spaces.", ""},
		{"Spaces will do.", "…", ""},
	} {
		e := citedExcerpt(c.row, c.statement)
		assert.Equal(t, c.mark, e.Mark)
		assert.Equal(t, c.row, e.Before+e.Mark+e.After)
		assert.False(t, e.Cut)
	}
}

func TestExcerptOfALongRowKeepsTheEvidence(t *testing.T) {
	filler := strings.Repeat("Nothing of note in café 日本語. ", 500)
	for _, statement := range []string{"The queue drops late messages.", "Late messages are lost by the queue."} {
		e := citedExcerpt(filler+"The queue drops late messages. "+filler, statement)
		shown := e.Before + e.Mark + e.After
		assert.Contains(t, shown, "The queue drops late messages.")
		assert.True(t, e.Cut && utf8.ValidString(shown))
		assert.LessOrEqual(t, utf8.RuneCountInString(shown), 2*marginChars+len(e.Mark))
	}
}

func TestOnlyPairedBackticksMakeCode(t *testing.T) {
	assert.Equal(t, []span{{"make", true}, {" builds it", false}}, spans("`make` builds it"))
	for _, s := range []string{"a ` b", "``a `b` c``"} {
		assert.Equal(t, []span{{Text: s}}, spans(s))
	}
}
