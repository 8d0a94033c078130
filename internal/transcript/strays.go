package transcript

import (
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// This file says which of the files in a folder are worth reading.

// isClaudeProject reports whether dir is where Claude Code keeps a project's
// sessions, so that its "memory" folder holds that agent's own notes.
func isClaudeProject(dir string, entries []fs.DirEntry) bool {
	return strings.HasPrefix(filepath.Base(dir), "-") ||
		slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasSuffix(e.Name(), ".jsonl") })
}

func isSideFolder(path string) bool {
	switch name := filepath.Base(path); name {
	case "tool-results", "tool-outputs", "node_modules", "vendor", "__pycache__", "venv", "site-packages":
		return true
	case ".claude", ".codex", ".gemini", ".pi", ".local":
		return false
	default:
		return strings.HasPrefix(name, ".")
	}
}

func isSideFile(name string) bool {
	switch name {
	case "sessions-index.json", "session_index.jsonl", "logs.json", "projects.json", ".project_root", ".DS_Store",
		".git", ".gitignore", ".gitkeep", ".aider.input.history", "opencode.db-wal", "opencode.db-shm":
		return true
	}
	return strings.HasSuffix(name, ".meta.json") || strings.HasPrefix(name, "._")
}

// mayBeRead reports whether a file found in a folder can be a transcript or a
// document. Source code is text too, so a document has to have the name of one.
func mayBeRead(path string) bool {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".adoc":
		return true
	default:
		if slices.Contains(jsonExtensions[:], extension) {
			return true
		}
	}
	start, err := readStart(path)
	if err != nil {
		return true // reading it will say why
	}
	if wide := wideEncoding(start); wide != nil {
		start, _ = wide.NewDecoder().String(start) // what is not text decodes to nothing that opens JSON
	}
	start = strings.TrimLeft(start, spaces+byteOrderMark)
	return opensJSON([]byte(start)) || hasAnyPrefix(start, zstdMagic, aiderStart) || isBareDocument(filepath.Base(path), start) ||
		strings.HasPrefix(start, sqliteMagic) && strings.HasPrefix(filepath.Base(path), "opencode")
}

// isBareDocument reports whether a file is text with no extension, such as README
// or NOTES, and is neither a script, a licence nor the like of a Makefile.
func isBareDocument(name, start string) bool {
	name = strings.ToLower(name)
	return !strings.Contains(name, ".") && !strings.HasSuffix(name, "file") && !hasAnyPrefix(name, "licen", "copying") &&
		!strings.HasPrefix(start, "#!") && strings.Contains(start, " ") && !isBinary([]byte(start))
}

// readStart returns the first bytes of a regular file.
func readStart(path string) (string, error) {
	file, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 256))
	return string(start), err
}
