package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRepairMendsTwoStoresLogsCopiedIntoOne(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(u, other *user){
		"the same rows": func(u, other *user) {
			other.ok("update", other.save(firstDay()), other.save(secondDay()))
			u.ok("update", u.save(firstDay()))
		},
		"the other's memory is older than its rows": func(u, other *user) {
			u.ok("ingest", u.save(firstDay()))
			other.ok("update", other.save(secondDay()))
		},
		"one has forgotten what the other holds": func(u, other *user) {
			other.ok("update", other.save(secondDay()), other.save(newSession("leak", "2026-03-04").says("Never mention "+codeName+".")))
			other.ok("pin", codeName+" is secret.")
			u.ok("update", u.save(firstDay()))
			u.ok("forget", "--yes", "--text", codeName)
		},
	} {
		u, other := newUser(t), newUser(t)
		prepare(u, other)
		require.NoError(t, os.CopyFS(filepath.Join(u.store, "log"), os.DirFS(filepath.Join(other.store, "log"))))
		u.fails(1, "verify")

		u.ok("repair")
		u.ok("extract")
		assert.Subset(t, u.entryTexts("1-rules"), []string{pnpmRule, "Never edit the generated client by hand."}, name)
		u.ok("verify")
		u.requireNowhere(codeName)
	}
}
