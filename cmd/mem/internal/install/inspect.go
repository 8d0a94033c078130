package install

import (
	"os/exec"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/jsonedit"
	"github.com/mem-engine/mem/internal/host"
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
func Inspect(user host.User, repo string) []Installation {
	all := []Installation{}
	for _, name := range Names() {
		for _, scope := range []string{"", repo} {
			target, _ := Find(name, user, scope) // The names are known.
			program := target.installedProgram()
			// A repository at the home folder has the user's own files.
			if program != "" && (len(all) == 0 || all[len(all)-1].File != target.hooksFile) {
				_, err := exec.LookPath(program)
				all = append(all, Installation{name, target.hooksFile, program, err == nil})
			}
		}
	}
	return all
}

// installedProgram returns the mem that the host runs as a session starts, or "".
func (t Target) installedProgram() string {
	data, _ := userfile.Read(t.hooksFile) // The host cannot read it either.
	doc, err := jsonedit.Parse(data, t.Comments)
	if err != nil {
		return ""
	}
	for _, c := range commands(doc, t.Hooks[0].Event) {
		if (Program{Command: "mem"}).wroteHook(c.line) {
			return strings.ReplaceAll(strings.Trim(hookLine().FindStringSubmatch(c.line)[1], "'"), `'\''`, "'")
		}
	}
	return ""
}
