package doctor

import (
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/hook"
	"github.com/mem-engine/mem/cmd/mem/internal/install"
	"github.com/mem-engine/mem/internal/host"
)

func (r *Report) hooks(w *app.Workspace) {
	user, err := host.CurrentUser()
	if err != nil {
		r.add("hooks", Warning, "%v", err)
		return
	}
	installations := install.Inspect(user, w.Project.Root)
	if len(installations) == 0 {
		r.add("hooks", OK, "none are installed; `mem install HOST` adds them")
	}
	for _, in := range installations {
		switch h := host.Named(in.Host); {
		case !in.Found:
			r.add("hooks", Failed, "those in %s start %s, which is gone; run `%s`", in.File, in.Program, in.Command())
		case in.Untrusted:
			r.add("hooks", Warning, "not all of those in %s are trusted. %s", in.File, strings.Join(h.AfterInstall, " "))
		case in.Outdated(w.Home, install.Program{}.With(w.Config)):
			r.add("hooks", Warning, "%s lacks a hook or a variable that mem now needs; run `%s`", h.Title, in.Command())
		default:
			r.add("hooks", OK, "%s, in %s", h.Title, in.File)
		}
	}
	for _, failure := range hook.Failures(w.Home) {
		if !failure.Mended {
			r.add("hooks", Warning, "%s", failure)
		}
	}
}
