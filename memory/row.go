package memory

import "time"

// Role says whose words a row holds.
type Role string

// The roles of a row.
const (
	RoleUser      Role = "user"      // a person's own words, and nothing else
	RoleAssistant Role = "assistant" // an agent's prose, including what it tells a subagent
	RolePlan      Role = "plan"      // a plan that the agent wrote and the user approved
	RoleCall      Role = "call"      // a tool call
	RoleResult    Role = "result"    // a tool's output
	RoleSummary   Role = "summary"   // the host's own compaction summary
	RoleNote      Role = "note"      // something that an agent asked mem to remember
	RoleDocument  Role = "document"  // a section of a Markdown or text file
	RoleCommit    Role = "commit"    // a commit message
)

// Via says where a user's words were found, when they were not an ordinary prompt.
type Via string

// The places where a user's words hide.
const (
	ViaRejection Via = "rejection" // typed while refusing a tool call
	ViaAnswer    Via = "answer"    // answers to the agent's questions, as "question"="answer" pairs
	ViaQueue     Via = "queue"     // typed while the agent was working
	ViaCommand   Via = "command"   // the arguments of a slash command
)

// Action is what a tool call does, whatever its host calls the tool.
type Action string

// The actions of a tool call. Any other tool has the empty action.
const (
	ActionRun    Action = "run"    // a shell command; the call's text is the command line
	ActionEdit   Action = "edit"   // writes, changes or deletes the files in Paths
	ActionRead   Action = "read"   // reads the files in Paths
	ActionSearch Action = "search" // looks for text or files
	ActionTodo   Action = "todo"   // sets the to-do list; the text has a "[ ] " or "[x] " line for each item
)

// Row is one thing said or done: a node of level 0.
type Row struct {
	// SHA is the value of [Row.Sum].
	SHA  SHA    `json:"sha,omitempty"`
	Role Role   `json:"role,omitempty"`
	Text string `json:"text"`
	// Origin tells equal texts apart. It is the host's record id and block
	// index, else a digest of the timestamp and the origin of the row before.
	Origin string `json:"origin"`

	// Time is in UTC, and zero where the source has none.
	Time    time.Time `json:"time,omitzero"`
	Session string    `json:"session,omitempty"`
	Host    string    `json:"host,omitempty"`
	Branch  string    `json:"branch,omitempty"`
	// Dir is the agent's working folder.
	Dir string `json:"dir,omitempty"`
	// Source and Line, counted from 1, say where the row was first read.
	Source string `json:"source,omitempty"`
	Line   int    `json:"line,omitempty"`

	Via Via `json:"via,omitempty"`
	// Closing marks the assistant's last message before the user's next.
	Closing bool `json:"closing,omitempty"`
	// Subagent marks the rows of a conversation between two agents.
	Subagent bool `json:"subagent,omitempty"`

	// Tool, CallID and Action are set on a call and on its result.
	Tool   string `json:"tool,omitempty"`
	CallID string `json:"call_id,omitempty"`
	Action Action `json:"action,omitempty"`
	// Paths are the files that a call names, relative to Dir when inside it.
	Paths []string `json:"paths,omitempty"`
	// Removed are those of them that an edit deletes or moves away.
	Removed []string `json:"removed,omitempty"`
	// Failed marks the result of a call that failed or was refused.
	Failed bool `json:"failed,omitempty"`
}

// Sum computes the row's sha from its role, text and origin. Where the row was
// read stays out, so that the copies in a forked session are one row.
func (r *Row) Sum() SHA {
	return Digest("mem/row/1", string(r.Role), string(Digest(r.Text)), r.Origin)
}

// Kind is a class of rows that a question may read.
type Kind string

// The kinds of rows. A row can be of several.
const (
	KindUser      Kind = "user"
	KindAssistant Kind = "assistant"
	KindClosing   Kind = "closing"
	KindCall      Kind = "call"
	KindResult    Kind = "result"
	KindError     Kind = "error"
	KindDocument  Kind = "document"
)

// Is reports whether the row is of the given kind. It looks only at Role,
// Closing and Failed.
func (r *Row) Is(kind Kind) bool {
	switch kind {
	case KindUser:
		return r.Role == RoleUser
	case KindAssistant:
		return r.Role == RoleAssistant || r.Role == RoleNote
	case KindClosing:
		return r.Closing || r.Role == RolePlan || r.Role == RoleNote
	case KindCall:
		return r.Role == RoleCall
	case KindResult:
		return r.Role == RoleResult
	case KindError:
		return r.Role == RoleResult && r.Failed
	case KindDocument:
		return r.Role == RoleDocument || r.Role == RoleCommit
	}
	return false
}
