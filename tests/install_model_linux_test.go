package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestInstallAsksAboutTheModel(t *testing.T) {
	t.Parallel()
	u := newClaudeUser(t)
	s := startOnScreen(t, u.command("install", "claude"))
	assert.Regexp(t, `Estimate for project \S+: about \d+ calls`, s.until("write the memory? [y/N]"))
	s.typeKeys("\n")
	s.until("Download it")
	s.typeKeys("\n")
	s.until("with no model? [Y/n]")
	s.typeKeys("\n")
	assert.Contains(t, s.finish(), "Always sign the release tags.")
	assert.Empty(t, snapshot(t, u.home)["calls"])

	s = startOnScreen(t, u.command("install", "claude"))
	s.until("write the memory? [y/N]")
	s.typeKeys("y\n")
	s.until("Download it")
	s.typeKeys("\n")
	assert.Contains(t, s.finish(), "Sign each release tag.")
}
