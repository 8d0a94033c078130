package prose

import (
	"slices"
	"strings"
)

// introducesQuote reports whether the words announce a text that is not the user's own word.
func introducesQuote(s Sentence) bool {
	return (namesSource(s) || presents(s) || handsOver(s)) && !adopts(s)
}

// leadsToQuote reports whether a whole sentence says that such a text comes next.
func leadsToQuote(s Sentence) bool {
	return (strings.HasSuffix(s.Text, ":") || s.Has(Pointer|Elsewhere)) && introducesQuote(s)
}

// namesSource reports whether the words tell whose a text is. "This email" does, and "the email service" does not.
func namesSource(s Sentence) bool {
	for i, w := range s.Words {
		if w.Cues&Quoting != 0 && (endsPhrase(s.Words, i) || !isOneOf(w, " email e-mail customer article tweet translation ")) {
			return true
		}
	}
	return false
}

// texts are the kinds of text that people paste.
const texts = " text body description message comment reply response post thread ticket report letter draft readme" +
	" paragraph sentence passage excerpt wording announcement transcript "

// presents reports whether the words hold out a text, or one of the other things: "here is the ticket".
func presents(s Sentence, others ...string) bool {
	if !s.Has(Elsewhere) && !s.Says("below", "pasted", "pasting", "copied", "received", "forwarded") && !s.SaysFirst("this", "from") ||
		s.Says("my") || s.Has(Norm) {
		return false
	}
	for i, w := range s.Words {
		if i > 0 && (isOneOf(w, texts) || slices.Contains(others, w.Text)) &&
			endsPhrase(s.Words, i) && s.Words[i-1].Text != "this" {
			return true
		}
	}
	return false
}

// handsOver reports whether the words ask to have a text reworded or judged. "Rewrite this
// politely" does, and "rewrite this function" does not.
func handsOver(s Sentence) bool {
	const (
		rewording = " rewrite reword rephrase paraphrase shorten polish critique "
		judging   = " polite politely politer rude harsh friendly friendlier nicer softer soften formal professional tone sound sounds" +
			" shorter clearer concise grammatical thoughts opinion advice mean french german spanish english japanese chinese "
	)
	inView, asked, ported := false, false, false
	for i, w := range s.Words {
		last := i+1 == len(s.Words)
		switch {
		case isOneOf(w, rewording):
			asked, inView = true, inView || w.Opens && (last || isOneOf(s.Words[i+1], judging+"more "))
		case isOneOf(w, judging), w.Text == "think" && i > 0 && s.Words[i-1].Text == "you":
			asked = true
		case isOneOf(w, " grammar spelling typos ") && s.Says("fix", "check", "correct"):
			return true
		case isOneOf(w, " this following below "):
			inView = inView || endsPhrase(s.Words, i) || isOneOf(s.Words[i+1], judging+"good bad ")
		case isOneOf(w, " in into using with ") && !last: // "in Go", not "in English"
			ported = s.SaysFirst("rewrite") && !slices.ContainsFunc(s.Words, func(w Word) bool { return isOneOf(w, judging+texts+"words way ") })
		case isOneOf(w, texts):
			inView = inView || i > 0 && endsPhrase(s.Words, i) && s.Has(Pointer|Elsewhere)
		}
	}
	return inView && asked && !ported && !s.Has(Norm) && !s.Starts(Condition)
}

// adopts reports whether the words may make the text that follows the user's own.
func adopts(s Sentence) bool { return s.Has(Adopting) || givesRules(s) }

// givesRules reports whether the words plainly do: "follow these rules", "add this to CLAUDE.md".
func givesRules(s Sentence) bool {
	if s.Has(Negation|Hedge) || s.Starts(Question) || s.Says("their", "his", "her", "they") || namesSource(s) || handsOver(s) {
		return false
	}
	if s.Says("claude.md", "agents.md", "gemini.md", "memory") && s.Says("add", "put", "append", "save") {
		return s.Has(Pointer|Elsewhere|Request) || len(s.Words) <= 4
	}
	return s.Trimmed().SaysFirst("remember") && s.Terms().Within(Parse("remember following").Terms()) ||
		s.Says("rule", "rules", "conventions", "guidelines", "standards") &&
			(s.Has(Adopting|Directive) || s.Says("my", "our") && !s.Says("review", "check") || len(s.Words) <= 2)
}

// resumes reports whether a sentence that opens a paragraph is the user's again, after a quote with no marked end.
func resumes(s Sentence) bool {
	lead, _, _ := strings.Cut(s.Text, ": ")
	return s.SaysFirst("btw", "separately", "unrelated", "anyway") || strings.HasPrefix(strings.ToLower(lead), "by the way") ||
		s.Has(Local) && s.IsStandingOrder() || s.Says("claude.md", "agents.md", "gemini.md") && givesRules(Parse(lead))
}

// endsPhrase reports whether the i-th word is not there only to qualify the next.
func endsPhrase(words []Word, i int) bool {
	if i+1 == len(words) {
		return true
	}
	next := words[i+1]
	return next.Opens || next.Kind == Number || isFunctionWord(next.Text) || next.Cues&(Quoting|Person|Elsewhere) != 0 ||
		isOneOf(next, texts+"sent below asks ") || strings.HasSuffix(next.Text, "ed") || strings.HasSuffix(next.Text, "ly")
}
