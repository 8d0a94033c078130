package host

import (
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// This file finds a person's words in what Codex sends as a prompt.

func unwrapCodex(s string) string {
	if strings.HasPrefix(s, "# AGENTS.md instructions") {
		_, s, _ = strings.Cut(s, "</INSTRUCTIONS>")
	}
	if words, ok := codexRequest(s, "## My request for Codex:"); ok {
		return words
	}
	// Only Codex's own heading is sure to be no person's.
	if text.HasAnyPrefix(s, "# Files mentioned", "# Context from my IDE", "# Selected text:", "# Diff comments:", "# Browser comments:", "# In app browser:") {
		s, _ = codexRequest(s, "## My request:")
	}
	return s
}

// codexRequest returns the words of a person in a prompt that has the given heading:
// the comments that they made on a diff or a page, and all that follows the heading.
func codexRequest(s, heading string) (words string, ok bool) {
	i := strings.LastIndex("\n"+s, "\n"+heading)
	if i < 0 {
		return "", false
	}
	var parts []string
	if context := s[:i]; text.ContainsAny(context, "# Diff comments:", "# Browser comments:") {
		for _, comment := range strings.Split(context, "\nComment:\n")[1:] {
			comment, _, _ = strings.Cut(comment, "\n#")
			parts = append(parts, strings.TrimSpace(comment))
		}
	}
	return strings.Join(append(parts, strings.TrimSpace(s[i+len(heading):])), "\n\n"), true
}

// request returns a prompt less whatever block Codex put before it.
func (c *codexReader) request(s string) string {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "<realtime_delegation>") { // the user spoke, and a voice model passed it on
		return transcript.Element(s, "input")
	}
	if words, ok := codexRequest(s, "## My request:"); ok && text.HasAnyPrefix(s, "#", "<") {
		return words
	}
	return s
}

// answers adds the user's answers to questions that the agent did not wait for, if s holds them.
func (c *codexReader) answers(s string) bool {
	const name = "send_user_message_question_reply"
	if !strings.HasPrefix(s, "<"+name+">") {
		return false
	}
	list, _ := new(jsonscan.Parser).Parse([]byte(transcript.Element(s, name))) // anything else has no answers
	var pairs []string
	for item := range list.Items() {
		pairs = append(pairs, transcript.Answer(item.Get("question").Str(), item.Get("answer").Str()))
	}
	c.b.Whole.Text(memory.RoleUser, s)
	return c.b.User(strings.Join(pairs, ", "), memory.ViaAnswer, "")
}
