package summary

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// FilesHeading is the heading of the list of changed files.
const FilesHeading = "Files changed"

// FileList returns the section that lists files, given oldest first, in at most a
// third of a summary's budget. A long list is grouped by folder, and then loses its oldest.
func FileList(files []string, budget int) Section {
	limit := budget / 3
	section := Section{Heading: FilesHeading, Items: bullets(files)}
	if length(section.String()) <= min(limit, max(budget/8, 400)) {
		return section
	}
	without := func(oldest int) Section {
		lines := byFolder(files[oldest:])
		if oldest > 0 {
			lines = append(lines, "(and "+text.Count(oldest, "earlier file")+")")
		}
		return Section{Heading: FilesHeading, Items: bullets(lines)}
	}
	fits := func(oldest int) bool { return length(without(oldest).String()) <= limit }
	if fits(0) {
		return without(0)
	}
	if oldest := sort.Search(len(files), fits); oldest < len(files) {
		return without(oldest)
	}
	return Section{}
}

// byFolder returns a line for each folder, with the files in it as a shell would write them.
func byFolder(files []string) []string {
	var folders []string
	names := map[string][]string{}
	for _, file := range files {
		folder, name := path.Split(file)
		if folder == "" {
			folder, name = file, "" // a line of its own
		}
		if names[folder] == nil {
			folders = append(folders, folder)
		}
		names[folder] = append(names[folder], name)
	}
	lines := make([]string, len(folders))
	for i, folder := range folders {
		if lines[i] = folder + names[folder][0]; len(names[folder]) > 1 {
			lines[i] = folder + "{" + strings.Join(names[folder], ", ") + "}"
		}
	}
	return lines
}

// ListedFiles returns the files in the items of a section that [FileList] made.
func ListedFiles(items []string) []string {
	var files []string
	for _, item := range items {
		item = strings.TrimPrefix(item, "- ")
		folder, names, grouped := strings.Cut(item, "{")
		switch {
		case grouped && strings.HasSuffix(names, "}"):
			for name := range strings.SplitSeq(strings.TrimSuffix(names, "}"), ", ") {
				files = append(files, folder+name)
			}
		case !strings.HasPrefix(item, "(and "):
			files = append(files, item)
		}
	}
	return slices.Clip(files)
}
