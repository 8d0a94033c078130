// Package install adds mem's hooks and MCP server to a host's settings, and
// takes them out again. All else in those files stays byte for byte.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/userfile"
)

// Plan is the changes that an install or an uninstall would make. Every file
// is read and parsed in making it, so one bad file stops the whole.
type Plan struct {
	// Changes has an element for each file that would differ.
	Changes  []Change
	Warnings []string

	host    Target
	program Program
	made    receipt
}

// Change is a file's content before and after. Nil stands for no file.
type Change struct {
	Path     string
	Old, New []byte
}

// edit returns a file's new content, which is data itself if nothing changes.
type edit func(data []byte) ([]byte, error)

// Add plans an install. Home is the store's folder.
func Add(home string, host Target, program Program) (*Plan, error) {
	p := &Plan{host: host, program: program, made: loadReceipt(home)}
	if strings.Contains(program.Command, "/go-build") {
		p.warn("the host will start %s, which `go run` made and will delete; use `go install`, and install again", program.Command)
	} else if host.shared && program.Command != "mem" {
		p.warn("the repository's settings will name %s; put mem on your PATH before you share them", program.Command)
	}
	if !host.shared && slices.Contains(program.Flags, "--project") {
		p.warn("the sessions of every folder will share one project's memory; --repo keeps that to this repository")
	}
	err := p.plan(p.inJSON(p.addHooks), p.addPlugin, p.inJSON(p.addServer), p.addServerTable)
	for _, change := range p.Changes {
		if change.Old != nil && len(change.Old) == 0 {
			p.made.Empty = lists.AppendNew(p.made.Empty, change.Path)
		}
	}
	return p, err
}

// Remove plans an uninstall. A file that an install made, and that would be
// left with nothing in it, is deleted.
func Remove(home string, host Target, program Program) (*Plan, error) {
	p := &Plan{host: host, program: program, made: loadReceipt(home)}
	err := p.plan(p.inJSON(p.removeHooks), removePlugin, p.inJSON(p.removeServer), p.removeServerTable)
	for i, change := range p.Changes {
		switch {
		case len(bytes.Trim(change.New, "{} \t\r\n")) > 0:
		case slices.Contains(p.made.Paths, change.Path), p.host.Plugin != "" && change.Path == p.host.hooksFile:
			p.Changes[i].New = nil
		case slices.Contains(p.made.Empty, change.Path):
			p.Changes[i].New = []byte{}
		}
	}
	return p, err
}

// plan takes an edit for each kind of file that a host may have, and makes those that fit this one.
func (p *Plan) plan(hooks, plugin, server, serverTable edit) error {
	if p.host.Plugin != "" {
		hooks = plugin
	}
	if filepath.Ext(p.host.serversFile) == ".toml" {
		server = serverTable
	}
	if p.host.hooksFile == p.host.serversFile {
		return p.edit(p.host.hooksFile, hooks, server)
	}
	return errors.Join(p.edit(p.host.hooksFile, hooks), p.edit(p.host.serversFile, server))
}

func (p *Plan) edit(path string, edits ...edit) error {
	old, err := userfile.Read(path)
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	data := old
	for _, edit := range edits {
		if data, err = edit(data); err != nil {
			return fmt.Errorf("%s: %w; nothing was changed", path, err)
		}
	}
	if !bytes.Equal(old, data) {
		p.Changes = append(p.Changes, Change{Path: path, Old: old, New: append([]byte{}, data...)})
	}
	return nil
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Plan) warnServerTaken() {
	p.warn(`%s has another MCP server named "mem", so mem's was not added`, p.host.serversFile)
}

// Apply makes the changes. If one fails, those before it are undone.
func (p *Plan) Apply() error {
	for i, change := range p.Changes {
		err := p.write(change.Path, change.New)
		if err == nil {
			continue
		}
		for _, done := range p.Changes[:i] {
			if undoErr := p.write(done.Path, done.Old); undoErr != nil {
				return errors.Join(err, undoErr)
			}
		}
		return fmt.Errorf("%w; nothing was changed", err)
	}
	return p.made.save()
}

// write gives a file its content, or deletes it if that is nil.
func (p *Plan) write(path string, data []byte) error {
	if data == nil {
		return p.made.remove(path)
	}
	for missing := path; !exists(missing); missing = filepath.Dir(missing) {
		p.made.Paths = lists.AppendNew(p.made.Paths, missing)
	}
	if p.host.shared {
		return userfile.Write(path, data, 0o644)
	}
	return userfile.Write(path, data, 0o600)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
