package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mem-engine/mem/internal/text"
)

// IsStandingOrder reports whether the sentence says in so many words that it is to
// last: "always", "never" or "from now on", with a verb of command. This is a matter
// of grammar, so that no such order depends on what the scorer happened to learn.
func (s Sentence) IsStandingOrder() bool { return s.orderAt() >= 0 }

// RequiresOfAThing reports whether a standing order says how a thing must behave, as "the
// list should always be sorted" does, and not what the agent is to do.
func (s Sentence) RequiresOfAThing() bool {
	at := s.orderAt()
	return at > 1 && isOneOf(s.Words[at-1], " should must shall ") && !isOneOf(s.Words[at-2], " we you i ")
}

// orderAt returns the index of the word that makes the sentence a standing order, or -1.
func (s Sentence) orderAt() int {
	if !s.Has(Standing) || s.Asks() && !s.Starts(Request) {
		return -1
	}
	for i, w := range s.Words {
		switch {
		case w.Cues&Standing == 0:
		case slices.ContainsFunc(s.Words[:i], func(w Word) bool { return w.Cues&Hedge != 0 }) && !s.Starts(Request):
		case w.Text != "always" && w.Text != "never":
			return i
		case i+1 < len(s.Words) && isBareVerb(s.Words[i+1]) && (w.Opens || i > 0 && leadsToOrder(s.Words[:i])):
			return i
		}
	}
	return -1
}

// orderClause returns the index of the word that opens the clause with a standing order, or 0.
func (s Sentence) orderClause() int {
	at := s.orderAt()
	for at > 0 && !s.Words[at].Opens {
		at--
	}
	return max(0, at)
}

// leadsToOrder reports whether an "always" after these words commands, as in "you must
// always", and does not describe, as in "the tests always".
func leadsToOrder(words []Word) bool {
	last := len(words) - 1
	switch words[last].Text {
	case "should", "must", "shall", "please", "pls", "we", "you", "let's", "lets", "just", "ever":
		return true
	case "and", "but", "so":
		return last == 0 || words[0].Opens && words[0].Cues&Person == 0 && isBareVerb(words[0]) || words[last].Opens
	case "to":
		return last > 0 && !slices.Contains([]string{"seems", "seem", "appears", "used", "tends", "tend", "going"}, words[last-1].Text)
	}
	return false
}

// isBareVerb reports whether a word could be a verb of command. "Fails", "failed" and
// "seen" cannot, and nobody is ordered to "get" or "forget".
func isBareVerb(w Word) bool {
	const (
		lookInflected = " embed feed seed proceed exceed speed bring ping alias focus string enable disable "
		neverOrdered  = " mind again the same get see hit hear forget happen seem fail crash know want end true false null empty latest "
	)
	_, irregular := irregulars()[w.Text]
	switch {
	case w.Kind != Plain:
		return w.Kind == Name && !strings.Contains(w.Text, "ed/") // "always `git pull` first", and not "never stored/logged/sent"
	case isOneOf(w, lookInflected) || strings.HasSuffix(w.Text, "ss"):
		return true
	case w.Text == "do" || w.Text == "be" || w.Text == "have" || w.Text == "ever":
		return true
	case irregular || isFunctionWord(w.Text) || isOneOf(w, neverOrdered):
		return false
	}
	return !slices.ContainsFunc([]string{"s", "ed", "ing", "ible", "able"}, func(ending string) bool { return strings.HasSuffix(w.Text, ending) })
}

// AsksForWork reports whether a user's sentence asks for a change: an order or a polite
// request, in any language, that is neither a standing one nor only to look.
func (s Sentence) AsksForWork() bool {
	if len(s.Words) == 0 || s.IsStandingOrder() || s.Asks() && !s.Starts(Request) ||
		s.Before(min(3, len(s.Words)-1)).Says("review", "check", "read", "look", "explain", "commit", "tell", "research") {
		return false
	}
	return s.Starts(Request|Directive|Intent|Removal) || s.Has(Norm) && !s.Has(Person) ||
		s.Words[0].Kind == Plain && isBareVerb(s.Words[0]) && !s.Has(Person|Copula|Negation)
}

// Instructs reports whether a user's sentence tells the agent to do something, and does not
// only report, ask or point. Of another language it cannot tell.
func (s Sentence) Instructs() bool {
	if s = s.Trimmed(); len(s.Words) == 0 || s.Asks() && !s.Starts(Request) {
		return false
	}
	if !isASCII(s.Text) && !s.Has(Stop) || s.Insists() || s.Starts(Request|Directive|Intent|Removal) {
		return true
	}
	return !s.Starts(Question) && slices.ContainsFunc(s.Clauses(), func(clause []Word) bool {
		return len(clause) > 1 && clause[0].Kind == Plain && isBareVerb(clause[0]) && (clause[0].At == 0 || s.Starts(Condition)) && !isReport(clause)
	})
}

// isReport reports whether a clause's first words are a subject, as in "the build is red", "deploy
// job has failed" and "bot requested changes": no article comes between them and a verb.
func isReport(clause []Word) bool {
	for i, w := range clause[1:] {
		last := i == len(clause)-2
		switch {
		case isOneOf(w, " is are was were has have had "), last && isOneOf(w, " failed fails failing broke "), i == 0 && w.Text == "requested":
			return true
		case !w.Substantial(), isOneOf(clause[0], " check verify confirm assume remember note "): // which a whole clause may follow
			return false
		}
	}
	return false
}

// GivesWayRound reports whether a sentence ends in advice, as in "…, so pass --force".
func (s Sentence) GivesWayRound() bool {
	for i, w := range s.Words {
		if w.Text == "so" && s.From(i+1).SaysFirst("use", "pass", "set", "run", "take", "call", "keep", "avoid", "always", "never", "don't") {
			return true
		}
	}
	return false
}

// IsChore reports whether a request only moves a session along, as "commit and push the changes" does.
func (s Sentence) IsChore() bool {
	return !s.Has(Negation|Standing) && (s.Terms().Within(chores()) || s.isJapaneseChore() || s.isGitCommand())
}

// isGitCommand knows a line such as "git push origin --delete topic", typed for the agent to run.
func (s Sentence) isGitCommand() bool {
	return strings.HasPrefix(strings.TrimPrefix(s.Text, "`"), "git ") && !s.Has(Norm|Copula) && !s.Says("before", "after", "when", "first", "instead")
}

// isJapaneseChore looks at the words between the endings and particles, which are in hiragana.
func (s Sentence) isJapaneseChore() bool {
	isEnding := func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }
	for word := range strings.FieldsFuncSeq(s.Text, func(r rune) bool { return isEnding(r) || !unicode.IsLetter(r) }) {
		if !isJapaneseChore(word) && !chores().Has(stemTerm(strings.ToLower(word))) {
			return false
		}
	}
	return strings.ContainsFunc(s.Text, IsUnspaced) && !text.ContainsAny(s.Text, "ない", "ません", "るな") // which forbid
}

var isJapaneseChore = text.Set(`コミット プッシュ マージ レビュー レビュー対応 対応 確認 修正 作成 実装 調査 内容 原因 全 進 続 願 下 教`)

var chores = wordList(`commit push pull request pr create open merge branch new changes change remote main master github git
	full suite ci actions description comment comments existing both continue proceed go ahead fix implement plan review check run tests issue issues investigate failing great nice
	latest made far repo retry try rebase work things current sync amend execute report findings`)

// OrdersRelease reports whether a request is only to ship the work. However often a user
// asks for that, it is theirs to ask.
func (s Sentence) OrdersRelease() bool {
	return !s.Insists() && s.Terms().Without(shipping()).Within(chores())
}

// SpeaksOfShipping reports whether a sentence names a step by which work is handed in or released.
func (s Sentence) SpeaksOfShipping() bool {
	terms := s.Terms()
	return terms.Shared(shipping()) > 0 || terms.Shared(handingIn()) > 0
}

var shipping, handingIn = wordList("tag release version publish deploy"), wordList("commit push merge pr branch")

// SaysHow reports whether a user's sentence says how the work is to be done, if only this time.
func (s Sentence) SaysHow() bool {
	return !s.IsGuess() && !s.Has(Momentary) && (s.Has(Directive|Norm) || s.Says("alone") || s.Starts(Negation) && !s.Has(Standing))
}
