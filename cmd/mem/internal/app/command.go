package app

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/loop/chat"
)

// command is a [chat.Command] that runs in a folder of mem's own, so that no
// repository's settings, hooks or instructions apply to it.
type command struct {
	*chat.Command
	prepare func() error
}

// commandDir returns that folder, in a store's.
func commandDir(home string) string { return filepath.Join(home, "model") }

func newCommand(c chat.CommandConfig) (chat.Model, error) {
	// Hooks and MCP servers inherit this, and some versions of Claude Code will not start under it.
	c.Env = []string{"CLAUDECODE="}
	var files map[string]string
	if h := host.Named(filepath.Base(c.Args[0])); h != nil {
		files, c.Env = h.ModelFiles, append(c.Env, h.ModelEnv...)
	}
	inner, err := chat.NewCommand(c)
	return command{inner, sync.OnceValue(func() error { return furnish(c.Dir, files) })}, err
}

func (c command) Complete(ctx context.Context, req chat.Request) (chat.Response, error) {
	if err := c.prepare(); err != nil {
		return chat.Response{}, err
	}
	return c.Command.Complete(ctx, req)
}

// furnish makes the folder, with the given files in it.
func furnish(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if present, _ := os.ReadFile(path); string(present) == content {
			continue
		}
		if err := disk.WriteFile(path, []byte(content)); err != nil {
			return err
		}
	}
	return disk.MkdirAll(dir)
}
