package chat

import (
	"fmt"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/loop"
)

// badReply says what is wrong with one reply, in words that can be passed on to the model.
type badReply string

func (b badReply) Error() string { return fmt.Sprintf("%v: %s", loop.ErrBadReply, string(b)) }
func (badReply) Unwrap() error   { return loop.ErrBadReply }

const (
	errCutOff        badReply = "it was cut off"
	errEmpty         badReply = "it was empty"
	errOnlyReasoning badReply = "it held reasoning and no answer"
	errRefusal       badReply = "it was a refusal, a greeting or an error message"
)

// answerOf returns a model's output without the reasoning that leads it, and
// reports whether there was any.
func answerOf(output string) (answer string, reasoned bool, err error) {
	answer = strings.TrimSpace(output)
	for _, name := range []string{"think", "thinking", "reasoning"} {
		opening, closing := "<"+name+">", "</"+name+">"
		for strings.HasPrefix(answer, opening) {
			_, rest, _ := strings.Cut(answer, closing)
			answer, reasoned = strings.TrimSpace(rest), true
		}
	}
	// Some templates put the opening tag in the prompt, so that only the closing
	// one comes back. In the middle of a line it is something that the answer says.
	if before, rest, ok := strings.Cut(answer+"\n", "</think>\n"); ok && !strings.Contains(before, "<think>") {
		answer, reasoned = strings.TrimSpace(rest), true
	}
	switch {
	case len(answer) < 300 && !strings.Contains(answer, "</") && prose.IsSmallTalk(answer):
		return "", reasoned, errRefusal
	case answer != "":
		return answer, reasoned, nil
	case reasoned:
		return "", true, errOnlyReasoning
	default:
		return "", false, errEmpty
	}
}
