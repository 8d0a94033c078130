package host

import (
	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

var opencode = Host{
	Title: "opencode",
	Setup: opencodeSetup,
	Discovery: Discovery{
		Places: func(u User) []Place {
			return []Place{place(u.folder("XDG_DATA_HOME", ".local/share"), "opencode", "opencode.db")}
		},
	},
	Format: transcript.Format{
		Name:      "opencode",
		IsRecord:  isOpencode,
		NewReader: func(b *transcript.Builder) transcript.Reader { return &opencodeReader{b: b} },
		Database:  &opencodeDatabase,
		Hidden:    ".local", SideFiles: []string{"opencode.db-wal", "opencode.db-shm"},
		Injected: transcript.Injected{Starts: []string{"Please analyze this codebase and create an AGENTS.md file"}},
	},
}

// opencodeDatabase lays each message out as an export does.
var opencodeDatabase = transcript.Database{
	Sessions: `SELECT id, coalesce(directory, ''), coalesce(parent_id, '') != '' FROM session WHERE ?1 IN ('', id) ORDER BY id`,
	Messages: `SELECT '{"info":' || coalesce(m.data, 'null') || ',"parts":[' || coalesce(
			(SELECT group_concat(p.data, ',' ORDER BY p.id) FROM part p WHERE p.message_id = m.id), '') || ']}', m.id
		FROM message m WHERE m.session_id = ?1 ORDER BY m.time_created, m.id`,
	Version: `SELECT coalesce(sum(octet_length(data)), 0) + (SELECT coalesce(sum(octet_length(data)), 0) FROM part WHERE session_id = ?1),
		coalesce(max(time_created), 0) FROM message WHERE session_id = ?1`,
	Read: func(b *transcript.Builder, message jsonscan.Value, id string, number int) {
		(&opencodeReader{b: b}).message(message, id, func(jsonscan.Value) int { return number })
	},
}
