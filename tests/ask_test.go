package tests

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
)

// citing returns the citation, such as "[3]", of the item of a request's input
// that has a phrase, or "" if none has.
func (r chatRequest) citing(phrase string) string {
	before, _, ok := strings.Cut(r.input(), phrase)
	if !ok {
		return ""
	}
	number, _, _ := strings.Cut(before[strings.LastIndex(before, "\n[")+1:], "]")
	return number + "]"
}

// smallTalk returns a long session whose words overlap those of the planted questions.
func smallTalk(id string, exchanges int) *session {
	words := strings.Fields("export job runs nightly queue worker retries report page cache build staging batch " +
		"invoice customer timeout table index login token upload folder schema release branch review test")
	random := rand.New(rand.NewPCG(1, 2))
	sentences := func(count int) string {
		var b strings.Builder
		for range count {
			pick := func() string { return words[random.IntN(len(words))] }
			fmt.Fprintf(&b, "The %s of the %s is in order, and nothing there needs another look. ", pick(), pick())
		}
		return b.String()
	}
	s := newSession(id, "2026-03-02")
	for range exchanges {
		s.says(sentences(2)).replies(sentences(10))
	}
	return s
}

// planted are facts, each with a question that it answers and the word that shows it.
var planted = []struct{ fact, question, answer string }{
	{"We moved the nightly export job to the Gdansk cluster, because the old one throttled it.", "Which cluster runs the nightly export job?", "Gdansk"},
	{"Invoices are rounded half to even, as the auditors asked.", "How do we round invoices?", "half to even"},
	{"The upload worker gives up after 17 retries.", "After how many retries does the upload worker give up?", "17"},
	{"We chose Ed25519 for signing the release archives.", "What did we choose to sign releases with?", "Ed25519"},
}

// plant saves a session with each planted fact among small talk.
func (u *user) plant() (paths []string) {
	for i, p := range planted {
		paths = append(paths, u.save(smallTalk(fmt.Sprint("planted", i), 2).says("Anything else?").replies(p.fact).says("Thanks.")))
	}
	return paths
}

// fullPass returns the least number of chunks in which a query could read every row.
func (u *user) fullPass() int {
	var chars int
	_, err := fmt.Sscan(u.queryIndex("SELECT sum(chars) FROM rows")[0], &chars)
	require.NoError(u.t, err)
	return chars / levels.DefaultChunkChars
}

func TestAskReadsTwentyTimesFewerChunksThanAFullPass(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	paths := u.plant()
	u.ok(append([]string{"ingest", u.save(smallTalk("long", 500))}, paths...)...)

	for i, p := range planted {
		answer := decoded[levels.Answer](u, "ask", p.question)
		require.NotEmpty(t, answer.Entries, p.question)
		assert.Equal(t, p.fact, answer.Entries[0].Text)
		assert.Equal(t, paths[i], answer.Entries[0].Evidence[0].Source)
		assert.Equal(t, 6, answer.Entries[0].Evidence[0].Line)
		assert.LessOrEqual(t, 20*answer.Turns, u.fullPass())
		assert.Equal(t, &answer.Turns, answer.ExitGateTurn)
		assert.Equal(t, levels.IsAnswer, decoded[levels.Explanation](u, "why", answer.Entries[0].ID).Standing)
	}
	u.ok("verify")
}

func TestAskSaysWhenThereIsNoEvidence(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(append([]string{"ingest"}, u.plant()...)...)
	for _, question := range []string{"Who painted the lighthouse?", "Which cluster hosts the payroll database?"} {
		assert.Contains(t, u.ok("ask", question), "No evidence", question)
		assert.Contains(t, u.ok("ask", "--json", question), `"entries": []`)
	}
	assert.Contains(t, u.ok("ask", "--role", "user", planted[1].question), "No evidence")
	assert.Contains(t, u.fails(2, "ask", " "), "empty")
	u.ok("verify")
}

func TestAskGivesTheReplyToAnEarlierQuestion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("ingest", u.save(newSession("one", "2026-03-02").
		says("Which queue does billing use?").runs("cat config", "…").replies("RabbitMQ, since May.").says("Thanks.")))
	assert.Contains(t, u.ok("ask", "what queue is billing on"), "Which queue does billing use? → RabbitMQ, since May.")
}

func TestAskWithAModel(t *testing.T) {
	t.Parallel()
	server := newModelServer(t, func(r chatRequest) string {
		if item := r.citing("Gdansk"); item != "" {
			return gated("add "+item+": It runs on the Gdansk cluster.", "end")
		}
		return gated("", "continue")
	})
	u := newUser(t)
	u.configure("[model]\nbase_url = %q\nname = \"scripted\"\n", server.url)
	u.ok(append([]string{"ingest", u.save(smallTalk("long", 100))}, u.plant()...)...)

	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	for range 2 {
		answer := decoded[levels.Answer](u, "ask", planted[0].question+" "+secret)
		assert.Equal(t, "It runs on the Gdansk cluster.", answer.Entries[0].Text)
		require.Len(t, server.seen(), 1, "the gate ends the run, and a question is paid for once")
	}
	assert.NotContains(t, server.seen()[0].raw, secret)

	server.script(changesNothing)
	assert.Contains(t, u.ok("ask", "--turns", "3", "what about the cache?"), "No evidence")
	assert.Len(t, server.seen(), 3)
	assert.Contains(t, u.ok("ask", "zeppelin"), "No evidence")
	assert.Len(t, server.seen(), 3, "with no match there is nothing to send")

	server.script(func(chatRequest) string { return "Sorry." })
	assert.Contains(t, u.fails(1, "ask", "what about the queue?"), "no usable reply")
	runs, err := os.ReadDir(filepath.Join(u.store, "log", "app", "_ask"))
	require.NoError(t, err)
	assert.Len(t, runs, 4, "the failed run is logged too")
	u.ok("verify")
}

// BenchmarkAskPlanted plants facts among real sessions, and reports the most
// chunks that an answer read beside the chunks of a full pass.
//
//	go test ./tests -run '^$' -bench AskPlanted -benchtime 1x
func BenchmarkAskPlanted(b *testing.B) {
	u := newUser(b)
	u.ok(append([]string{"ingest", testenv.Corpus(b, "entire-cli")}, u.plant()...)...)
	most := 0
	for b.Loop() {
		for _, p := range planted {
			answer := decoded[levels.Answer](u, "ask", p.question)
			require.NotEmpty(b, answer.Entries, p.question)
			require.Contains(b, answer.Entries[0].Text, p.answer)
			most = max(most, answer.Turns)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(most), "chunks")
	b.ReportMetric(float64(u.fullPass()), "full-pass-chunks")
}
