package host

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// outcome is [transcript.Vocabulary.Outcome].
func outcome(action memory.Action, output string, failed bool) (string, bool) {
	refused := action != memory.ActionRead && strings.HasSuffix(output, "rejected by user") && len(output) < 60
	if message, ok := strings.CutPrefix(output, "<tool_use_error>"); ok {
		output = strings.TrimSuffix(message, "</tool_use_error>")
	}
	return output, failed || refused
}

// Report returns the task that a call gave to a subagent, or "" if it gave none, and what that handed back.
func Report(call, result *memory.Row) (task, report string) {
	if result == nil || argument(call, "prompt") == "" {
		return "", ""
	}
	report, _, _ = strings.Cut(result.Text, "\n<") // a host appends its accounts in tags
	return argument(call, "description"), report
}

// proposedPlan is what a call asks the user to approve.
type proposedPlan string

// approval takes the plan from the host's notice if it is there, since the user may have edited it.
func (p proposedPlan) approval(output string) (notice, plan string) {
	if !strings.HasPrefix(output, "User has approved") {
		return output, ""
	}
	notice, heading, ok := strings.Cut(output, "## Approved Plan")
	if _, plan, _ = strings.Cut(heading, "\n"); !ok {
		plan = string(p)
	}
	return notice, plan
}

// questions are what a call asks the user, by the ids that the answers use.
type questions map[string]string

func questionsIn(input jsonscan.Value) questions {
	asked := questions{}
	for i, question := range slices.Collect(input.Get("questions").Items()) {
		asked[cmp.Or(question.Get("id").Str(), strconv.Itoa(i))] = question.Get("question").Str()
	}
	return asked
}

func (q questions) answers(output string) (string, bool) {
	for _, lead := range [...]string{"User has answered your questions:", "Your questions have been answered:"} {
		if pairs, ok := strings.CutPrefix(output, lead); ok {
			if i := strings.LastIndex(pairs, ". You can now continue"); i >= 0 {
				pairs = pairs[:i]
			}
			return pairs, true
		}
	}
	var pairs []string
	for id, answer := range jsonscan.Of([]byte(output)).Get("answers").Members() { // anything but JSON has none
		if list := answer.Get("answers"); list.Exists() {
			answer = list
		}
		pairs = append(pairs, transcript.Answer(q[id.Str()], strings.ReplaceAll(transcript.TextOf(answer), "\n", ", ")))
	}
	return strings.Join(pairs, ", "), len(pairs) > 0
}
