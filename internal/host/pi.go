package host

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/internal/userfile"
)

var pi = Host{
	Title: "pi",
	Setup: piSetup,
	Model: &piModel,
	Discovery: Discovery{
		Places: piPlaces,
	},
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
	var places []Place
	for i, dir := range dirs {
		if slices.Index(dirs, dir) == i {
			places = append(places, place(dir, "", "*.jsonl", "*/*.jsonl"))
		}
	}
	return places
}

func piSessionDir(settingsFolder string) string {
	var settings struct {
		SessionDir string `json:"sessionDir"`
	}
	data, _ := userfile.Read(filepath.Join(settingsFolder, "settings.json"))
	_ = json.Unmarshal(data, &settings) // Settings that pi cannot read move nothing.
	return settings.SessionDir
}
