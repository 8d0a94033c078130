// Package export shares a memory through a block of a Markdown file, which a
// team's people and machines all write in.
package export

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/internal/userfile"
)

// Result is the outcome of an export.
type Result struct {
	// File is empty when the block was only printed.
	File    string `json:"file"`
	Changed bool   `json:"changed"`
	// Markdown is the block, with its markers.
	Markdown string   `json:"markdown"`
	Added    []string `json:"added"`
	Removed  []string `json:"removed"`
	// Kept counts the lines that others exported or edited.
	Kept int `json:"kept"`
}

// Block returns the memory alone as a marked block.
func (m Memory) Block() Result { return m.merge("", map[string]bool{}) }

// Into merges the memory into the marked block of the file at path. A file
// without a block gets one at its end. All else in it stays byte for byte.
func (m Memory) Into(path string, authorship Authorship) (Result, error) {
	// Anyone can write a repository, and make its AGENTS.md a link to a shell's start-up file.
	if target := userfile.Target(path); target != path && !slices.Contains([]string{".md", ".mdc", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(target))) {
		return Result{}, fmt.Errorf("%s is a link to %s, which is not a Markdown file; name that file if you mean it", path, target)
	}
	old, err := userfile.Read(path)
	if err != nil {
		return Result{}, err
	}
	f, err := parseFile(string(old))
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w; nothing was changed", path, err)
	}
	ours, err := authorship.read(path)
	if err != nil {
		return Result{}, err
	}
	result := m.merge(f.inside(), ours)
	merged := f.with(result.Markdown)
	if result.File, result.Changed = path, merged != string(old); result.Changed {
		if err := userfile.Write(path, []byte(merged), 0o644); err != nil {
			return Result{}, err
		}
	}
	return result, authorship.write(path, ours)
}

// file is a Markdown file and the bounds of its block, which are zero if it has none.
type file struct {
	text       string
	start, end int
}

// inside returns the lines between the markers, with plain newlines.
func (f file) inside() string {
	block := strings.ReplaceAll(f.text[f.start:f.end], "\r\n", "\n")
	_, block, _ = strings.Cut(block, "\n")
	return block[:strings.LastIndexByte(block, '\n')+1]
}

// with returns the file with the given block in place of its own.
func (f file) with(block string) string {
	newline := text.Newline(f.text)
	block = strings.ReplaceAll(block, "\n", newline)
	switch {
	case f.end > 0:
		return f.text[:f.start] + strings.TrimSuffix(block, newline) + f.text[f.end:]
	case f.text == "":
		return block
	case strings.HasSuffix(f.text, "\n"):
		return f.text + newline + block
	}
	return f.text + newline + newline + block
}

// parseFile finds a file's block. Only a marker on a line of its own counts, and not one that is shown as code.
func parseFile(text string) (file, error) {
	if strings.ContainsRune(text, 0) {
		return file{}, errors.New("it is not UTF-8 text")
	}
	var start, end, offset, number, opened int
	var fence string
	for line := range strings.Lines(text) {
		number++
		content := strings.Trim(line, " \t\r\n\uFEFF")
		if opened == 0 {
			fence = transcript.FenceAfter(fence, content)
		}
		switch {
		case fence != "":
		case content == marker.BlockBegin && (opened > 0 || end > 0):
			return file{}, fmt.Errorf("line %d: a second %s", number, content)
		case content == marker.BlockBegin:
			start, opened = offset+strings.Index(line, content), number
		case content == marker.BlockEnd && opened == 0:
			return file{}, fmt.Errorf("line %d: %s has no %s before it", number, content, marker.BlockBegin)
		case content == marker.BlockEnd:
			end, opened = offset+strings.Index(line, content)+len(content), 0
		}
		offset += len(line)
	}
	switch {
	case opened > 0:
		return file{}, fmt.Errorf("line %d: %s has no %s after it", opened, marker.BlockBegin, marker.BlockEnd)
	case fence != "" && end == 0:
		return file{}, errors.New("it ends inside a code fence")
	}
	return file{text, start, end}, nil
}
