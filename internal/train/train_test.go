package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/testenv"
)

func TestTheBuiltInWeightsAreWhatTrainingGives(t *testing.T) {
	testenv.SkipUnlessLong(t)
	projects, err := loadProjects(t.Context(), filepath.Dir(testenv.Corpus(t, "..", "projects")))
	require.NoError(t, err)
	examples, err := loadExamples()
	require.NoError(t, err)

	scorer, judges := fit(projects, examples)
	const remedy = "how a row is read or scored has changed: train again, and raise extractive.Version"
	assert.True(t, scorer == prose.Trained(), remedy)
	assert.True(t, *judges == *ledger.Trained(), remedy)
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
	for i := range 4000 {
		s := sample{signs: ledger.Signs{uint8(i % 200), uint8(i / 20)}}
		s.target = is(s.signs[0] > 100 && s.signs[1] < 50)
		samples = append(samples, s)
	}
	forest := boost(samples)
	assert.Greater(t, forest.Chance(&ledger.Signs{150, 20}), float32(0.8))
	assert.Less(t, forest.Chance(&ledger.Signs{150, 120}), float32(0.2))
	assert.Less(t, forest.Chance(&ledger.Signs{50, 20}), float32(0.2))
}
