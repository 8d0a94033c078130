package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/mem-engine/mem/internal/beside"
)

// patience is how long an opener is given to fail. One that is still running
// then is taken to be the browser itself.
const patience = 500 * time.Millisecond

// Open shows a file, given by its absolute path, with the first that works of the
// commands in $BROWSER and the platform's opener. No shell reads any of them.
func Open(path string) error {
	address := (&url.URL{Scheme: "file", Path: path}).String()
	var first error
	for _, opener := range openers() {
		err := start(withAddress(opener, address))
		if err == nil {
			return nil
		}
		first = cmp.Or(first, fmt.Errorf("%s: %w", opener[0], err))
	}
	return cmp.Or(first, errors.New("there is no display, and BROWSER is not set"))
}

// openers returns the commands to try, each as its words.
func openers() [][]string {
	var all [][]string
	for _, command := range filepath.SplitList(os.Getenv("BROWSER")) {
		if _, err := exec.LookPath(command); err == nil {
			all = append(all, []string{command}) // its path may have spaces
		} else if words := strings.Fields(command); len(words) > 0 {
			all = append(all, words)
		}
	}
	switch {
	case runtime.GOOS == "darwin":
		all = append(all, []string{"open"})
	case os.Getenv("WSL_DISTRO_NAME") != "":
		all = append(all, []string{"wslview"}, []string{"xdg-open"})
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		all = append(all, []string{"xdg-open"})
	}
	return all
}

// withAddress puts the address in place of each %s among a command's arguments, or else after them.
func withAddress(command []string, address string) []string {
	words, placed := []string{command[0]}, false
	for _, word := range command[1:] {
		placed = placed || strings.Contains(word, "%s")
		words = append(words, strings.ReplaceAll(word, "%s", address))
	}
	if placed {
		return words
	}
	return append(words, address)
}

func start(words []string) error {
	cmd := exec.Command(words[0], words[1:]...)
	// The browser outlives mem, and the terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	select {
	case err := <-beside.Go(cmd.Wait):
		return err
	case <-time.After(patience):
		return nil
	}
}
