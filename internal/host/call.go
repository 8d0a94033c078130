package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// Call is what a host tells a hook. Any part may be missing.
type Call struct {
	// Host is the caller's name, and Event its word for what happened.
	Host, Event              string
	Session, Transcript, Dir string
	Occasion                 Occasion
	// Manual says that the user asked for the compaction.
	Manual bool
	// Time is when it happened, for a host that writes late or may report it twice.
	Time   time.Time
	Prompt string
	// Command is a shell command that has ended, and Output what it printed.
	Command, Output string
	// MayBeIgnored says that the host does not promise to pass on an answer to this call.
	MayBeIgnored bool
}

// Occasion is why a session starts.
type Occasion string

// The occasions, in the hosts' words. Any other is a fresh start.
const (
	Resumed   Occasion = "resume"
	Forked    Occasion = "fork"
	Compacted Occasion = "compact"
)

// ReadCall reads a hook's input. The caller is told by that input, and not by
// the file that named the hook, since some hosts run another's hooks.
func ReadCall(data []byte, u User) (Call, error) {
	input, err := new(jsonscan.Parser).Parse(data)
	if err == nil && input.Kind() != jsonscan.Object {
		err = errors.New("it is no JSON object")
	}
	if err != nil {
		return Call{}, err
	}
	c := Call{
		Event: input.Get("hook_event_name").Str(), Session: input.Get("session_id").Str(),
		Transcript: input.Get("transcript_path").Str(), Dir: input.Get("cwd").Str(),
		Occasion: Occasion(input.Get("source").Str()), Manual: input.Get("trigger").Is("manual"),
		Prompt: input.Get("prompt").Str(), Command: input.Get("tool_input").Get("command").Str(),
	}
	if h := caller(input, c.Session, u); h != nil {
		c.Host = h.Name
		h.ReadCall(input, u, &c)
	}
	return c, nil
}

func caller(input jsonscan.Value, session string, u User) *Host {
	// A plugin of mem's own says which host it is in.
	if h := Named(input.Get("mem_plugin").Str()); h != nil && h.Plugin != "" {
		return h
	}
	for _, h := range All {
		if h.IsCall != nil && h.IsCall(input) {
			return h
		}
	}
	// A variable may be inherited from another session, unless it has this one's id.
	for _, h := range All {
		if h.IsCall != nil && session != "" && u.variable(h.SessionVariable) == session {
			return h
		}
	}
	return nil
}

// bothStreams returns the output of a command whose result has the two apart.
func bothStreams(result jsonscan.Value) string {
	return strings.Trim(result.Get("stdout").Str()+"\n"+result.Get("stderr").Str(), "\n")
}

// Caller returns the host that made the call. One that mem does not know is
// taken to follow the contract that most do, and to load no file by itself.
func (c Call) Caller() *Host {
	return cmp.Or(Named(c.Host), &Host{Setup: Setup{StartsAfterCompaction: true}})
}

// Answer writes the output that gives text to the model. The argument is that of `mem hook`.
func (c Call) Answer(w io.Writer, argument, text string) error {
	if text == "" {
		return nil
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if key := c.Caller().ContextKey; key != "" {
		return encoder.Encode(map[string]string{key: text})
	}
	type specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	usual := map[string]string{SessionStart: "SessionStart", BeforePrompt: "BeforeAgent", AfterTool: "PostToolUse"}
	return encoder.Encode(map[string]specific{"hookSpecificOutput": {cmp.Or(c.Event, usual[argument]), text}})
}
