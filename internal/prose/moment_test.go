package prose

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABanThatOnlyLimitsATask(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Don't make any code changes, just explain it.":         true,
		"Do not modify any other file.":                         true,
		"Look into the crash, but change nothing.":              true,
		"Do not tag, push, deploy, announce or merge anything.": true,
		"Don't change any code without a test.":                 false,
		"Do not modify generated files.":                        false,
		"Don't edit `schema.sql`.":                              false,
		"Never change any file outside src.":                    false,
		"Don't use lodash, moment, axios, or jquery.":           false,
		"Change the code.":                                      false,
	} {
		assert.Equal(t, want, Parse(sentence).LimitsTask(), sentence)
	}
}

func TestASentenceAboutOneCase(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Rebuild the index on start to avoid these crashes.":          true,
		"Run the spell checker on this chapter.":                      true,
		"Reply to https://example.com/shop/issues/412 when done.":     true,
		"The worker has already logged the failure (#88).":            true,
		"The notes are in `/home/dev/plans/tax.md`.":                  true,
		"SEC-12: The token is logged.":                                true,
		"Do not tag v2.4.1.":                                          true,
		"Copy the sizes from @web/src/pages/blog/index.tsx":           true,
		"Pin the linter to v2.4.1.":                                   false,
		"Keep @docs/api.md up to date.":                               false,
		"Use tabs in this repo.":                                      false,
		"Pin the base image, since this makes builds repeatable.":     false,
		"Follow the guide at https://example.com/style/v2 for names.": false,
		"Links must be #336699.":                                      false,
	} {
		assert.Equal(t, want, Parse(sentence).NamesOneCase(), sentence)
	}
}
