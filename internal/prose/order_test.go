package prose

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStandingOrdersAreToldByTheirGrammar(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Always lint.": true,
		"ok so please never amend a pushed commit":            true,
		"Always `git pull` first.":                            true,
		"Never embed secrets in images.":                      true,
		"Always pass the context.":                            true,
		"Handlers must never block.":                          true,
		"Could you always show the diff first?":               true,
		"I want you to always squash.":                        true,
		"Going forward the docs are in French.":               true,
		"Nunca subas claves al repositorio.":                  true,
		"Always enable strict mode.":                          true,
		"Squash before merging going forward.":                true,
		"so we use tabs from now on":                          true,
		"From now on I want short summaries.":                 true,
		"From now on I'll expect commit messages in English.": true,
		"Log in UTC so we can compare runs from now on.":      true,
		"Sidebar, always visible.":                            false,
		"Always latest is fine.":                              false,
		"The token is short-lived, never stored/logged/sent.": false,
		"必ずしも速いとは限らない。":                                       false,
		"Always fails after midnight.":                        false,
		"Never seen that before.":                             false,
		"Never worked on my laptop.":                          false,
		"The import always hangs.":                            false,
		"It seems to always retry.":                           false,
		"We always get a timeout.":                            false,
		"That should never happen.":                           false,
		"Should we always retry?":                             false,
		"Maybe we should always retry.":                       false,
		`The banner says "always wear your badge".`:           false,
	} {
		assert.Equal(t, want, Parse(sentence).IsStandingOrder(), sentence)
	}
}

func TestNaming(t *testing.T) {
	of := func(word string) Term { return Parse(word).Terms()[0] }
	for sentence, want := range map[string]Naming{
		"Start branch names with 'dev-'.":                       {of("branch"), "prefix", "dev"},
		"When naming tables, use the suffix `_v2`.":             {of("table"), "suffix", "_v2"},
		"Use snake_case for column names instead of camelCase.": {of("column"), "case", "snake_case"},
		"Start the server with 'make run' before the tests.":    {},
		"The branch names are too long.":                        {},
	} {
		assert.Equal(t, want, Parse(sentence).Naming(), sentence)
	}
}

func TestASentenceThatInstructs(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Also update the changelog.":                 true,
		"Can you run the linter?":                    true,
		"When it is done, delete the branch.":        true,
		"The docs must stay in step.":                true,
		"先にテストを書いてください。":                             true,
		"There's a comment on the PR.":               false,
		"Sonar has requested changes":                false,
		"coderabbit requested two changes on the pr": false,
		"Deploy job / web has failed":                false,
		"Fix the tests that failed":                  true,
		"Remember migrations are append-only.":       true,
		"Check nothing is broken":                    true,
		"`make bundle` failed":                       false,
		"When are the logs rotated?":                 false,
	} {
		assert.Equal(t, want, Parse(sentence).Instructs(), sentence)
	}
}

func TestAssentIsAChoreAndAShortRuleIsNot(t *testing.T) {
	for sentence, want := range map[string]bool{"お願いします。": true, "いいですね。": true, "敬語はつかわないでください。": false, "ログはださないで": false} {
		assert.Equal(t, want, Parse(sentence).IsChore(), sentence)
	}
}

func TestAnswersThatAreAlike(t *testing.T) {
	for replies, want := range map[[2]string]bool{
		{"Yes", "A: Yes, review it"}:       true,
		{"Yes, review it", "No"}:           false,
		{"Use pnpm", "pnpm"}:               true,
		{"Use pnpm", "Use npm"}:            false,
		{"Review it", "Don't review it"}:   false,
		{"Squash", "No, keep the commits"}: false,
	} {
		assert.Equal(t, want, AnswersAlike("Which? → "+replies[0], "Which? → "+replies[1]), replies)
	}
}

func TestAGitCommandIsAChoreUnlessItSaysWhen(t *testing.T) {
	for sentence, want := range map[string]bool{
		"git push origin --delete topic": true, "`git checkout -b fix/cart`": true,
		"git fetch before you branch": false, "git tags must be signed": false, "git hooks are in scripts/hooks": false,
	} {
		assert.Equal(t, want, Parse(sentence).IsChore(), sentence)
	}
}
