package bert

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// longestWord is the number of characters past which a word is unknown.
const longestWord = 100

// vocabulary is the WordPiece vocabulary of an uncased model.
type vocabulary struct {
	// starts has the pieces that begin a word, and rests those that go on with one.
	starts, rests        map[string]int
	unknown, open, close int
}

// readVocabulary reads a file with one piece on each line, whose number is the piece's token.
func readVocabulary(path string, size int) (vocabulary, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return vocabulary{}, err
	}
	pieces := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	v := vocabulary{starts: make(map[string]int, len(pieces)), rests: make(map[string]int, len(pieces)/4)}
	for token, piece := range pieces {
		if rest, ok := strings.CutPrefix(piece, "##"); ok {
			v.rests[rest] = token
		} else {
			v.starts[piece] = token
		}
	}
	v.unknown, v.open, v.close = v.starts["[UNK]"], v.starts["[CLS]"], v.starts["[SEP]"]
	if len(pieces) != size || min(v.unknown, v.open, v.close) == 0 {
		return vocabulary{}, fmt.Errorf("%s is damaged: it should list %d pieces, with [UNK], [CLS] and [SEP]", path, size)
	}
	return v, nil
}

// tokenize returns at most [maxTokens] tokens, the first and last of which mark the text's ends.
func (v vocabulary) tokenize(text string) []int {
	tokens := []int{v.open}
	var word []byte
	endWord := func() {
		tokens, word = v.appendPieces(tokens, word), word[:0]
	}
	for _, r := range norm.NFD.String(text) {
		if len(tokens) >= maxTokens {
			break
		}
		switch {
		case r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Z, r):
			endWord()
		case r == utf8.RuneError || unicode.In(r, unicode.C, unicode.Mn): // controls and accents
		case standsAlone(r):
			endWord()
			word = utf8.AppendRune(word, r)
			endWord()
		default:
			word = utf8.AppendRune(word, unicode.ToLower(r))
		}
	}
	endWord()
	return append(tokens[:min(len(tokens), maxTokens-1)], v.close)
}

// standsAlone reports whether a character is a word in itself: punctuation, or an ideograph.
func standsAlone(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || r >= 0x3400 && unicode.Is(unicode.Han, r)
}

// appendPieces cuts a word into the longest pieces that are known, from the left.
func (v vocabulary) appendPieces(tokens []int, word []byte) []int {
	before := len(tokens)
	if utf8.RuneCount(word) > longestWord {
		return append(tokens, v.unknown)
	}
	for known := v.starts; len(word) > 0; known = v.rests {
		for end := len(word); ; end-- {
			if end == 0 {
				return append(tokens[:before], v.unknown)
			}
			if token, ok := known[string(word[:end])]; ok {
				tokens, word = append(tokens, token), word[end:]
				break
			}
		}
	}
	return tokens
}
