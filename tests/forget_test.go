package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/levels"
)

// busyProject has the code name in every kind of record that there is.
func busyProject(t *testing.T) *ordeal {
	o := newOrdeal(t, 1)
	o.update(o.user)
	o.ok("pin", o.entryWith("1-rules", codeName).ID)
	o.ok("pin", "--global", o.entryWith("1-rules", codeName).ID)
	o.ok("ask", "what must commit messages never mention?")
	o.ok("compact", "--keep-first", "0", "--keep-recent", "2", o.long)
	require.Contains(t, o.ok("show"), codeName)
	return o
}

func TestForgetLeavesNoTraceAndNothingBringsItBack(t *testing.T) {
	t.Parallel()
	o := busyProject(t)
	for name, args := range map[string][]string{
		"text":    {"--text", "-"},
		"session": {"--session", "day2"},
		"source":  {"--source", "../transcripts/day2.jsonl"},
	} {
		t.Run(name, func(t *testing.T) {
			u := o.copyOf(t, o.store)
			out := u.feed(strings.ToUpper(codeName)+"\n", append([]string{"forget", "--yes"}, args...)...)
			require.Zero(t, out.code, out.stderr)

			requireGone := func() {
				t.Helper()
				u.requireNowhere(codeName)
				u.ok("verify")
				for _, args := range [][]string{{"show"}, {"show", "1-rules"}, {"context"}} {
					shown := u.ok(args...)
					assert.NotContains(t, shown, codeName)
					assert.Contains(t, shown, "migration check", "the memory is made again")
				}
				assert.Empty(t, u.found(codeName))
				assert.NotContains(t, u.ok("history"), codeName)
			}
			requireGone()

			grown := workday(2, 1).says("Always squash the fixups.")
			for _, path := range []string{o.transcripts, u.write(name+"/copy.jsonl", workday(2, 1).String()), u.write(name+"/grown.jsonl", grown.String())} {
				u.ok("update", path)
			}
			u.ok("compact", "--keep-first", "0", "--keep-recent", "2", o.long)
			u.ok("rebuild")
			requireGone()
			assert.NotEmpty(t, u.found("fixups"))
			handover := u.ok("handover", "dump", "--json", filepath.Join(u.home, name, "grown.jsonl"))
			assert.Contains(t, handover, "fixups")
			assert.NotContains(t, handover, codeName, "the next brief would have it")
			require.Zero(t, u.feed(codeName, append([]string{"forget", "--yes"}, args...)...).code, "it can be given again")
		})
	}
}

func TestForgetAsksFirst(t *testing.T) {
	t.Parallel()
	o := busyProject(t)
	before := snapshot(t, filepath.Join(o.store, "log"))
	for _, answer := range []string{"", "\n", "n\n", "yesterday\n"} {
		out := o.feed(answer, "forget", "--text", codeName)
		assert.Equal(t, 1, out.code)
		assert.Contains(t, out.stderr, "1 row from 1 source")
		assert.Contains(t, out.stderr, "day2.jsonl:3 user: Never mention [forgotten] in")
		assert.Contains(t, out.stderr, "nothing was erased")
		assert.NotContains(t, out.stderr, codeName)
	}
	assert.NotContains(t, o.fails(1, "forget", "--text", "day2.jsonl"), "day2.jsonl", "nor is a path shown that holds the text")
	assert.Equal(t, 1, o.feed(codeName+"\ny\n", "forget", "--text", "-").code, "the text is no answer")
	assert.Equal(t, before, snapshot(t, filepath.Join(o.store, "log")))

	assert.Zero(t, o.feed("y\n", "forget", "--text", codeName).code)
	o.requireNowhere(codeName)
}

func TestForgetRefusesWhatItCannotName(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	o.update(o.user)
	for _, args := range [][]string{{}, {"--text", "a"}, {"--text", "-"}, {"--text", "--yes"}, {"--session", ""}, {"--text", "abc", "--session", "day1"}} {
		o.fails(2, append([]string{"forget", "--yes"}, args...)...)
	}
	assert.Contains(t, o.fails(1, "forget", "--yes", "--session", "day"), "give more of its id")
	assert.Contains(t, o.fails(1, "forget", "--yes", "--session", "night"), "mem sessions")
	assert.Contains(t, o.fails(1, "forget", "--yes", "--source", o.transcripts+"/day"), "not in the store")
}

func TestAForgottenTextIsScrubbedFromAllThatComesLater(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	o.update(o.user)
	o.ok("pin", "--global", "The client is "+codeName+".")
	o.ok("pin", "--global", "Be brief.")
	otherPage := o.write("store/cache/other/view.html", codeName)
	o.ok("retract", o.entryWith("1-rules", codeName).ID)
	o.ok("forget", "--yes", "--text", codeName)

	assert.NoFileExists(t, otherPage)

	later := newSession("later", "2026-04-01").says("Always ask "+strings.ToLower(codeName)+" before a release.").
		calls("Edit", object{"file_path": "/src/app/" + codeName + ".go"}, "done", false)
	later.branch = codeName
	o.ok("update", o.write("later/"+codeName+".jsonl", later.replies("Done.").String()))
	o.ok("pin", "Do not name "+codeName+".")
	o.ok("ask", "who is "+codeName+"?")
	o.ok("compact", "--keep-recent", "2", "--keep", "It is for "+codeName+".", o.long)

	o.requireNowhere(codeName)
	o.ok("verify")
	shown := o.ok("show")
	assert.Contains(t, shown, "Always ask [forgotten] before a release.")
	assert.Contains(t, shown, "Be brief.")
}

func TestARowThatWasScrubbedAndThenErasedStaysOut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(workday(1, 1)))
	u.ok("forget", "--yes", "--text", codeName)
	later := u.save(newSession("later", "2026-04-01").says("Never tell " + codeName + " that Quince earns ninety thousand."))
	u.ok("update", later)
	require.NotEmpty(t, u.holders("ninety"))

	u.ok("forget", "--yes", "--text", "Quince")
	u.ok("update", later)
	u.requireNowhere("ninety")
}

func TestAForgottenBranchIsNotCachedWhenItsTranscriptIsFoundAgain(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	s := u.sessionHere("one", 1)
	s.branch = "feature/" + codeName
	u.keep(s.says("Always squash the fixups."))
	u.ok("update")
	u.ok("forget", "--yes", "--text", codeName)

	u.keep(s.replies("Noted.").says("Always sign the tags."))
	assert.Contains(t, u.ok("update"), "sign the tags")
	u.requireNowhere(codeName)
}

func TestForgetASourceByItsCopyOrAfterItIsGone(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	notes := o.write("notes/client.md", "# Client\n\nThe client is Quincewharf.\n")
	o.ok("update", o.transcripts, notes)

	o.ok("forget", "--yes", "--source", o.write("elsewhere/copy.jsonl", workday(2, 1).String()))
	o.requireNowhere(codeName)

	require.NoError(t, os.Remove(notes))
	o.ok("forget", "--yes", "--source", filepath.Dir(notes))
	o.requireNowhere("Quincewharf")
	assert.Contains(t, o.ok("show", "1-rules"), "migration check")
}

func TestForgetARepositoryTakesItsCommitMessages(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	gittest.Commit(t, u.dir, "Bill Quincewharf by the month")
	u.ok("update", "--git", u.write("app#2.md", "# Client\n\nThe client is Tidewater.\n"))
	require.NotEmpty(t, u.holders("Quincewharf"))

	u.ok("forget", "--yes", "--source", ".")
	u.ok("update", "--git")
	u.requireNowhere("Quincewharf")
	assert.NotEmpty(t, u.found("Tidewater"), "a file is not a part of the folder that its name starts with")
}

// The model words the rule its own way and cites another row, so neither the
// text nor the evidence leads from the erased row to the entry.
func TestForgetReachesWhatAModelRestated(t *testing.T) {
	t.Parallel()
	const restated = "Always run the migration check, and keep the almond bird out of a commit."
	server := newModelServer(t, func(r chatRequest) string {
		switch input := r.input(); {
		case strings.Contains(input, codeName):
			return gated("add [1]: "+restated, "continue")
		case strings.Contains(input, "handler"):
			return gated("add [1]: Always run the migration check before you commit, at quince wharf.\nadd [2]: Now look at handler 0 of day 2.", "continue")
		}
		return gated("add [1]", "continue")
	})
	u := newUser(t)
	u.configure("[model]\nbase_url = %q\nname = \"scripted\"\n[[query]]\nid = \"rules\"\nquestion = \"Which rules?\"\nreads = [\"user\"]\n", server.url)
	u.ok("update", u.save(workday(2, 1)))
	require.NotEmpty(t, u.holders(restated))

	u.ok("forget", "--yes", "--text", "Never mention "+codeName)
	u.requireNowhere(restated)
	require.NotEmpty(t, u.holders("quince wharf"))

	// No row has these words, so the model says them again, and is not heard.
	u.ok("forget", "--yes", "--text", "quince wharf")
	u.requireNowhere("quince wharf")
	assert.NotEmpty(t, decoded[levels.View](u, "show", "rules").Entries)

	// The query was never sent a tool's output, so it need not read again.
	server.script(func(chatRequest) string { return gated("", "end") })
	u.ok("forget", "--yes", "--text", "app/pkg2")
	assert.Empty(t, server.seen())
	u.ok("verify")
}

func TestSecretsReachNeitherTheStoreNorAModel(t *testing.T) {
	t.Parallel()
	body := func(seed string) string { return strings.Repeat(seed, 6) }
	inPrompt, inOutput, atTheCut := "ghp_"+body("aB3dE9"), "sk-ant-api03-"+body("Zq7Lm2Xw"), "sk_live_"+body("Yt5Rp1")
	s := newSession("one", "2026-03-02").says("Never log the password. Deploy with "+inPrompt+" for now.").
		runs("env", "KEY="+inOutput+"\nDATABASE_URL=postgres://app:"+body("Wx4")+"@db/app")
	for offset := range 12 {
		s.says(strings.Repeat("filler ", 8+offset)+atTheCut).runs("cat big", strings.Repeat(strings.Repeat("-", offset)+" "+atTheCut+"\n", 400))
	}
	server := newModelServer(t, func(chatRequest) string { return gated("add [1]", "continue") })
	u := newUser(t)
	u.configure("chunk_chars = 2000\n[model]\nbase_url = %q\nname = \"scripted\"\n[[query]]\nid = \"all\"\nquestion = \"What happened?\"\n", server.url)
	path := u.save(s)

	u.ok("update", path)
	u.ok("compact", "--keep-first", "0", "--keep-recent", "1", "--keep", "Use "+inPrompt, path)
	u.ok("pin", "The token is "+inPrompt)
	u.ok("ask", "is "+inOutput+" the password?")

	var sent strings.Builder
	for _, request := range server.seen() {
		sent.WriteString(request.raw)
	}
	for _, part := range []string{"aB3dE9aB", "Zq7Lm2Xw", "Yt5Rp1Yt", "Wx4Wx4Wx"} {
		assert.False(t, strings.Contains(sent.String(), part), "%s was sent", part)
		u.requireNowhere(part)
	}
	assert.Contains(t, sent.String(), "Never log the password.")
}
