package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
)

// Target is a host's settings at one scope: the user's, or a repository's.
type Target struct {
	*host.Host
	// Next says what the user must still do in the host after an install.
	Next []string

	hooksFile, serversFile string
	// shared says that the files are a repository's.
	shared bool
}

// Names lists the hosts that mem can be installed in.
func Names() []string {
	return lists.Sorted(lists.Choose(host.All, func(h *host.Host) (string, bool) { return h.Name, h.Settings != nil }))
}

// Choices is [Names] as a phrase.
func Choices() string {
	names := Names()
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// Find returns the named host's settings. They are the user's, which hold for every
// project, unless repo names a checkout whose own files are to be used.
func Find(name string, user host.User, repo string) (Target, error) {
	t := Target{Host: host.Named(name), shared: repo != ""}
	if t.Host == nil || t.Settings == nil {
		return Target{}, fmt.Errorf("unknown host %q: name %s", name, Choices())
	}
	t.hooksFile, t.serversFile = t.Settings(user, repo)
	if t.Next = slices.Clone(t.AfterInstall); t.shared {
		t.Next = append(t.Next, t.AfterRepoInstall...)
	}
	t.Next = append(t.Next, fmt.Sprintf("Restart %s if it is running.", t.Title))
	return t, nil
}
