package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// session builds a made-up transcript in Claude Code's format.
type session struct {
	id, cwd, branch string
	clock           time.Time
	lines           []string
}

// newSession starts a session on a day, given as 2006-01-02.
func newSession(id, day string) *session {
	start, err := time.Parse(time.DateOnly, day)
	if err != nil {
		panic(err)
	}
	return &session{id: id, cwd: "/src/app", branch: "main", clock: start.Add(9 * time.Hour)}
}

// object is a JSON object.
type object = map[string]any

func (s *session) record(role string, content any) *session {
	n := len(s.lines)
	s.clock = s.clock.Add(time.Second)
	record := object{
		"type": role, "uuid": fmt.Sprintf("%s-%d", s.id, n), "parentUuid": nil, "sessionId": s.id,
		"timestamp": s.clock.Format(time.RFC3339), "cwd": s.cwd, "gitBranch": s.branch,
		"message": object{"role": role, "content": content},
	}
	if n > 0 {
		record["parentUuid"] = fmt.Sprintf("%s-%d", s.id, n-1)
	}
	line, err := json.Marshal(record)
	if err != nil {
		panic(err)
	}
	s.lines = append(s.lines, string(line)+"\n")
	return s
}

// says adds a message of the user's.
func (s *session) says(text string) *session { return s.record("user", text) }

// replies adds a message of the assistant's.
func (s *session) replies(text string) *session {
	return s.record("assistant", []object{{"type": "text", "text": text}})
}

// calls adds a tool call and its result.
func (s *session) calls(tool string, input object, output string, failed bool) *session {
	id := fmt.Sprintf("call-%s-%d", s.id, len(s.lines))
	s.record("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}})
	return s.record("user", []object{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}})
}

// runs adds a shell command that succeeds.
func (s *session) runs(command, output string) *session {
	return s.calls("Bash", object{"command": command}, output, false)
}

func (s *session) String() string { return strings.Join(s.lines, "") }

// save writes the session into the user's "transcripts" folder, and returns its path.
func (u *user) save(s *session) string {
	u.t.Helper()
	return u.write("transcripts/"+s.id+".jsonl", s.String())
}
