package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// The first release did not know that this is a secret.
const missedSecret, itsMarker = "h4Tq8Wn2Zc6Vb0Lx5Rk9Pd3Mf7Gj1Sy", "[redacted:password]"

// withPassword returns a rule with a password in place of its %s.
func withPassword(rule, password string) string { return fmt.Sprintf(rule, "redis-cli -a "+password) }

const (
	retractedRule = "Always log in with `%s` before a deploy."
	pinnedRule    = "Always run `%s flushall` before the tests."
	orphanedRule  = "Always warm the cache with `%s ping` first."
)

// storeUnredacted stores the rows of files as a release did that missed the secret, and updates the memory.
func (u *user) storeUnredacted(paths ...string) {
	var rows []memory.Row
	scratch := newUser(u.t)
	scratch.ok(append([]string{"ingest"}, paths...)...)
	require.NoError(u.t, scratch.withLevels(func(p *levels.Project) error {
		infos, err := p.Store.RowsBetween(0, 100)
		require.NoError(u.t, err)
		rows, err = p.Store.ReadRows(infos)
		return err
	}))
	for i := range rows {
		rows[i].Text = strings.ReplaceAll(rows[i].Text, itsMarker, missedSecret)
		rows[i].SHA = rows[i].Sum()
	}
	require.NoError(u.t, u.withLevels(func(p *levels.Project) error { return second(p.AddRows(u.t.Context(), rows)) }))
	u.ok("extract")
	u.ok("synthesize")
}

// logPin logs a pin as it is given.
func (u *user) logPin(text string, at time.Time) {
	entry := memory.Entry{Text: text}
	require.NoError(u.t, u.withLevels(func(p *levels.Project) error {
		return p.Store.WriteRun(u.t.Context(), log.Corrections, log.Record{Run: &log.Run{Key: memory.Digest("mem/correction/1", "pin")}},
			log.Record{Correction: &log.Correction{Kind: log.Pin, Target: entry.ID(), Entry: entry, Time: at}},
			log.Record{End: &log.End{Reason: log.Completed}})
	}))
}

func TestCorrectionsOutlastBetterRedactionAndItsSecretsDoNotTravel(t *testing.T) {
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	kept := a.save(newSession("kept", "2026-03-02").says(withPassword(retractedRule, missedSecret)).replies("Ok.").says(withPassword(pinnedRule, missedSecret)))
	gone := a.save(newSession("gone", "2026-03-03").says(withPassword(orphanedRule, missedSecret)))
	notes := a.write("notes/ops.md", "# Rules\n\n"+withPassword("Never restart "+codeName+" by `%s shutdown`.", missedSecret)+"\n")
	a.storeUnredacted(kept, gone, notes)
	require.NoError(t, os.Remove(gone))
	a.ok("forget", "--yes", "--source", a.home+"/notes")
	a.ok("retract", memory.Entry{Text: withPassword(retractedRule, missedSecret)}.ID())
	a.logPin(withPassword(pinnedRule, missedSecret), time.Now())

	a.ok("update", kept, notes)
	assert.ElementsMatch(t, []string{withPassword(pinnedRule, itsMarker), withPassword(orphanedRule, missedSecret)}, a.entryTexts("1-rules"))
	assert.Equal(t, 1, strings.Count(a.ok("show"), "flushall"), "the pin is still that entry's")
	assert.Contains(t, a.ok("export"), withPassword(orphanedRule, itsMarker))
	assert.NotContains(t, a.ok("export"), missedSecret)
	assert.Contains(t, a.ok("context"), withPassword(orphanedRule, itsMarker))
	assert.NotContains(t, a.ok("context", "--json"), missedSecret)

	for _, u := range []*user{a, b, a} {
		u.ok("sync", folder)
		assert.ElementsMatch(t, []string{withPassword(pinnedRule, itsMarker), withPassword(orphanedRule, itsMarker)}, u.entryTexts("1-rules"))
		assert.Equal(t, []string{withPassword(pinnedRule, itsMarker)}, u.pinTexts())
		u.requireNowhere(codeName)
		u.requireSound("")
	}
	assert.Empty(t, filesWith(t, folder, missedSecret))
	assert.Equal(t, "app: up to date.\n", a.ok("sync", folder))

	b.ok("unpin", withPassword(pinnedRule, itsMarker))
	b.ok("sync", folder)
	a.ok("sync", folder)
	assert.Empty(t, a.pinTexts())

	a.ok("forget", "--yes", "--text", missedSecret)
	a.requireNowhere(missedSecret)
	assert.Subset(t, a.entryTexts("1-rules"), []string{withPassword(pinnedRule, itsMarker), withPassword(orphanedRule, itsMarker)})
}

func TestAModelDoesNotRewordARetractedEntryFromARowThatWasRedactedAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.save(newSession("kept", "2026-03-02").says(withPassword(retractedRule, missedSecret)))
	u.storeUnredacted(path)
	u.ok("retract", memory.Entry{Text: withPassword(retractedRule, missedSecret)}.ID())
	u.ok("ingest", path)
	server := newModelServer(t, func(chatRequest) string { return replyUpdate("add [1]: A deploy needs a log in with redis-cli") })
	u.withServer(server.url)
	u.ok("extract")
	require.Len(t, server.seen(), 1)
	assert.Empty(t, u.entryTexts("facts"))
}
