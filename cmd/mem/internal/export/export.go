// Package export puts a memory into a Markdown file that others also write in.
package export

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/userfile"
)

// Block returns markdown between the lines that mark it as mem's own.
func Block(markdown string) string {
	return marker.BlockBegin + "\n" + strings.TrimRight(marker.Defuse(markdown), "\n") + "\n" + marker.BlockEnd + "\n"
}

// Into makes markdown the marked block of the file at path, and reports whether
// that changed the file. A file without a block gets one at its end. All else
// in it stays byte for byte.
func Into(path, markdown string) (changed bool, err error) {
	// Anyone can write a repository, and make its AGENTS.md a link to a shell's start-up file.
	if target := userfile.Target(path); target != path && !slices.Contains([]string{".md", ".mdc", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(target))) {
		return false, fmt.Errorf("%s is a link to %s, which is not a Markdown file; name that file if you mean it", path, target)
	}
	old, err := userfile.Read(path)
	if err != nil {
		return false, err
	}
	merged, err := merge(string(old), Block(markdown))
	if err != nil {
		return false, fmt.Errorf("%s: %w; nothing was changed", path, err)
	}
	if merged == string(old) {
		return false, nil
	}
	return true, userfile.Write(path, []byte(merged), 0o644)
}

func merge(file, block string) (string, error) {
	if strings.ContainsRune(file, 0) {
		return "", errors.New("it is not UTF-8 text")
	}
	newline := "\n"
	if strings.Contains(file, "\r\n") {
		newline = "\r\n"
	}
	block = strings.ReplaceAll(block, "\n", newline)
	start, end, err := findBlock(file)
	switch {
	case err != nil:
		return "", err
	case end > 0:
		return file[:start] + strings.TrimSuffix(block, newline) + file[end:], nil
	case file == "":
		return block, nil
	case strings.HasSuffix(file, "\n"):
		return file + newline + block, nil
	}
	return file + newline + newline + block, nil
}

// findBlock returns where the block starts and ends, or zeros if there is none.
// Only a marker on a line of its own counts, and not one that is shown as code.
func findBlock(file string) (start, end int, err error) {
	var offset, number, opened int
	var fence string
	for line := range strings.Lines(file) {
		number++
		switch content := strings.Trim(line, " \t\r\n\uFEFF"); {
		case fence != "":
			if strings.HasPrefix(content, fence) {
				fence = ""
			}
		case opened == 0 && (strings.HasPrefix(content, "```") || strings.HasPrefix(content, "~~~")) && !strings.Contains(content[3:], "```"):
			fence = content[:3]
		case content == marker.BlockBegin && (opened > 0 || end > 0):
			return 0, 0, fmt.Errorf("line %d: a second %s", number, content)
		case content == marker.BlockBegin:
			start, opened = offset+strings.Index(line, content), number
		case content == marker.BlockEnd && opened == 0:
			return 0, 0, fmt.Errorf("line %d: %s has no %s before it", number, content, marker.BlockBegin)
		case content == marker.BlockEnd:
			end, opened = offset+strings.Index(line, content)+len(content), 0
		}
		offset += len(line)
	}
	switch {
	case opened > 0:
		return 0, 0, fmt.Errorf("line %d: %s has no %s after it", opened, marker.BlockBegin, marker.BlockEnd)
	case fence != "" && end == 0:
		return 0, 0, errors.New("it ends inside a code fence")
	}
	return start, end, nil
}
