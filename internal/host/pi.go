package host

import (
	"strings"

	"github.com/mem-engine/mem/internal/transcript"
)

var pi = Host{
	Title: "pi",
	Setup: piSetup,
	Discovery: Discovery{
		Places: func(u User) []Place {
			return []Place{place(piFolder(u), "sessions", "*.jsonl", "*/*.jsonl")}
		},
	},
	Format: transcript.Format{
		Name:      "pi",
		IsRecord:  isPi,
		NewReader: func(b *transcript.Builder) transcript.Reader { return &piReader{b: b, stamps: map[string]int{}} },
		Hidden:    ".pi",
		Injected: transcript.Injected{
			Unwrap: func(s string) string {
				if strings.HasPrefix(s, "<skill name=") { // the skill's text comes before the prompt
					_, s, _ = strings.Cut(s, "</skill>")
				}
				return s
			},
		},
	},
}

func piFolder(u User) string { return u.folder("PI_CODING_AGENT_DIR", ".pi/agent") }
