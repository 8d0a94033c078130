package replica

import (
	"slices"

	"github.com/mem-engine/mem/store"
)

// Identity is what tells a project on any machine, under any path.
type Identity struct {
	Name string `json:"name"`
	// Remotes are those that name a host.
	Remotes     []string `json:"remotes,omitempty"`
	FirstCommit string   `json:"first_commit,omitempty"`
	// Twin says that the machine has another project with that first commit, as from one template.
	Twin bool `json:"twin,omitempty"`
}

// Is reports whether two machines' projects are one, by the surest fact that both have.
func (id Identity) Is(other Identity) bool {
	switch sameName := id.Name == other.Name; {
	case id.Name == store.Global || other.Name == store.Global:
		return sameName
	case len(id.Remotes) > 0 && len(other.Remotes) > 0:
		return slices.ContainsFunc(id.Remotes, func(remote string) bool { return slices.Contains(other.Remotes, remote) })
	case id.FirstCommit != "" && other.FirstCommit != "":
		return id.FirstCommit == other.FirstCommit && (sameName || !id.Twin && !other.Twin)
	default:
		return sameName
	}
}

// NameOnly reports whether the project is in no repository, and so is known by its name alone.
func (id Identity) NameOnly() bool { return len(id.Remotes) == 0 && id.FirstCommit == "" }

func (id Identity) equal(other Identity) bool {
	return id.Name == other.Name && slices.Equal(id.Remotes, other.Remotes) && id.FirstCommit == other.FirstCommit && id.Twin == other.Twin
}
