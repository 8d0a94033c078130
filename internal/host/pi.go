package host

import (
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/transcript"
)

var pi = Host{
	Title:     "pi",
	Setup:     piSetup,
	Model:     &piModel,
	Discovery: Discovery{Places: piPlaces},
	Format: transcript.Format{
		Name:     "pi",
		IsRecord: isPi,
		NewReader: func(b *transcript.Builder) transcript.Reader {
			return &piReader{b: b, stamps: map[string]int{}, byID: map[string]int{}}
		},
		Hidden: ".pi",
		Injected: transcript.Injected{
			// A skill's text, and the files that are named with "@", come before the prompt.
			Starts: []string{"<skill name=", `<file name="/`},
		},
	},
}

func piFolder(u User) string { return u.folder("PI_CODING_AGENT_DIR", ".pi/agent") }

// piPlaces returns pi's usual folder of sessions, and those that a variable, the
// user's settings or a project's name. A relative one is in the working folder.
func piPlaces(u User, projects []string) []Place {
	dirs := []string{filepath.Join(piFolder(u), "sessions")}
	add := func(dir string, bases ...string) {
		if rest, ok := strings.CutPrefix(dir+"/", "~/"); ok {
			dir = filepath.Join(u.Home, rest)
		}
		if filepath.IsAbs(dir) {
			dirs = append(dirs, filepath.Clean(dir))
		} else if dir != "" {
			for _, base := range bases {
				dirs = append(dirs, filepath.Join(base, dir))
			}
		}
	}
	add(u.variable("PI_CODING_AGENT_SESSION_DIR"), projects...)
	add(piSessionDir(piFolder(u)), projects...)
	for _, project := range projects {
		add(piSessionDir(filepath.Join(project, ".pi")), project)
	}
	return lists.Map(lists.AppendNew(nil, dirs...), func(dir string) Place { return place(dir, "", "*.jsonl", "*/*.jsonl") })
}

func piSessionDir(settingsFolder string) string {
	return setting(filepath.Join(settingsFolder, "settings.json"), "sessionDir").Str()
}
