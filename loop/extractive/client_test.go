package extractive_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
)

// busyHistory returns sessions that give every query something new.
func busyHistory(sessions int) history {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		return string([]byte{"bdfgklmnprstvz"[random.IntN(14)], "aiou"[random.IntN(4)], "bdfgklmnprtvz"[random.IntN(13)], "aiou"[random.IntN(4)]})
	}
	fill := func(format string) string {
		for strings.Contains(format, "_") {
			format = strings.Replace(format, "_", word(), 1)
		}
		return format
	}
	var h history
	for day := range sessions {
		build := fill("make build-_")
		h = append(h, on(day+1,
			user(fill("Add a _ _ to the _. Never _ the _ _. We'll add _ to the _ _ later.")),
			agent(fill("Two options:\n1. Keep the _ _ in _\n2. Keep the _ _ in _")), user("option 2"),
			aside(fill(strings.Repeat("I am reading the _ and the _ to see how the _ reaches the _. ", 20))),
			broke(build, fill("error: _ not found")), ran(build+fill(" --_"), "ok"), ran("cat x", strings.Repeat("some file text\n", 200)),
			edit(fill("_/_.go")), todo(fill("[ ] Move the _ _\n")), ran(fill(`git commit -m "Add the _ _"`), ""),
			agent(fill("The _ now reads _ _ instead of _ _, because _ is slow. The root cause was that the _ _ drops the _ _. Removed `_Old`.")),
		))
	}
	return h
}

func TestTheTallyCarriesEverythingAcrossChunksAndRuns(t *testing.T) {
	h := busyHistory(6)
	rows := slices.Concat(h...)
	for _, query := range append(defaultQueries, "What is the root cause?") {
		whole := extractive.New()
		want := history{rows}.run(t, whole, specFor(query)).Memory.Entries
		require.NotEmpty(t, want, query)

		// One row to a run, through a new client each time.
		spec := specFor(query)
		saved, err := extractive.New().MarshalBinary()
		require.NoError(t, err)
		for i := range rows {
			client := extractive.New()
			require.NoError(t, client.UnmarshalBinary(saved))
			spec.Start = history{rows[i : i+1]}.run(t, client, spec).Memory
			saved, err = client.MarshalBinary()
			require.NoError(t, err)
		}
		assert.Equal(t, want, spec.Start.Entries, query)
		tally, err := whole.MarshalBinary()
		require.NoError(t, err)
		assert.Equal(t, string(tally), string(saved), query)
	}
}

func TestTheTallyIsBounded(t *testing.T) {
	testenv.SkipUnlessLong(t)
	rows := slices.Concat(busyHistory(1500)...)
	for _, query := range defaultQueries {
		client := extractive.New()
		history{rows}.run(t, client, specFor(query))
		tally, err := client.MarshalBinary()
		require.NoError(t, err)
		assert.Less(t, len(tally), 400_000, query)
	}
}

func TestABadTallyIsRefused(t *testing.T) {
	client := extractive.New()
	one(user("Never push to main.")).run(t, client, specFor(memory.QueryRules))
	tally, err := client.MarshalBinary()
	require.NoError(t, err)

	other := bytes.Replace(tally[:len(tally)-crc32.Size], fmt.Appendf(nil, "%q", extractive.Version), []byte(`"0"`), 1)
	other = binary.BigEndian.AppendUint32(other, crc32.ChecksumIEEE(other))
	require.ErrorContains(t, client.UnmarshalBinary(other), "version")
	require.ErrorContains(t, client.UnmarshalBinary(bytes.Replace(tally, []byte("push"), []byte("pull"), 1)), "damaged")
	require.Error(t, client.UnmarshalBinary(nil))
	after, err := client.MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, tally, after)
}

func TestTheUpdateGateOpensOnlyForAChange(t *testing.T) {
	client := extractive.New()
	req := loop.Request{Question: memory.Question{ID: memory.QueryRules}, Budget: 30}
	req.Input.Rows = on(1, user("Never push to main."), user("Always sign the release tags."))
	reply, err := client.Step(t.Context(), req)
	require.NoError(t, err)
	require.True(t, reply.Update)
	require.Len(t, reply.Entries, 2, "a spare candidate is offered")

	req.Entries, req.Input.Rows = reply.Entries[:1], on(2, user("hello"), agent("Hello! How can I help?"))
	reply, err = client.Step(t.Context(), req)
	require.NoError(t, err)
	assert.False(t, reply.Update)
}

func TestGreetingsLeaveEveryMemoryEmpty(t *testing.T) {
	var h history
	for day := range 20 {
		h = append(h, on(day+1, user("hi there"), agent("Hello! What would you like to work on today?"), user("thanks, bye")))
	}
	for _, query := range defaultQueries {
		assert.Empty(t, h.entries(t, query), query)
	}
}

func TestEntriesThatTheTallyLacksAreKeptUntilOverruled(t *testing.T) {
	spec := specFor(memory.QueryRules)
	spec.Start = one(user("Never push to main."), user("Always use port 3000.")).run(t, extractive.New(), spec).Memory
	later := history{on(2, user("Always sign the release tags.")), on(3, user("Always use port 4000."))}
	assert.ElementsMatch(t, []string{"Never push to main.", "Always sign the release tags.", "Always use port 4000."},
		texts(later.run(t, extractive.New(), spec).Memory.Entries))
}

func FuzzAnyRows(f *testing.F) {
	for _, seed := range []string{
		twoOptions, "no, \"never\" `x", "Option 1: \n**\n1. ()", `"a"="b", "`, "git commit -m \"$(cat <<", "rm -rf . && mv", "Removed İİİ_x (", "- [ ] 必ず\n[x] ",
	} {
		f.Add(seed, "yes 1")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) {
			t.Skip()
		}
		h := one(user(a), agent(a), user(b), via(memory.ViaAnswer, a), said(memory.RolePlan, a), said(memory.RoleNote, a), todo(a),
			broke(a, b), ran(a+b, a), edit(a, b), agent(b+a), said(memory.RoleCommit, a), said(memory.RoleSummary, a))
		for _, query := range append(defaultQueries, b) {
			for _, entry := range h.entries(t, query) {
				assert.True(t, utf8.ValidString(entry.Text), "%q", entry.Text)
				assert.NotContains(t, entry.Text, "\n")
				assert.NotEmpty(t, entry.Evidence)
			}
		}
	})
}

// BenchmarkDefaultQueries runs all seven over about 10,000 rows and 3 MB of text.
func BenchmarkDefaultQueries(b *testing.B) {
	rows := slices.Concat(busyHistory(650)...)
	h := history(slices.Collect(slices.Chunk(rows, 1000)))
	for b.Loop() {
		for _, query := range defaultQueries {
			h.entries(b, query)
		}
	}
}

func TestTheUpdateGateStaysShutOverAnExcludedEntry(t *testing.T) {
	h := history{on(1, user("Always use tabs in Makefiles."), user("Never push to the main branch.")), on(2, user("thanks"))}
	spec := loop.Spec{
		Question: memory.Question{ID: memory.QueryRules},
		Exclude:  func(e memory.Entry) bool { return strings.Contains(e.Text, "tabs") },
	}
	var gates gateList
	_, err := loop.RunLoop(t.Context(), spec, loop.Inputs(loop.Input{Rows: h[0]}, loop.Input{Rows: h[1]}), extractive.New(), &gates)
	require.NoError(t, err)
	assert.Equal(t, gateList{true, false}, gates)
}

// gateList records the update gate of each turn.
type gateList []bool

func (g *gateList) Record(_ context.Context, turn memory.Turn) error {
	*g = append(*g, turn.Update)
	return nil
}

func TestWhatOnlySoundsLastingStaysOutOfTheProjectsMemory(t *testing.T) {
	for _, said := range []step{
		user("We should also keep the totals at each checkout step."),
		user("We should be careful with the wording."),
		user("Time to do the reminder emails."),
		user("The response is 500."),
		via(memory.ViaAnswer, `"Ready for the next phase of the mailer?"="Go ahead"`),
		aside("The sed command didn't work because the pattern spans several lines."),
		aside("The test is failing because it expects the old button label text."),
	} {
		for _, query := range defaultQueries {
			for _, entry := range one(said).entries(t, query) {
				assert.True(t, entry.Tentative, entry.Text)
			}
		}
	}
}
