package meaning

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEntryWithTheQuerysWordsBeatsAChattyRowWithThem(t *testing.T) {
	t.Parallel()
	// For "how do I build?", the row is "Build succeeds." and the entry a command that builds.
	row := Signals{Match: Match{Closeness: 0.55, Around: 0.6, Prior: -4, sum: 1}, Words: 1, Rank: 1, Coverage: 1, Overlap: 0.6, Chars: 15}
	entry := Signals{Match: Match{Closeness: 0.4, Around: 0.4, sum: 2}, Words: 1, Rank: 1, Coverage: 1, Overlap: 0.6, Chars: 15}
	assert.Less(t, entry.Score(), row.Score())
	entry.Entry = true
	assert.Greater(t, entry.Score(), row.Score())
}

func TestAParaphraseRaisesARowThatIsCloseAlready(t *testing.T) {
	t.Parallel()
	row := Signals{Match: Match{Closeness: 0.4, Around: 0.4, sum: 1}, Chars: 80}
	reworded := row
	reworded.Paraphrase = 0.8
	assert.Greater(t, reworded.Score(), row.Score())
	reworded.Closeness = related / 2
	assert.Zero(t, reworded.Score())
}

func TestAllSmallTalkIsEquallyUnlikely(t *testing.T) {
	t.Parallel()
	assert.Less(t, Match{Prior: slightPrior}.promise(), Match{Prior: ordinaryPrior}.promise())
	assert.InDelta(t, Match{Prior: slightPrior}.promise(), Match{Prior: 2 * slightPrior}.promise(), 0)
}
