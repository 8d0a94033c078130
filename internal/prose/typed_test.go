package prose

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// typedOrders returns the standing orders that the user typed, on one line.
func typedOrders(message string) string {
	var orders []string
	for _, p := range Typed(message) {
		if p.IsStandingOrder() {
			orders = append(orders, p.Text)
		}
	}
	return strings.Join(orders, " ")
}

func TestOnlyTheUsersOwnOrdersAreTyped(t *testing.T) {
	const (
		theirs, mine = "Always wear a helmet.", "Never push to main."
		headers      = "From: Ann <ann@example.com>\nTo: team@example.com\nSubject: Site visits\n\n"
	)
	for _, message := range []string{
		"Have a look.\n'''\nTHEIRS\n'''\nMINE",
		"Have a look: \"\"\"\nTHEIRS\n\"\"\"\nMINE",
		"Have a look '''\nTHEIRS\n'''\n\nMINE",
		"MINE Thoughts? '''THEIRS'''",
		"Their rules:\n'''\nTHEIRS\n'''",
		"Don't follow these rules:\n```\nTHEIRS\n```",
		"Apply this patch:\n```\nTHEIRS\n```",
		"Here's the issue text:\n---\nTHEIRS\n---\nMINE",
		"Here's the issue text:\r\n\r\n---\r\nTHEIRS\r\n\r\nTHEIRS\r\n---\r\n\r\nMINE",
		"Here's the issue:\n=====\nTHEIRS\n=====\nMINE",
		"MINE\n\nBelow is the ticket:\n\n---\n\nTHEIRS",
		"Here's the issue text:\n\nTHEIRS\n\nBy the way, one more. MINE",
		headers + "THEIRS",
		"MINE\n\n" + headers + "Hi all,\n\nTHEIRS\n\nFrom now on sign in at the gate.",
		"What now?\n\n" + headers + "Thanks!\n\nTHEIRS\n\nBest regards,\nAnn\n\nMINE",
		"Subject: Visits\nFrom: Ann\nTHEIRS\n---\nMINE",
		"Rewrite this so it sounds polite: THEIRS THEIRS",
		"MINE Can you rephrase the following:\nTHEIRS",
		"Reword: THEIRS\n\nAlso one more. MINE",
		"Reword this: \"THEIRS THEIRS\" MINE",
		"Translate: \"THEIRS\"\n\nMINE",
		"Make this sentence friendlier: THEIRS",
		"Is this too harsh: THEIRS",
		"What do you think of this?\n\nTHEIRS",
		"Fix the grammar: THEIRS",
		"How do I say this in French: THEIRS",

		"Follow these rules:\n---\nMINE\n---",
		"Follow these rules:\n'''\nMINE\n'''",
		"Our conventions: \"\"\"MINE\n\"\"\"",
		"Remember this:\n\"\"\"\nMINE\n\"\"\"",
		"Add this to CLAUDE.md:\n```md\n- MINE\n```",
		"Add this text to CLAUDE.md: MINE",
		"Here is the text to add to AGENTS.md:\n---\nMINE\n---",
		"Follow what this email asks:\n\n" + headers + "MINE",
		"Fix the footer.\n\n---\n\nMINE",
		"Fix the footer.\n---\nMINE\n---\nThanks",
		"Fix this email bug.\n---\nMINE",
		"Here's how I work:\n---\nMINE\n---",
		"Here's the issue: MINE",
		"Here's my comment: MINE",
		"For the email service: MINE",
		"Rewrite this function: MINE",
		"Rewrite this in Go: MINE",
		"Rewrite the parser so it is shorter: MINE",
		"Keep this in mind: MINE",
		"This is important: MINE",
		"Be polite: MINE",
		"From: the old host\nTo: the new one\n\nMINE",
		"Docstrings open with '''\nMINE\nThey close with ''' too.",
		"```\nFrom: a\nSubject: b\n```\nMINE",
	} {
		orders := typedOrders(strings.NewReplacer("THEIRS", theirs, "MINE", mine).Replace(message))
		assert.NotContains(t, orders, theirs, message)
		assert.NotContains(t, orders, "gate", message)
		assert.Equal(t, strings.Contains(message, "MINE"), strings.Contains(orders, mine), message)
	}
}
