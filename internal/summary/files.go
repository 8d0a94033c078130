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
// third of a summary's budget. Each has as many of the names declared for it as
// a twelfth of the budget has room for, the latest file's first.
func FileList(files []string, declared map[string][]string, budget int) Section {
	const mostNames = 8
	room := min(budget/12, budget/3-length(listing(files, files, budget).String()))
	shown := map[string]int{}
	for round := range mostNames {
		for _, file := range slices.Backward(files) {
			if names := declared[file]; round < len(names) && shown[file] == round && len(names[round])+len(" ()") <= room {
				shown[file], room = round+1, room-len(names[round])-len(" ()")
			}
		}
	}
	named := slices.Clone(files)
	for i, file := range files {
		if n := shown[file]; n > 0 {
			named[i] += " (" + strings.Join(declared[file][:n], ", ") + ")"
		}
	}
	return listing(files, named, budget)
}

// listing lists files by the labels given for them. A long list is grouped by folder, and then loses its oldest.
func listing(files, labels []string, budget int) Section {
	limit := budget / 3
	section := Section{Heading: FilesHeading, Items: bullets(labels)}
	if length(strings.Join(files, "\n"+bullet)) <= max(budget/16, 400) && length(section.String()) <= limit {
		return section
	}
	without := func(oldest int) Section {
		lines := byFolder(labels[oldest:])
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

// declaredNames matches the names after a file, and what follows them.
var declaredNames = text.Pattern(` \([A-Za-z_][\w, ]*\)([,}]|$)`)

// ListedFiles returns the files in the items of a section that [FileList] made.
func ListedFiles(items []string) []string {
	var files []string
	for _, item := range items {
		item = declaredNames().ReplaceAllString(strings.TrimPrefix(item, bullet), "$1")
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
