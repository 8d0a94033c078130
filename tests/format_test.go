package tests

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
)

// The store in testdata/format1 was written by the first release, from the
// made-up example. It must never be regenerated: it stands for users' stores.
func TestStoreOfFormat1Opens(t *testing.T) {
	t.Parallel()
	for name, keepIndex := range map[string]bool{"with its index": true, "from the log alone": false} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			require.NoError(t, os.CopyFS(u.store, os.DirFS("testdata/format1")))
			if !keepIndex {
				require.NoError(t, os.RemoveAll(filepath.Join(u.store, "index")))
			}
			logs := snapshot(t, filepath.Join(u.store, "log"))

			shown := decoded[levels.View](u, "show")
			assert.EqualValues(t, "ce4889fd9ae7bea94311f4304c76ee0d36a72bad3390dec273fd2416d5804a7c", shown.SHA)
			u.ok("verify")
			assert.Contains(t, u.ok("search", "pnpm"), "never npm")

			for _, printed := range []string{u.ok("show"), u.ok("update", u.save(secondDay()))} {
				assert.Contains(t, printed, "Always use pnpm")
				assert.Contains(t, printed, "Deploy only on weekdays.", "a pin")
				assert.NotContains(t, printed, "integer cents", "a retraction")
			}
			assert.Contains(t, u.ok("show"), "generated client", "new rows are read")
			u.ok("verify")
			assert.Subset(t, snapshot(t, filepath.Join(u.store, "log")), logs, "old logs are never rewritten")
		})
	}
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	for name, age := range map[string]func(*user){
		"log": func(u *user) {
			u.write("store/log/app/_evidence/29990101T000000.000000Z-0000.jsonl", `{"type":"run","seq":0,"format":2,"sum":"another kind"}`+"\n")
		},
		"index": func(u *user) { u.queryIndex("PRAGMA user_version = 99") },
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.ok("update", u.save(firstDay()))
			age(u)
			contents := func() map[string]string {
				files := snapshot(t, u.store)
				maps.DeleteFunc(files, func(path, _ string) bool { return strings.HasSuffix(path, ".lock") })
				return files
			}
			before := contents()

			for _, args := range [][]string{
				{"update", u.save(secondDay())}, {"show"}, {"pin", "A pin."}, {"verify"}, {"rebuild"}, {"repair"},
				{"forget", "--text", "pnpm", "--yes"},
			} {
				assert.Contains(t, u.fails(1, args...), "newer version of mem", args)
				require.Equal(t, before, contents(), args)
			}
		})
	}
}
