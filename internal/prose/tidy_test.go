package prose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/internal/prose"
)

func TestTidy(t *testing.T) {
	for sentence, want := range map[string]string{
		"Fix: Changed the limit to 2.":                          "Changed the limit to 2.",
		"Root Cause: the proxy drops cookies":                   "The proxy drops cookies",
		"The issue is that npm ignores the flag.":               "npm ignores the flag.",
		"I found the root cause: there is no lock on the file.": "There is no lock on the file.",
		"I’ve successfully added a cache.":                      "Added a cache.",
		"I prefer tabs.":                                        "I prefer tabs.",
		"Fix the login page":                                    "Fix the login page",
		"setTheme returns an error":                             "setTheme returns an error",
		"Fix: ":                                                 "Fix: ",
		"Updated the uploader so it retries large failed chunks three times before giving up": "Updated the uploader so it retries large failed chunks three times before giving up",
		"`save` (line 40) writes twice.": "`save` writes twice.",
	} {
		assert.Equal(t, want, prose.Tidy(sentence))
	}
}

func TestUnasked(t *testing.T) {
	for sentence, want := range map[string]string{
		"Shall I shard the table?":      "Shard the table.",
		"I suggest we shard the table.": "Shard the table.",
		"I'd recommend pnpm over npm.":  "pnpm over npm.",
		"Is the table sharded?":         "Is the table sharded?",
	} {
		assert.Equal(t, want, prose.Unasked(sentence))
	}
}
