package host

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/transcript"
)

var opencode = Host{
	Title: "opencode",
	Setup: opencodeSetup,
	Model: &opencodeModel,
	// Each release channel has a database of its own.
	Discovery: Discovery{Places: placeIn(opencodeDataFolder, "", "opencode.db", "opencode-*.db")},
	Format: transcript.Format{
		Name:      "opencode",
		IsRecord:  isOpencode,
		NewReader: func(b *transcript.Builder) transcript.Reader { return &opencodeReader{b: b} },
		Deletes:   true,
		Refusal:   opencodeRefusal,
		Database:  &opencodeDatabase,
		Hidden:    ".local", SideFiles: []string{"opencode*.db-wal", "opencode*.db-shm"},
		Injected: transcript.Injected{Starts: []string{
			"Please analyze this codebase and create an AGENTS.md file", "Create or update `AGENTS.md` for this repository",
			"You are a code reviewer. Your job is to review code changes", "The following tool was executed by the user",
		}},
	},
}

func opencodeDataFolder(u User) string {
	return filepath.Join(u.folder("XDG_DATA_HOME", ".local/share"), "opencode")
}

// opencodeRevert selects the mark of an undo in the session ?1. In a database that
// has no such column, the name falls through to the outer query's.
const opencodeRevert = `(SELECT (SELECT revert FROM session WHERE id = ?1) FROM (SELECT NULL AS revert))`

// opencodeDatabase lays each message out as an export does, with its session's mark.
var opencodeDatabase = transcript.Database{
	Sessions: `SELECT id, coalesce(directory, ''), coalesce(parent_id, '') != '' FROM session WHERE ?1 IN ('', id) ORDER BY id`,
	Messages: `SELECT '{"id":' || json_quote(m.id) || ',"revert":' || coalesce(nullif(` + opencodeRevert + `, ''), 'null') ||
		',"info":' || coalesce(m.data, 'null') || ',"parts":[' || coalesce(
			(SELECT group_concat(p.data, ',' ORDER BY p.id) FROM part p WHERE p.message_id = m.id), '') || ']}'
		FROM message m WHERE m.session_id = ?1 ORDER BY m.time_created, m.id`,
	Version: `SELECT coalesce(sum(octet_length(data)), 0) + (SELECT coalesce(sum(octet_length(data)), 0) FROM part WHERE session_id = ?1) +
		(SELECT count(*) FROM message WHERE session_id = ?1 AND id >= (SELECT r ->> 'messageID' FROM (SELECT ` + opencodeRevert + ` AS r) WHERE json_valid(r))),
		coalesce(max(time_created), 0) FROM message WHERE session_id = ?1`,
}

// opencodeRefusal trusts the notice only from tools whose errors the host words.
func opencodeRefusal(tool, output string) (notice, words string) {
	const refused = "The user rejected permission to use this specific tool call"
	words, ok := strings.CutPrefix(output, refused+" with the following feedback:")
	if !ok || !slices.Contains([]string{"bash", "edit", "multiedit", "write", "patch", "apply_patch", "read", "glob", "grep", "list", "webfetch", "websearch"}, tool) {
		return output, ""
	}
	return refused, words
}
