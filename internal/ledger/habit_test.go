package ledger

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/memory"
)

// askedEvery returns a request that each of several sessions makes, the first standing for the rest.
func askedEvery(start time.Time, apart time.Duration, wordings ...string) (c Chosen) {
	for i, wording := range wordings {
		row := &memory.Row{Role: memory.RoleUser, Session: fmt.Sprint(i), Time: start.Add(time.Duration(i) * apart)}
		c.Repeats = append(c.Repeats, NewStatement(wording, row))
	}
	c.Statement, c.Repeats = c.Repeats[0], c.Repeats[1:]
	return c
}

func TestRepeatsOfOneSitting(t *testing.T) {
	day, asked := time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC), []string{"Add tests", "Add tests", "Add tests"}
	old, young := Ledger{Messages: 1000}, Ledger{Messages: 3}
	assert.Equal(t, 1, old.ProvingSessions(askedEvery(day, time.Hour, asked...)))
	assert.Equal(t, 3, young.ProvingSessions(askedEvery(day, time.Hour, asked...)))
	assert.Equal(t, 3, old.ProvingSessions(askedEvery(day, 10*time.Hour, asked...)))
	assert.Equal(t, 3, old.ProvingSessions(askedEvery(time.Time{}, time.Nanosecond, asked...)), "rows with no times")
}

func TestTheClearestWordingKeepsTheOthersAsEvidence(t *testing.T) {
	asked := []string{"Record a demo video of the coupon form for Friday", "Record a demo video", "Record a demo video of the new cart"}
	c := askedEvery(time.Time{}, 0, asked...).Clearest()
	assert.Equal(t, "Record a demo video", c.Text)
	assert.Equal(t, "Fix the nightly build first", askedEvery(time.Time{}, 0, "Fix the nightly build first", "The nightly build?", "The nightly build is red").Clearest().Text)
	assert.Equal(t, 3, c.Sessions(true))
	assert.Equal(t, asked[0], askedEvery(time.Time{}, 0, asked[:2]...).Clearest().Text, "two wordings say little of what is typical")
}

func TestRepeatsProveOnlyTheWordingThatTheyShare(t *testing.T) {
	old := Ledger{Messages: 1000}
	c := askedEvery(time.Time{}, 0, "Record a demo video of the coupon form for the sales team", "Record a demo video of checkout", "Record a demo video of search")
	assert.Equal(t, 1, c.Asked())
	assert.Equal(t, 1, old.ProvingSessions(c))
	assert.Equal(t, 3, c.Clearest().Asked())
}

func TestANameInCommonIsNotMostOfARequest(t *testing.T) {
	c := askedEvery(time.Time{}, 0, "Benchmark the new load-test-rig", "Move load-test-rig to staging", "Delete the logs of load-test-rig")
	assert.Equal(t, 1, c.Asked())
}

func TestAHabitInAnyWordsNeedsSeveralSittings(t *testing.T) {
	day, asked := time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC), []string{"Record a demo", "Film the new screen", "Attach a video"}
	old := Ledger{Messages: 1000}
	assert.True(t, old.IsAskedInAnyWords(askedEvery(day, 24*time.Hour, asked...)))
	assert.False(t, old.IsAskedInAnyWords(askedEvery(day, time.Hour, asked...)))
	assert.False(t, old.IsAskedInAnyWords(askedEvery(day, 24*time.Hour, asked[:2]...)))
}
