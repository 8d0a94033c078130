package tests

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/scripted"
	"github.com/mem-engine/mem/memory"
)

// tenYearsAhead is the age in days of a session that was held under a wrong clock.
const tenYearsAhead = -3650

func TestASessionDatedInTheFutureIsNotTheLatest(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	jumped := u.sessionHere("jumped", 3).says("Rename the billing tables.")
	jumped.clock = time.Now().AddDate(10, 0, 0)
	u.ok("ingest", u.save(u.sessionHere("future", tenYearsAhead).says("Say hello.").replies("Hello.")), u.save(jumped.replies("Done.")),
		u.save(u.sessionHere("old", 5).says("Write the schema.").replies("Done.")),
		u.save(u.sessionHere("latest", 1).says("Add retries to the uploader.").replies("Done.")))

	assert.Contains(t, u.ok("resume"), "uploader")
	assertInOrder(t, u.ok("sessions"), "latest", "jumped", "old", "future")
}

func TestARowDatedInTheFutureHasNoLastWord(t *testing.T) {
	t.Parallel()
	for name, read := range map[string]func(u *user, future, today string){
		"together": func(u *user, future, today string) { u.ok("update", future, today) },
		"last":     func(u *user, future, today string) { u.ok("update", today); u.ok("update", future) },
		"while the clock was wrong": func(u *user, future, today string) {
			then := time.Now().AddDate(0, 0, 1-tenYearsAhead)
			synctest.Test(u.t.(*testing.T), func(t *testing.T) {
				time.Sleep(time.Until(then))
				ahead := *u
				ahead.t = t
				require.NoError(t, ahead.withLevels(func(p *levels.Project) error {
					return second(p.Update(t.Context(), levels.UpdateOptions{Paths: []string{future, today}}))
				}))
			})
			require.Contains(u.t, u.entryTexts("1-rules"), undoneRule)
			u.ok("update", today)
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			today := u.sessionHere("today", 1).says(keptRule)
			read(u, u.save(u.sessionHere("future", tenYearsAhead).says(undoneRule).says(clientRule)), u.save(today))
			dates := map[string]time.Time{}
			for _, entry := range decoded[levels.View](u, "show", "1-rules").Entries {
				dates[entry.Text] = entry.Date
			}
			assert.Equal(t, map[string]time.Time{keptRule: today.clock, clientRule: {}}, dates)
			assert.True(t, decoded[levels.Synthesized](u, "update", u.save(today)).Reused)
			u.ok("verify")
		})
	}
}

func TestARowDatedInTheFutureAgesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	edit := func(s *session, file string) *session {
		return s.says("Tidy it.").calls("Edit", object{"file_path": u.dir + "/" + file, "new_string": "x"}, "ok", false)
	}
	u.ok("update", u.save(edit(u.sessionHere("future", tenYearsAhead), "other/ahead.go")), u.save(edit(u.sessionHere("today", 1), "src/today.go")))
	assertInOrder(t, u.ok("show", "6-code-map"), "today.go", "ahead.go")
}

func TestAModelCanReplaceAnEntryDatedInTheFuture(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	future := u.sessionHere("future", tenYearsAhead).says("API on port 3000 please")
	u.ok("ingest", u.save(future))
	require.NoError(t, u.withLevels(func(p *levels.Project) error {
		rows, err := p.Store.RowsOfSession(future.id)
		require.NoError(t, err)
		entry := memory.Entry{Text: "The API is on port 3000", Date: future.clock, Evidence: []memory.SHA{rows[0].SHA}}
		p.Model = &levels.Model{Client: scripted.New(loop.Reply{Update: true, Entries: []memory.Entry{entry}})}
		p.Queries = []levels.Query{{Question: memory.Question{ID: "facts", Text: "What is known?", Reads: []memory.Kind{memory.KindUser}}}}
		return second(p.Extract(t.Context(), levels.ExtractOptions{}))
	}))
	u.withServer(newModelServer(t, func(chatRequest) string { return replyUpdate("replace M1 [1]: The API is on port 4000") }).url)
	u.ok("ingest", u.save(u.sessionHere("today", 1).says("move the API to port 4000")))
	u.ok("extract")
	assert.Equal(t, []string{"The API is on port 4000"}, u.entryTexts("facts"))
}

func TestARowDatedInTheFutureOutlastsNoCorrectionOnAnotherMachine(t *testing.T) {
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	private := b.sessionHere("private", tenYearsAhead).says("Hello.")
	a.ok("update", a.save(private), a.save(firstDay()))
	b.ok("update", b.save(private.says("Never mention "+codeName+".")), b.save(b.sessionHere("future", tenYearsAhead).says(pnpmRule)))
	a.ok("retract", pnpmRule)
	a.ok("forget", "--yes", "--session", private.id)
	for _, u := range []*user{a, b, a} {
		u.ok("sync", folder)
		assert.Empty(t, u.entryTexts("1-rules"))
		u.requireNowhere(codeName)
	}
}
