package app

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzFilter(f *testing.F) {
	f.Add("user, Tool", "2026-03", "7d")
	f.Add("", "8191w", "2026-03-14T09:00:00+02:00")
	f.Fuzz(func(t *testing.T, roles, since, until string) {
		parsed, err := Filter{Roles: []string{roles}, Since: since, Until: until}.Parse()
		if err != nil {
			require.Regexp(t, "^(role|since|until) ", err.Error())
		} else if !parsed.Until.IsZero() {
			require.True(t, parsed.Since.Before(parsed.Until))
		}
	})
}
