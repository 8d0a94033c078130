package host

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/internal/userfile"
)

var gemini = Host{
	Title: "Gemini CLI",
	Model: &geminiModel,
	Setup: geminiSetup,
	Discovery: Discovery{
		Places:     placeIn(geminiFolder, "tmp", "*/chats/*.jsonl", "*/chats/*/*.jsonl", "*/chats/*.json"),
		Locate:     locateGemini,
		IsSubagent: func(path string) bool { return filepath.Base(filepath.Dir(filepath.Dir(path))) == "chats" },
	},
	Format: transcript.Format{
		Name:     "gemini",
		IsRecord: isGemini,
		NewReader: func(b *transcript.Builder) transcript.Reader {
			return &geminiReader{b: b, byID: map[string]int{}, byText: map[string]int{}}
		},
		Refusal: geminiRefusal,
		Hidden:  ".gemini", SideFiles: []string{"logs.json", "projects.json", ".project_root"}, SideFolders: []string{"tool-outputs"},
		IsSide: func(path string, siblings []string) bool {
			name := filepath.Base(path) // a session that was resumed goes on in a .jsonl twin
			return strings.HasPrefix(name, "session-") && strings.HasSuffix(name, ".json") && slices.Contains(siblings, name+"l")
		},
		Injected: transcript.Injected{
			Elements: []string{"hook_context", "session_context"},
			Starts:   []string{"<session_context>", "<hook_context>", "This is the Gemini CLI. We are setting up", "System: Please continue."},
			OwnStarts: []string{
				"Please continue.\n", "System: Potential loop detected", "I ran the following shell command:\n```sh", "You are an AI agent that brings the power of Gemini",
				"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
			},
			Summaries: []string{"<state_snapshot>"},
			Unwrap: func(s string) string {
				if strings.HasPrefix(s, "User steering update:\n<user_input>") { // typed while the agent worked
					return transcript.Element(s, "user_input")
				}
				const end = "--- End of content ---"
				s, files, _ := strings.Cut(s, "--- Content from referenced files ---") // each @file follows
				if i := strings.LastIndex(files, end); i >= 0 {
					s += files[i+len(end):]
				}
				return s
			},
		},
	},
}

// geminiRefusal knows the one refusal that can have words with it, which is that of a plan.
func geminiRefusal(tool, output string) (notice, words string) {
	if words, ok := strings.CutPrefix(output, "Plan rejected. User feedback: "); ok && tool == "exit_plan_mode" {
		words, _, _ = strings.Cut(words, "\n\nThe plan is stored at: ")
		return "Plan rejected.", words
	}
	return output, ""
}

func geminiFolder(u User) string { return filepath.Join(u.folder("GEMINI_CLI_HOME", ""), ".gemini") }

// locateGemini finds the working folders that Gemini CLI's digests and short names stand for.
func locateGemini(u User, sessions []*transcript.Header, folders []string) {
	folderOf := map[string]string{} // by digest and by short name
	// Older versions keep no such file.
	for folder, name := range setting(filepath.Join(geminiFolder(u), "projects.json"), "projects").Members() {
		folderOf[name.Str()] = folder.Str()
	}
	marks := place(geminiFolder(u), "tmp", "*/.project_root")
	for _, path := range marks.files() {
		if root, _ := userfile.Read(path); len(root) > 0 {
			folderOf[filepath.Base(filepath.Dir(path))] = strings.TrimSpace(string(root))
		}
	}
	here, _ := os.Getwd()
	for _, folder := range slices.Concat(folders, slices.Collect(maps.Values(folderOf)), []string{here}) {
		digest := sha256.Sum256([]byte(folder))
		folderOf[hex.EncodeToString(digest[:])] = folder
	}
	for _, s := range sessions {
		name, _, _ := strings.Cut(strings.TrimPrefix(s.Path, marks.Dir)[1:], string(filepath.Separator))
		s.Dir = cmp.Or(folderOf[s.ProjectHash], folderOf[name])
	}
}
