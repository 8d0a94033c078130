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
