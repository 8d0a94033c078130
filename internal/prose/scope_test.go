package prose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/internal/prose"
)

func TestARuleForAllProjects(t *testing.T) {
	const rule = "Never add a co-author line to commits."
	for message, want := range map[string]bool{
		"In all my projects, never add a co-author line to commits.":       true,
		"Never add a co-author line to commits, in any repo.":              true,
		"Never add a co-author line to commits, not just in this project.": true,
		rule + " That goes for every project I work on.":                   true,
		"Rules for all of my repositories:\n\n- Use tabs.\n- " + rule:      true,
		rule: false,
		rule + " Also, use tabs in every project.":                                false,
		"Never add a co-author line to commits in all projects of this solution.": false,
		"Never add a co-author line to commits or to any project file.":           false,
	} {
		assert.Equal(t, want, prose.ForAllProjects(rule, message), message)
	}
}

func TestTheSameRule(t *testing.T) {
	same := prose.SameRule("Always run the linter before you commit.")
	for other, want := range map[string]bool{
		"Run the linter before committing.":                       true,
		"Never run the linter before you commit.":                 false,
		"Always run the tests before you commit.":                 false,
		"Run the linter on the Go files before you commit a fix.": false,
	} {
		assert.Equal(t, want, same(other), other)
	}
}
