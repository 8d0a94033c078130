package tests

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestViewOpensABrowser(t *testing.T) {
	u := newUser(t)
	u.ok("update", u.save(firstDay()))
	opened := filepath.Join(u.home, "opened")
	opener := u.write("my bin/xdg-open", "#!/bin/sh\nprintf '<%s>' \"$@\" >>\"$HOME/opened\"\n")
	require.NoError(t, os.Chmod(opener, 0o700))
	u.env = append(u.env, "PATH="+filepath.Dir(opener)+":"+os.Getenv("PATH"))
	view := func(variable string, args ...string) string {
		cmd := u.command(append([]string{"view", "--out", "a #1; $(b).html"}, args...)...)
		cmd.Env = append(cmd.Environ(), variable)
		return startOnScreen(t, cmd).finish()
	}

	assert.Contains(t, view("DISPLAY="), "no browser was opened")
	assert.Contains(t, view("BROWSER=absent-browser"), "absent-browser")
	assert.NotContains(t, view("DISPLAY=:0", "--no-open"), "browser")
	piped := u.command("view")
	piped.Env = append(piped.Environ(), "BROWSER="+opener)
	require.NoError(t, piped.Run())
	assert.NoFileExists(t, opened)

	address := "file://" + u.dir + "/a%20%231;%20$%28b%29.html"
	for variable, want := range map[string]string{
		"DISPLAY=:0":                    "<" + address + ">",
		"BROWSER=" + opener:             "<" + address + ">",
		"BROWSER=absent:xdg-open --new": "<--new><" + address + ">",
		"BROWSER=xdg-open --app=%s -x":  "<--app=" + address + "><-x>",
	} {
		assert.NotContains(t, view(variable), "no browser")
		// mem does not wait for a browser that is slow to start.
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			got, _ := os.ReadFile(opened)
			assert.Equal(c, want, string(got), variable)
		}, time.Minute, 5*time.Millisecond)
		require.NoError(t, os.Remove(opened))
	}
}
