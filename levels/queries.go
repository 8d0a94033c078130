package levels

import "github.com/mem-engine/mem/memory"

// The texts of the default questions are part of every memory's sha: rewording
// one makes every store read its whole history again.

const defaultSynthesis = "What must an engineer know before working on this project: " +
	"the user's rules, the commands that work, the decisions that stand, the pitfalls, and the work still open?"

// DefaultQueries returns the seven standing queries that a project has unless it sets its own.
func DefaultQueries() []Query {
	asked := func(id, text string, reads ...memory.Kind) Query {
		return Query{Question: memory.Question{ID: id, Text: text, Reads: reads}}
	}
	counted := func(id, text string) Query {
		return Query{Question: memory.Question{ID: id, Text: text}, Embedded: true}
	}
	return []Query{
		asked(memory.QueryRules, "What does the user want done always or never, and what have they corrected?",
			memory.KindUser),
		counted(memory.QueryCommands, "Which commands build, test, lint and run the project, as they last worked?"),
		asked(memory.QueryDecisions, "Which design choices stand, and for what reasons?",
			memory.KindUser, memory.KindClosing, memory.KindDocument),
		asked(memory.QueryPitfalls, "What failed or came as a surprise, and what was the cause or the fix?",
			memory.KindAssistant, memory.KindError),
		asked(memory.QueryOpenWork, "What was left unfinished or put off, and has not been done since?",
			memory.KindUser, memory.KindClosing),
		counted(memory.QueryCodeMap, "Which files are worked on most, and what for?"),
		counted(memory.QueryTimeline, "What was done when?"),
	}
}
