package install

import (
	"os/exec"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/jsonedit"
	"github.com/mem-engine/mem/internal/hosts"
	"github.com/mem-engine/mem/internal/userfile"
)

// Installation is mem's place in one host's settings.
type Installation struct {
	Host string `json:"host"`
	File string `json:"file"`
	// Program is what the hooks start, and Found says that it is still there.
	Program string `json:"program"`
	Found   bool   `json:"found"`
}

// Inspect returns the installations in the user's settings, and in those of the checkout at repo.
func Inspect(folders hosts.Folders, repo string) []Installation {
	all := []Installation{}
	for _, name := range []string{"claude", "codex", "gemini"} {
		for _, scope := range []string{"", repo} {
			host, _ := Find(name, folders, scope) // The names are known.
			program := host.installedProgram()
			// A repository at the home folder has the user's own files.
			if program != "" && (len(all) == 0 || all[len(all)-1].File != host.hooksFile) {
				_, err := exec.LookPath(program)
				all = append(all, Installation{name, host.hooksFile, program, err == nil})
			}
		}
	}
	return all
}

// installedProgram returns the mem that the host runs as a session starts, or "".
func (h Host) installedProgram() string {
	data, _ := userfile.Read(h.hooksFile) // The host cannot read it either.
	doc, err := jsonedit.Parse(data, h.comments)
	if err != nil {
		return ""
	}
	for _, c := range commands(doc, h.hooks[0].event) {
		if (Program{Command: "mem"}).wroteHook(c.line) {
			return strings.ReplaceAll(strings.Trim(hookLine().FindStringSubmatch(c.line)[1], "'"), `'\''`, "'")
		}
	}
	return ""
}
