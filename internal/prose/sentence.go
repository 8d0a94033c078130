package prose

import (
	"slices"
	"strings"
)

// Sentence is a sentence with its words and cues.
type Sentence struct {
	Text  string
	Words []Word
	cues  Cue
}

// Parse reads a sentence.
func Parse(text string) Sentence {
	s := Sentence{Text: text, Words: words(text)}
	s.cues = lexicon().mark(s.Words)
	return s
}

// Has reports whether the sentence has any of the cues.
func (s Sentence) Has(cues Cue) bool { return s.cues&cues != 0 }

// Says reports whether the sentence has one of the words, which are in lower case.
func (s Sentence) Says(words ...string) bool {
	return slices.ContainsFunc(s.Words, func(w Word) bool { return slices.Contains(words, w.Text) })
}

// SaysFirst reports whether the sentence's very first word is one of the words.
func (s Sentence) SaysFirst(words ...string) bool {
	return len(s.Words) > 0 && slices.Contains(words, s.Words[0].Text)
}

// Find returns the index of the first word that starts one of the cues, or -1.
func (s Sentence) Find(cues Cue) int {
	return slices.IndexFunc(s.Words, func(w Word) bool { return w.Cues&cues != 0 })
}

// Starts reports whether the sentence begins with one of the cues, after any fillers.
func (s Sentence) Starts(cues Cue) bool {
	for _, w := range s.Words {
		if w.Opens && (w.Cues&cues != 0 || w.Cues&Filler == 0) {
			return w.Cues&cues != 0
		}
	}
	return false
}

// Asks reports whether the sentence is a question, with or without its mark.
func (s Sentence) Asks() bool {
	end := strings.TrimRight(s.Text, `!)" `)
	return strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") || s.Starts(Question|Request)
}

// Names counts the identifiers, paths, flags and code spans.
func (s Sentence) Names() int {
	count := 0
	for _, w := range s.Words {
		if w.Kind == Name {
			count++
		}
	}
	return count
}

// From returns the sentence from its i-th word on.
func (s Sentence) From(i int) Sentence {
	if i >= len(s.Words) {
		return Sentence{}
	}
	if i == 0 {
		return s
	}
	at := s.Words[i].At
	if s.Words[i].Quoted && s.Text[at-1] == '"' {
		at--
	}
	return Parse(s.Text[at:])
}

// Before returns the sentence up to its i-th word.
func (s Sentence) Before(i int) Sentence {
	return Parse(strings.TrimRight(s.Text[:s.Words[i].At], " ,;:(-—–"))
}

// Trimmed returns the sentence without the fillers that open it.
func (s Sentence) Trimmed() Sentence {
	i := 0
	for i < len(s.Words) && s.Words[i].Cues&Filler != 0 {
		i++
		for i < len(s.Words) && !s.Words[i].Opens {
			i++
		}
	}
	return s.From(i)
}

// antecedentWords is how many words of substance must come before a pronoun for
// it to be taken as pointing at one of them.
const antecedentWords = 2

// Dangles reports whether the sentence points at something outside itself, and
// so would make no sense alone.
func (s Sentence) Dangles() bool {
	substance := 0
	for i, w := range s.Words {
		switch {
		case w.Cues&Local != 0, w.Text == "here" && i > 0 && (s.Says("we") || s.Has(Reason)):
		case w.Cues&Pointer != 0 && s.repeatsNoun(i+1):
		case w.Cues&Elsewhere != 0, w.Kind == Plain && (w.Text == "b" || w.Text == "d" || i == 0 && w.Text == "like"):
			return true
		case i+1 < len(s.Words) && isLabel(s.Words[i+1]) && isNumbered(w.Text):
			return true
		case i == 0 && w.Kind == Number && len(w.Text) == 1 && len(s.Words) > 1 && s.Words[1].Cues&Stop != 0:
			return true // "2 is better"
		case w.Cues&Pronoun != 0 && substance < antecedentWords:
			return true
		case w.Cues&Pointer != 0 && (substance < antecedentWords || !w.Opens || i+1 < len(s.Words) && s.Words[i+1].Cues&Norm != 0):
			return true
		case w.Kind == Name:
			substance += antecedentWords
		case w.Substantial():
			substance++
		}
	}
	return false
}

// repeatsNoun reports whether the i-th word came earlier too, as in "the package cannot import those packages".
func (s Sentence) repeatsNoun(i int) bool {
	return i < len(s.Words) && s.Words[i].Substantial() && s.Names() > 0 && TermsOf(s.Words[:i]).Has(s.Words[i].Term())
}

// IsVague reports whether the sentence speaks of "the test" or "the script" and names none.
func (s Sentence) IsVague() bool { return s.Has(Vague) && s.Names() == 0 }

// LacksSubject reports whether the sentence starts with "the script", or with "the `default`
// case", and so never says what it is about.
func (s Sentence) LacksSubject() bool {
	return s.Starts(Vague) || len(s.Words) > 2 && s.Words[0].Text == "the" && s.Words[1].ordinary && isNumbered(s.Words[2].Text)
}

// Clauses cuts the words where a clause opens, and at "and" and "or".
func (s Sentence) Clauses() [][]Word {
	var clauses [][]Word
	start := 0
	for i, w := range s.Words {
		if i > start && (w.Opens || w.Text == "and" || w.Text == "or") {
			clauses, start = append(clauses, s.Words[start:i]), i
		}
	}
	return append(clauses, s.Words[start:])
}

// isLabel reports whether the word could be the 2 of "option 2" or the B of "case B".
func isLabel(w Word) bool {
	return w.Kind == Number || len(w.Text) == 1 && w.Text >= "b" && w.Text <= "e"
}

// isNumbered reports whether the word, with a label after it, points into the conversation.
func isNumbered(word string) bool {
	switch word {
	case "option", "approach", "step", "line", "lines", "scenario", "case", "issue", "item", "point", "phase", "session",
		"prompt", "test", "task", "comment", "pr", "commit":
		return true
	}
	return false
}
