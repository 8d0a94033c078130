package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/memory"
)

// saidLabel starts the agent's words among its calls.
const saidLabel = "Said: "

// latestWords is how many of the agent's last messages are kept even if they only announce a call.
const latestWords = 3

// progress returns what the agent has said and what its helpers have reported on
// a request that it has not finished, with its latest calls.
func progress(rows []memory.Row, calls []call) []memory.Entry {
	const mostWords, mostSteps = 80, 10
	if isFinished(rows) {
		return nil
	}
	var entries []memory.Entry
	said, steps := 0, 0
	for i := len(rows) - 1; i >= 0 && !isPrompt(&rows[i]) && said < mostWords; i-- {
		switch row := &rows[i]; row.Role {
		case memory.RoleAssistant:
			if text := reply(row.Text); text != "" && (said < latestWords || !onlyAnnounces(text)) {
				entries, said = append(entries, quoting(row, topicProgress, saidLabel+text)), said+1
			}
		case memory.RoleCall:
			c := calls[len(calls)-1]
			calls = calls[:len(calls)-1]
			if report := c.report(); report != "" {
				entries, said = append(entries, quoting(c.result, topicProgress, report)), said+1
			} else if step := c.describe(); step != "" && steps < mostSteps {
				entries, steps = append(entries, quoting(row, topicStep, step)), steps+1
			}
		}
	}
	slices.Reverse(entries)
	return entries
}

// report returns what a subagent handed back, if the call gave one a task.
func (c call) report() string {
	task, said := host.Report(c.Row, c.result)
	if task == "" || c.failed() {
		return ""
	}
	return "A subagent reported on " + span(excerpt(oneLine(task), lineChars/2)) + ":\n" + reply(said)
}

// turnEnded returns the entries once the turn that was under way in them is over.
// Its calls go, and of its words what a finished turn would keep.
func turnEnded(entries []memory.Entry) []memory.Entry {
	var kept []memory.Entry
	for _, e := range entries {
		switch said, own := strings.CutPrefix(e.Text, saidLabel); {
		case e.Topic == topicStep:
		case e.Topic != topicProgress:
			kept = append(kept, e)
		case own && isReport(said):
			e.Topic, e.Text = topicOutcome, said
			kept = append(kept, e)
		default:
			kept = append(kept, lasting(e)...)
		}
	}
	return kept
}
