package brief

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
)

func TestOfFiveHundredFactsThePinStaysAndTheRestIsCounted(t *testing.T) {
	m := Material{Project: "app", Pins: []levels.Pin{{ID: "p", Text: "The newest fact."}}}
	topics := []string{memory.QueryRules, memory.QueryDecisions, memory.QueryOpenWork}
	for i := range 499 {
		m.Entries = append(m.Entries, levels.EntryView{ID: fmt.Sprint(i), Topic: topics[i*3/499], Text: fmt.Sprintf("Fact %d of the \"project\", 事実.", i)})
	}
	b := m.Write(0)
	assert.LessOrEqual(t, len(b.Text), DefaultBytes)
	assert.Greater(t, len(b.Text), DefaultBytes*9/10)
	assert.Contains(t, b.Text, "The newest fact.")
	assert.Contains(t, b.Text, "## Open work", "a long topic crowded out the last")
	assert.Equal(t, 499, strings.Count(b.Text, "- Fact")+len(b.LeftOut))
	assert.Contains(t, b.Text, fmt.Sprintf("Left out %d entries: %[1]d for lack of room", len(b.LeftOut)))
}

func TestNarrativeGoesFirstAfterACompaction(t *testing.T) {
	long := strings.Repeat("x", 200)
	m := Material{
		Project: "app", Contract: memory.ContractHeading + "\r\n- next:  keep  spaces\r\n",
		Entries: []levels.EntryView{{Topic: memory.QueryRules, Text: "rule " + long}},
		Summary: []compact.Part{
			{Heading: "Progress", Items: []string{"- story " + long}},
			{Heading: "Instructions", Items: []string{"- order " + long}, FromUser: true},
		},
	}
	assert.Regexp(t, `(?s)keep  spaces\r\n.*order.*rule.*story`, m.Write(0).Text)
	tight := m.Write(800).Text
	assert.Regexp(t, `(?s)keep  spaces\r\n.*order.*rule`, tight)
	assert.NotContains(t, tight, "story")

	m.Contract += long + long + long + long
	assert.Contains(t, m.Write(800).Text, "`mem contract show`")
}

func TestHundredsOfPinsLeaveRoomForInstructionsAndPointers(t *testing.T) {
	m := Material{
		Project: "app", NotShown: []string{"7-timeline"},
		Entries: []levels.EntryView{{Topic: memory.QueryRules, Text: "Leave billing alone."}},
		Summary: []compact.Part{{Heading: "Instructions", Items: []string{"- Leave billing alone."}, FromUser: true}},
	}
	assert.Equal(t, 1, strings.Count(m.Write(0).Text, "Leave billing alone."))
	for i := range 500 {
		m.Pins = append(m.Pins, levels.Pin{ID: fmt.Sprint(i), Text: fmt.Sprintf("Service %d keeps its retry limit.", i)})
	}
	b := m.Write(0)
	assert.Regexp(t, fmt.Sprintf(`(?s)Leave billing alone.*Service 499 .*7-timeline.*%d pins did not fit`, len(b.LeftOut)), b.Text)
}

func TestAnyMaterialFitsAnyLimitInWholeLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"word ", "語", `"`, `\`, "\x1b[31m", marker.End, "\u2028"}
	sentence := func() (s string) {
		for range random.IntN(60) {
			s += words[random.IntN(len(words))]
		}
		return "<" + s + ">"
	}
	for range 200 {
		m := Material{Project: strings.Repeat("p", 100), Handover: sentence(), Contract: memory.ContractHeading + "\n", NotShown: []string{"7-timeline"}}
		for i := range random.IntN(40) {
			m.Pins = append(m.Pins, levels.Pin{ID: "p", Text: sentence()})
			m.Entries = append(m.Entries, levels.EntryView{ID: "e", Topic: fmt.Sprint(i % 3), Text: sentence()})
			m.LeftOut = append(m.LeftOut, Omission{Reason: []Reason{AlreadyStated, MissingFile, Stale, OtherBranch}[i%4]})
		}
		limit := 500 + random.IntN(3000)
		text := m.Write(limit).Text
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		require.NoError(t, encoder.Encode(text))
		require.LessOrEqual(t, encoded.Len()-len("\"\"\n"), limit)
		require.Equal(t, strings.Count(text, "<"), strings.Count(text, ">"))
		require.NotContains(t, text, "\x1b")
		require.Empty(t, strings.TrimSpace(marker.Strip(text)))
	}
}
