package transcript

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
)

// This file says which of the files in a folder are worth reading.

func (fs Formats) isSideFolder(name string) bool {
	if strings.HasPrefix(name, ".") {
		return !slices.ContainsFunc(fs.Hosts, func(f *Format) bool { return f.Hidden == name })
	}
	return matches(name, "node_modules", "vendor", "__pycache__", "venv", "site-packages") ||
		slices.ContainsFunc(fs.Hosts, func(f *Format) bool { return matches(name, f.SideFolders...) })
}

// isSide reports whether what is at path, in a folder of the given names, is known to be no transcript.
func (fs Formats) isSide(path string, siblings []string) bool {
	name := filepath.Base(path)
	plainName, packed := strings.CutSuffix(name, ".zst")
	return matches(name, ".DS_Store", ".git", ".gitignore", ".gitkeep", "._*") || marker.IsMemFile(filepath.ToSlash(path)) ||
		packed && slices.Contains(siblings, plainName) || // the host has moved on to the other file
		slices.ContainsFunc(fs.Hosts, func(f *Format) bool {
			return matches(name, f.SideFiles...) || f.IsSide != nil && f.IsSide(path, siblings)
		})
}

func matches(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := filepath.Match(pattern, name) // the patterns are constants
		return ok
	})
}

// mayBeRead reports whether a file found in a folder can be a transcript or a
// document. Source code is text too, so a document has to have the name of one.
func (fs Formats) mayBeRead(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	if matches(extension, ".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".adoc") || matches(extension, jsonExtensions[:]...) {
		return true
	}
	start, err := readStart(path)
	if err != nil {
		return true // reading it will say why
	}
	if wide := wideEncoding(start); wide != nil {
		start, _ = wide.NewDecoder().String(start) // what is not text decodes to nothing that opens JSON
	}
	start = strings.TrimLeft(start, spaces+byteOrderMark)
	return opensJSON([]byte(start)) || strings.HasPrefix(start, zstdMagic) || fs.ofText(start, path) != nil ||
		isBareDocument(filepath.Base(path), start) || strings.HasPrefix(start, sqliteMagic) &&
		slices.ContainsFunc(fs.Hosts, func(f *Format) bool { return f.Database != nil && strings.HasPrefix(filepath.Base(path), f.Name) })
}

// isBareDocument reports whether a file is text with no extension, such as README
// or NOTES, and is neither a script, a licence nor the like of a Makefile.
func isBareDocument(name, start string) bool {
	name = strings.ToLower(name)
	return !strings.Contains(name, ".") && !strings.HasSuffix(name, "file") && !text.HasAnyPrefix(name, "licen", "copying") &&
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
