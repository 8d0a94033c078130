//go:build unix

package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func walk(dir string, paths ...string) (names, problems []string) {
	files, errs := Formats().Walk(paths)
	for _, file := range files {
		names = append(names, strings.TrimPrefix(file.Path, dir+"/"))
	}
	for _, err := range errs {
		problems = append(problems, strings.ReplaceAll(err.Error(), dir+"/", ""))
	}
	return names, problems
}

func TestWalkLeavesOutWhatIsNoTranscript(t *testing.T) {
	dir := t.TempDir()
	want := []string{
		".aider.chat.history.md", "-work-oven/a/subagents/agent-1.jsonl", "-work-oven/a.jsonl", "chat.backup",
		"codex/a.jsonl", "codex/b.jsonl.zst", "docs/memory/design.md", "gemini/session-1.jsonl",
	}
	for _, name := range append([]string{
		"-work-oven/a/tool-results/1.txt", "-work-oven/a/subagents/agent-1.meta.json", "-work-oven/memory/MEMORY.md",
		"-work-oven/sessions-index.json", "codex/a.jsonl.zst", "gemini/session-1.json", ".git/description.txt",
		"node_modules/x/README.md", ".claude/state/session/handover.md",
	}, want...) {
		write(t, dir, name, says("user", "Hi."))
	}
	source := write(t, dir, "main.go", "package main\n")

	names, problems := walk(dir, dir, filepath.Join(dir, "codex/a.jsonl"))
	assert.ElementsMatch(t, want, names)
	assert.Equal(t, []string{"read main.go: unknown format: neither a transcript nor a document"}, problems)

	names, _ = walk(dir, source, filepath.Join(dir, "-work-oven/memory"))
	assert.Equal(t, []string{"main.go", "-work-oven/memory/MEMORY.md"}, names, "what is named is taken")
}

func TestWalkNeverHangs(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "outside.md", "Not asked for.")
	write(t, dir, "in/sub/a.md", "Hi.")
	for link, target := range map[string]string{"in/sub/up": "../..", "in/again": "sub", "in/self": "self", "in/gone": "nowhere"} {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	fifo := filepath.Join(dir, "in/pipe.jsonl")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))

	names, problems := walk(dir, filepath.Join(dir, "in"))
	assert.Equal(t, []string{"in/again/a.md"}, names)
	assert.Equal(t, []string{
		"read in/gone: no such file or directory", "read in/pipe.jsonl: not a regular file", "read in/self: too many levels of symbolic links",
	}, problems)
	for _, path := range []string{fifo, fifo + "#session"} {
		_, err := Formats().Read(t.Context(), path)
		assert.Error(t, err)
	}
}

func TestWalkSumsUpManyStrayFiles(t *testing.T) {
	dir := t.TempDir()
	for i := range 10 + 5 {
		write(t, dir, fmt.Sprint(i, ".go"), "package main\n")
	}
	_, problems := walk(dir, dir)
	require.Len(t, problems, 10+1)
	assert.Contains(t, problems[10], "5 more files")
}

func TestTextWithNoExtensionIsADocument(t *testing.T) {
	dir := t.TempDir()
	notes := write(t, dir, "NOTES", "We ship on Tuesdays.")
	for name, content := range map[string]string{"Makefile": "all: build test", "LICENSE": "MIT License", "deploy": "#!/bin/sh -e", "tool": "\x7fELF \x00\x01\x02\x03"} {
		write(t, dir, name, content)
	}
	files, problems := Formats().Walk([]string{dir})
	require.Len(t, files, 1)
	assert.Equal(t, notes, files[0].Path)
	assert.Len(t, problems, 4)
}
