package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is a class of word.
type Kind uint8

// The kinds of word.
const (
	Plain  Kind = iota // an ordinary word, or one character of a script without spaces
	Name               // an identifier, path, flag or code span
	Number             // a number or a version
)

// Word is one word of a sentence.
type Word struct {
	// Text is in lower case, and a code span's is without its backticks.
	Text string
	// At is the word's byte offset in the sentence.
	At   int
	Kind Kind
	// Opens marks the first word of a clause, not counting fillers such as "so" and "please".
	Opens bool
	// Quoted marks a word in double quotes. It is mentioned, not used, and gives no cue.
	Quoted bool
	// Cues are those of the phrases that start here, and Span is the length of the longest.
	Cues Cue
	Span int
	// ordinary marks a code span that would be a plain word without its backticks.
	ordinary bool
}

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

// Sentences parses each sentence of a paragraph.
func Sentences(paragraph string) []Sentence {
	texts := Split(paragraph)
	out := make([]Sentence, len(texts))
	for i, text := range texts {
		out[i] = Parse(text)
	}
	return out
}

// Has reports whether the sentence has any of the cues.
func (s Sentence) Has(cues Cue) bool { return s.cues&cues != 0 }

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
		case w.Cues&Local != 0:
		case w.Cues&Elsewhere != 0, w.Kind == Plain && (w.Text == "b" || w.Text == "d"):
			return true
		case w.Cues&Numbered != 0 && i+1 < len(s.Words) && isLabel(s.Words[i+1]):
			return true
		case i == 0 && w.Kind == Number && len(w.Text) == 1 && len(s.Words) > 1 && s.Words[1].Cues&Stop != 0:
			return true // "2 is better"
		case w.Cues&Pronoun != 0 && substance < antecedentWords:
			return true
		case w.Cues&Pointer != 0 && (substance < antecedentWords || !w.Opens):
			return true
		case w.Kind == Name:
			substance += antecedentWords
		case w.Substantial():
			substance++
		}
	}
	return false
}

// IsVague reports whether the sentence speaks of "the test" or "the script" and names none.
func (s Sentence) IsVague() bool { return s.Has(Vague) && s.Names() == 0 }

// ClauseWith returns the sentence from the start of the clause that has one of the cues.
func (s Sentence) ClauseWith(cues Cue) Sentence {
	i := s.Find(cues)
	for i > 0 && !s.Words[i].Opens {
		i--
	}
	return s.From(max(0, i)).Trimmed()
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

// Substantial reports whether the word says what a sentence is about.
func (w Word) Substantial() bool { return w.Kind != Plain || w.Cues&Stop == 0 && len(w.Text) > 1 }

// words cuts text into words.
func words(text string) []Word {
	out := make([]Word, 0, len(text)/5+1)
	opens, quoted := true, false
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[i:])
		}
		w := Word{At: i, Opens: opens, Quoted: quoted}
		switch {
		case r == ' ':
		case r == '`':
			if length := strings.IndexByte(text[i+1:], '`'); length > 0 {
				size = length + 2
				span := text[i+1 : i+1+length]
				if w.Text, w.Kind = classify(span); w.Kind == Plain {
					w.Kind, w.ordinary = Name, !strings.ContainsAny(span, " /:(0123456789")
				}
			}
		case isUnspaced(r):
			w.Text = text[i : i+size]
		case isWordRune(r) || startsName(text[i:]):
			size = wordLength(text[i:])
			w.Text, w.Kind = classify(text[i : i+size])
		case r == '"' || r == '“' || r == '”':
			quoted = !quoted
		case r != '\'' && r != '’':
			opens = opens || strings.ContainsRune(",;:(.!?-—–→，、。；：", r)
		}
		if w.Text != "" {
			if n := len(out); n > 0 && isSpeaker(w.Text) && isConjunction(out[n-1].Text) {
				w.Opens = true
			}
			out = append(out, w)
			opens = false
		}
		i += size
	}
	return out
}

func isSpeaker(word string) bool { return word == "i" || word == "we" || word == "i'd" }

func isConjunction(word string) bool { return word == "and" || word == "but" }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_'
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r)) && !isUnspaced(r)
}

// isUnspaced reports whether r is of a script in which spaces do not mark the words.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// startsName reports whether s begins like "--flag", ".dotfile" or "/path".
func startsName(s string) bool {
	if s[0] != '-' && s[0] != '.' && s[0] != '/' {
		return false
	}
	rest := strings.TrimLeft(s[:min(len(s), 4)], "-./")
	return rest != "" && 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z'
}

// wordLength returns the bytes in the word that starts s. Punctuation between
// two letters, as in "don't" and "a/b.go", is part of the word.
func wordLength(s string) int {
	end := 0
	for i, r := range s {
		switch {
		case isWordRune(r):
			end = i + utf8.RuneLen(r)
		case r == ' ' || !strings.ContainsRune("'’-./:@", r) || end > 0 && i > end+1:
			return end
		}
	}
	return end
}

func classify(word string) (string, Kind) {
	if isNumber(word) {
		return strings.ToLower(word), Number
	}
	kind, plainASCII := Plain, true
	for i := range len(word) {
		switch c := word[i]; {
		case 'a' <= c && c <= 'z':
			continue
		case c == '_' || c == '.' && len(word) > 3 || c == '-' && i == 0,
			c == '/' && (i == 0 || strings.Count(word, "/") > 1),
			'A' <= c && c <= 'Z' && i > 0 && 'a' <= word[i-1] && word[i-1] <= 'z':
			kind = Name
		}
		plainASCII = false
	}
	if plainASCII {
		return word, Plain
	}
	return strings.ReplaceAll(strings.ToLower(word), "’", "'"), kind
}

// isNumber reports whether the word is like "4000", "1.25.6", "v2" or "30s".
func isNumber(word string) bool {
	word = strings.TrimPrefix(word, "v")
	if word == "" || word[0] < '0' || word[0] > '9' {
		return false
	}
	return len(strings.Trim(word, "0123456789.")) <= 2
}
