package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/testenv"
)

const remedy = "how a row is read or scored has changed: train again, and raise extractive.Version"

func labelledProjects(t *testing.T) []*project {
	t.Helper()
	testenv.SkipUnlessLong(t)
	projects, err := loadProjects(t.Context(), filepath.Dir(testenv.Corpus(t, "..", "projects")))
	require.NoError(t, err)
	return projects
}

func TestRowsAreWeighedAsInTraining(t *testing.T) {
	want, err := os.ReadFile(filepath.Join(testenv.Root(), sumFile))
	require.NoError(t, err)
	assert.Equal(t, string(want), signsSum(labelledProjects(t), prose.Trained()), remedy)
}

func TestTheBuiltInWeightsAreWhatTrainingGives(t *testing.T) {
	folder := os.Getenv("MEM_TEST_PUBLIC")
	if folder == "" {
		t.Skip("skipping: MEM_TEST_PUBLIC does not name the folder that scripts/training-data.sh filled")
	}
	projects := labelledProjects(t)
	public, err := loadPublic(t.Context(), folder)
	require.NoError(t, err)
	examples, err := loadExamples()
	require.NoError(t, err)

	scorer, judges := fit(append(projects, public...), examples)
	assert.True(t, scorer == prose.Trained(), remedy)
	assert.True(t, *judges == *ledger.Trained(), remedy)
}

func TestFactsAreReadByHash(t *testing.T) {
	cited, err := parseFacts("repository o/n c0ffee MIT\nsession 00/ab/0\nhabit 2 aaaa* bbbb\nstale 1 bbbb cccc\n")
	require.NoError(t, err)
	habit := &fact{Kind: "habit", Grade: 2}
	assert.Equal(t, map[string]citation{"aaaa": {habit, true}, "bbbb": {habit, false}, "cccc": {&fact{Kind: "stale", Grade: 1}, false}}, cited)

	_, err = parseFacts("rumour 2 aaaa\n")
	assert.ErrorContains(t, err, "rumour")
}

func TestTheWeightsAreSmall(t *testing.T) {
	assert.Less(t, len(prose.Trained()), 2_900_000)
}

func TestOneAuthorsProjectsShareAFold(t *testing.T) {
	var projects []*project
	for _, author := range []string{"a", "b", "c", "d", "e", "b"} {
		projects = append(projects, &project{author: author})
	}
	groups := folds(projects)
	assert.Equal(t, []*project{projects[0], projects[4]}, groups[0])
	assert.Equal(t, []*project{projects[1], projects[5]}, groups[1])
}

func TestBoostingLearnsWhatNoOneSignTells(t *testing.T) {
	var samples []sample
	for i := range 8000 {
		s := sample{signs: ledger.Signs{uint8(i % 200), uint8(i / 40)}}
		s.target = is(s.signs[0] > 100 && s.signs[1] < 50)
		samples = append(samples, s)
	}
	forest := boost(samples)
	assert.Greater(t, forest.Chance(&ledger.Signs{150, 20}), float32(0.8))
	assert.Less(t, forest.Chance(&ledger.Signs{150, 120}), float32(0.2))
	assert.Less(t, forest.Chance(&ledger.Signs{50, 20}), float32(0.2))
}
