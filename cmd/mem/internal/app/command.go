package app

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/tokens"
	"github.com/mem-engine/mem/loop/chat"
)

// command is a [chat.Command] that runs in a folder of mem's own, so that no
// repository's settings, hooks or instructions apply to it.
type command struct {
	*chat.Command
	prepare func() error
	// overhead is the tokens that the program adds to each prompt.
	overhead int
}

// commandDir returns that folder, in a store's.
func commandDir(home string) string { return filepath.Join(home, "model") }

func newCommand(c chat.CommandConfig) (command, error) {
	c.Env = host.Unnested()
	var program host.ModelCommand
	if h := host.Named(filepath.Base(c.Args[0])); h != nil && h.Model != nil {
		program = *h.Model
	}
	c.Env = append(c.Env, program.Env...)
	inner, err := chat.NewCommand(c)
	return command{inner, sync.OnceValue(func() error { return writeFolder(c.Dir, program.Files) }), overheadOf(program)}, err
}

// overheadOf returns about how many tokens a host's program adds to each prompt.
func overheadOf(program host.ModelCommand) int {
	user, err := host.CurrentUser()
	if err != nil || program.Adds == nil {
		return program.Overhead
	}
	instructions, _ := os.ReadFile(program.Adds(user)) // Many users have none.
	return program.Overhead + tokens.Estimate(string(instructions))
}

func (c command) Complete(ctx context.Context, req chat.Request) (chat.Response, error) {
	if err := c.prepare(); err != nil {
		return chat.Response{}, err
	}
	response, err := c.Command.Complete(ctx, req)
	response.Usage.InputTokens += response.Usage.Calls * c.overhead
	return response, err
}

// writeFolder makes the folder, with the given files in it.
func writeFolder(dir string, files map[string]string) error {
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
