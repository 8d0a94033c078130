package discover

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/userfile"
)

const aiderHistory = ".aider.chat.history.md"

// candidate is a file that lies where a host keeps transcripts.
type candidate struct {
	Transcript
	// projectHash is Gemini CLI's digest of the working folder.
	projectHash string
	// readable is false for a file that holds no session, or none yet.
	readable bool
}

func (f Finder) claudeProjects() string { return filepath.Join(f.Hosts.Claude, "projects") }
func (f Finder) codexSessions() string  { return filepath.Join(f.Hosts.Codex, "sessions") }
func (f Finder) codexArchive() string   { return filepath.Join(f.Hosts.Codex, "archived_sessions") }
func (f Finder) piSessions() string     { return filepath.Join(f.Hosts.Pi, "sessions") }
func (f Finder) geminiProjects() string { return filepath.Join(f.Hosts.Gemini, "tmp") }
func (f Finder) opencodeDB() string     { return filepath.Join(f.Hosts.Opencode, "opencode.db") }

func (f Finder) places() []string {
	return []string{f.claudeProjects(), f.codexSessions(), f.codexArchive(), f.geminiProjects(), f.piSessions(), f.opencodeDB()}
}

// scan returns the transcripts of all hosts. Folders are the known projects'
// own: aider writes into them, and Gemini CLI names them only by a digest.
func (f Finder) scan(ctx context.Context, folders []string) (Transcripts, error) {
	claude, gemini := claudeFiles(f.claudeProjects()), geminiFiles(f.geminiProjects())
	files := slices.Concat(claude, gemini, jsonlUnder(f.codexSessions(), 3), jsonlUnder(f.codexArchive(), 3), jsonlUnder(f.piSessions(), 1))
	if err := readHeaders(ctx, f.Home, files); err != nil {
		return nil, err
	}
	files = append(files, opencodeSessions(f.opencodeDB())...)

	for _, file := range files {
		folders = append(folders, file.Origin.Dir)
	}
	slices.Sort(folders)
	folders = slices.DeleteFunc(slices.Compact(folders), func(dir string) bool { return !filepath.IsAbs(dir) })
	placeClaude(claude, folders)
	f.placeGemini(gemini, folders)
	files = append(files, aiderFiles(folders)...)

	var all Transcripts
	for _, file := range files {
		if file.readable && (f.Skip == nil || !f.Skip(file.Origin.Dir)) {
			all = append(all, file.Transcript)
		}
	}
	return all, nil
}

// list returns the names of the folders in dir and of all else, each in order.
// A folder that is missing or closed to the user is empty.
func list(dir string) (folders, files []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		isDir, isFile := entry.IsDir(), entry.Type().IsRegular()
		if entry.Type()&os.ModeSymlink != 0 {
			info, err := os.Stat(filepath.Join(dir, entry.Name()))
			isDir, isFile = err == nil && info.IsDir(), err == nil && info.Mode().IsRegular()
		}
		if isDir {
			folders = append(folders, entry.Name())
		} else if isFile {
			files = append(files, entry.Name())
		}
	}
	return folders, files
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

func newCandidate(dir, name string) *candidate {
	return &candidate{Transcript: Transcript{Path: filepath.Join(dir, name)}}
}

// jsonlUnder returns the JSONL files down to a depth below dir. Where a file is
// there both plain and compressed, the plain one counts.
func jsonlUnder(dir string, depth int) []*candidate {
	var found []*candidate
	folders, files := list(dir)
	for _, name := range files {
		plain, compressed := strings.CutSuffix(name, ".zst")
		if strings.HasSuffix(plain, ".jsonl") && (!compressed || !has(files, plain)) {
			found = append(found, newCandidate(dir, name))
		}
	}
	for _, name := range folders {
		if depth > 0 {
			found = append(found, jsonlUnder(filepath.Join(dir, name), depth-1)...)
		}
	}
	return found
}

func claudeFiles(root string) []*candidate {
	var found []*candidate
	projects, _ := list(root)
	for _, name := range projects {
		dir := filepath.Join(root, name)
		folders, files := list(dir)
		for _, name := range files {
			session, ok := strings.CutSuffix(name, ".jsonl")
			if !ok {
				continue
			}
			file := newCandidate(dir, name)
			if subagents := filepath.Join(dir, session, "subagents"); has(folders, session) && exists(subagents) {
				file.Subagents = subagents
			}
			found = append(found, file)
		}
	}
	return found
}

// placeClaude corrects the working folder of transcripts that were moved along
// with their project. Claude Code names a transcript's folder after the working
// folder, but several can have one name, so the transcript's word comes first.
func placeClaude(files []*candidate, folders []string) {
	named := map[string]string{}
	for _, folder := range folders {
		named[claudeName(folder)] = folder
	}
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file.Path))
		if folder, ok := named[name]; ok && claudeName(file.Origin.Dir) != name && !exists(file.Origin.Dir) {
			file.Origin.Dir = folder
		}
	}
}

// claudeName has a hyphen for each UTF-16 unit of dir that is not an ASCII letter or digit.
func claudeName(dir string) string {
	name := make([]byte, 0, len(dir))
	for _, r := range dir {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			name = append(name, byte(r))
		} else {
			name = append(name, "--"[:max(1, utf16.RuneLen(r))]...)
		}
	}
	return string(name)
}

func geminiFiles(root string) []*candidate {
	var found []*candidate
	projects, _ := list(root)
	for _, name := range projects {
		dir := filepath.Join(root, name, "chats")
		found = append(found, jsonlUnder(dir, 1)...)
		_, files := list(dir)
		for _, name := range files {
			// A session that was resumed goes on in a .jsonl twin.
			if strings.HasSuffix(name, ".json") && !has(files, name+"l") {
				found = append(found, newCandidate(dir, name))
			}
		}
	}
	return found
}

// placeGemini finds the working folders that Gemini CLI's digests stand for.
func (f Finder) placeGemini(files []*candidate, folders []string) {
	if len(files) == 0 {
		return
	}
	var register struct {
		Projects map[string]string `json:"projects"` // short names, by folder
	}
	data, _ := userfile.Read(filepath.Join(f.Hosts.Gemini, "projects.json"))
	_ = json.Unmarshal(data, &register) // Older versions keep no such file.
	folderOf := map[string]string{}     // by digest and by short name
	for folder, name := range register.Projects {
		folderOf[name] = folder
	}
	projects, _ := list(f.geminiProjects())
	for _, name := range projects {
		if root, _ := userfile.Read(filepath.Join(f.geminiProjects(), name, ".project_root")); len(root) > 0 {
			folderOf[name] = strings.TrimSpace(string(root))
		}
	}
	here, _ := os.Getwd()
	for _, folder := range slices.Concat(folders, slices.Collect(maps.Values(folderOf)), []string{here}) {
		digest := sha256.Sum256([]byte(folder))
		folderOf[hex.EncodeToString(digest[:])] = folder
	}
	for _, file := range files {
		name, _, _ := strings.Cut(strings.TrimPrefix(file.Path, f.geminiProjects())[1:], string(filepath.Separator))
		file.Origin.Dir = cmp.Or(folderOf[file.projectHash], folderOf[name])
	}
}

func aiderFiles(folders []string) []*candidate {
	var found []*candidate
	for _, dir := range folders {
		if file := newCandidate(dir, aiderHistory); exists(file.Path) {
			file.Origin, file.readable = project.Origin{Dir: dir}, true
			found = append(found, file)
		}
	}
	return found
}

// isSubagent reports whether a transcript lies where hosts put those of subagents.
func isSubagent(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "agent-") || filepath.Base(filepath.Dir(filepath.Dir(path))) == "chats"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
