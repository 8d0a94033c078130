package replica

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/store"
)

func TestWhichProjectsAreOne(t *testing.T) {
	shop := Identity{Name: "shop", Remotes: []string{"example.com/me/shop"}, FirstCommit: "c1"}
	for name, c := range map[string]struct {
		other Identity
		want  bool
	}{
		"a shallow clone":               {Identity{Name: "work", Remotes: shop.Remotes, FirstCommit: "c9"}, true},
		"another from its template":     {Identity{Name: "shop", Remotes: []string{"example.com/me/blog"}, FirstCommit: "c1"}, false},
		"a copy with no remote":         {Identity{Name: "work", FirstCommit: "c1"}, true},
		"one of two such copies":        {Identity{Name: "work", FirstCommit: "c1", Twin: true}, false},
		"the one of them with its name": {Identity{Name: "shop", FirstCommit: "c1", Twin: true}, true},
		"another history of that name":  {Identity{Name: "shop", FirstCommit: "c2"}, false},
		"only its name":                 {Identity{Name: "shop"}, true},
		"the global pins":               {Identity{Name: store.Global, FirstCommit: "c1"}, false},
	} {
		assert.Equal(t, c.want, shop.Is(c.other), name)
		assert.Equal(t, c.want, c.other.Is(shop), name)
	}
}
