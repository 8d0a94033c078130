package host

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// This file finds a person's words in what Codex sends as a prompt.

func unwrapCodex(s string) string {
	if _, rest, closed := strings.Cut(s, "</INSTRUCTIONS>"); closed && strings.HasPrefix(s, "# AGENTS.md instructions") {
		s = rest
	}
	if strings.HasPrefix(s, "Automation: ") && strings.Contains(s, "\nAutomation ID: ") { // a schedule sends it again and again
		return ""
	}
	if words, ok := codexRequest(s, "## My request for Codex:"); ok {
		return words
	}
	// Only Codex's own heading is sure to be no person's.
	if text.HasAnyPrefix(s, "# Files mentioned by the user", "# Context from my IDE setup", "# Selected text:", "# Diff comments:", "# Browser comments:", "# In app browser:") {
		s, _ = codexRequest(s, "## My request:")
	}
	return s
}

func codexPlan(s string) (plan string, ok bool) {
	if strings.HasPrefix(s, "A previous agent produced the plan below") {
		_, plan, _ = strings.Cut(s, "implementation and verification.")
		return plan, true
	}
	return strings.CutPrefix(s, "PLEASE IMPLEMENT THIS PLAN:")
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

func (c *codexReader) isTyped(s string) bool { return c.b.Spoken(c.request(s)) != "" }

// answers adds the user's answers to questions that the agent did not wait for, if s holds them.
func (c *codexReader) answers(s string) bool {
	const name = "send_user_message_question_reply"
	if !strings.HasPrefix(s, "<"+name+">") {
		return false
	}
	var pairs []string
	for item := range jsonscan.Of([]byte(transcript.Element(s, name))).Items() {
		pairs = append(pairs, transcript.Answer(item.Get("question").Str(), item.Get("answer").Str()))
	}
	c.b.Whole.Text(memory.RoleUser, s)
	return c.b.User(strings.Join(pairs, ", "), memory.ViaAnswer, "")
}

// usersParts returns the text of each part of a message in the user's name. Newer
// versions label each part with its kind, and one that is the host's is left empty.
func usersParts(message jsonscan.Value) []string {
	content := message.Get("content")
	if content.Kind() != jsonscan.Array {
		return []string{transcript.TextOf(content)}
	}
	parts := slices.Collect(content.Items())
	kinds := slices.Collect(message.Get("internal_chat_message_metadata_passthrough").Get("content_item_kinds").Items())
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = transcript.TextOf(part)
		if len(kinds) != len(parts) {
			continue
		}
		if family, _, labelled := strings.Cut(kinds[i].Str(), "."); labelled && family != "user" && family != "compaction" {
			texts[i] = ""
		}
	}
	return texts
}
