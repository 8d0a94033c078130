package prose

import (
	"math"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Feature is the hash of something that can be said of a sentence. It is never zero.
type Feature uint32

// Features are what the scorer sees of a sentence.
type Features struct {
	// Wording has its words and pairs of words, Shape its opening, its grammar and its
	// size, and Place where it stands in what sort of message.
	Wording, Shape, Place []Feature
	// tokens is scratch space.
	tokens []Feature
}

// Spread is what the weights of the wording are divided by, so that length alone decides nothing.
func (f *Features) Spread() float32 { return float32(math.Sqrt(float64(len(f.Wording) + 8))) }

// The families of features, which keep their hashes apart.
const (
	isWord Feature = iota + 1
	isPlaceholder
	isMark
	bySpeaker
	isPair
	opensWith
	endsWith
	standsUnder
	follows
	hasLength
	hasPlace
	hasRest
	inMessageOf
	hasLayout
	hasNames
	hasRareWords
	isForm
	hasForms
	hasCue
)

// with combines two hashes.
func (f Feature) with(g Feature) Feature {
	h := (uint64(f)<<32 | uint64(g)) * 0x9E3779B97F4A7C15
	h = (h ^ h>>29) * 0xBF58476D1CE4E5B9
	return max(1, Feature(h>>32))
}

// Feature returns the feature of a plain word. A scorer that lacks it takes the word for a rare one.
func (w Word) Feature() Feature { return isWord.with(Feature(hash(w.Text))) }

// The placeholders for words that mean nothing outside their project.
const (
	aName Feature = iota
	aNumber
	aFile
	aFlag
	aCommand
	aRareWord
	aProperNoun
	aRareEnding
)

// token returns the word's feature, or that of its placeholder.
func (s Scorer) token(w Word, sentence string) (token Feature, rare bool) {
	kind := aName
	switch {
	case w.Kind == Number:
		kind = aNumber
	case w.Kind == Plain:
		if token = w.Feature(); s.find(token) != "" {
			return token, false
		}
		kind, rare = aRareWord, true
		if first, _ := utf8.DecodeRuneInString(sentence[w.At:]); unicode.IsUpper(first) && w.At > 0 {
			kind = aProperNoun
		} else if i := strings.Index(" ed ng ly es on ", " "+w.Text[max(0, len(w.Text)-2):]+" "); i >= 0 {
			kind = aRareEnding + Feature(i)
		}
	case strings.HasPrefix(w.Text, "-"):
		kind = aFlag
	case strings.Contains(w.Text, " "):
		kind = aCommand
	case strings.ContainsAny(w.Text, "/."):
		kind = aFile
	}
	return isPlaceholder.with(kind), rare
}

// Features fills f in for a message's i-th passage. Training and scoring both use it.
func (s Scorer) Features(f *Features, m *Message, i int) {
	p := &m.Passages[i]
	voice, speaker := Feature(m.Voice), bySpeaker.with(Feature(min(m.Voice, Aside)))
	f.Wording, f.Shape, f.Place, f.tokens = f.Wording[:0], f.Shape[:0], f.Place[:0], f.tokens[:0]

	rareWords := 0
	for j, w := range p.Words {
		if j > 0 && w.Opens && w.At > 1 && p.Text[w.At-2] != '`' && !isWordRune(rune(p.Text[w.At-2])) {
			f.tokens = append(f.tokens, isMark.with(Feature(p.Text[w.At-2])))
		}
		token, rare := s.token(w, p.Text)
		if f.tokens = append(f.tokens, token); rare {
			rareWords++
		}
	}
	for j, token := range f.tokens {
		f.Wording = append(f.Wording, token, speaker.with(token))
		if j > 0 {
			f.Wording = append(f.Wording, isPair.with(f.tokens[j-1]).with(token))
		}
	}

	shape := func(family, value Feature) { f.Shape = append(f.Shape, family.with(voice).with(value)) }
	place := func(family, value Feature) { f.Place = append(f.Place, family.with(voice).with(value)) }
	opening := opensWith.with(speaker)
	for _, token := range f.tokens[:min(len(f.tokens), 3)] {
		opening = opening.with(token)
		f.Shape = append(f.Shape, opening)
	}
	last, _ := utf8.DecodeLastRuneInString(p.Text)
	if !unicode.IsPunct(last) {
		last = 0
	}
	shape(endsWith, Feature(last))
	shape(hasLength, scale(len(p.Text)/8))
	place(hasPlace, scale(i))
	place(hasRest, scale(len(m.Passages)-1-i))
	place(inMessageOf, scale(m.Length/64))
	shape(hasNames, scale(p.Names()))
	shape(hasRareWords, scale(rareWords))
	place(hasLayout, flags(p.Paragraph.Item, p.Paragraph.Nested, p.Previous.Text == "", p.Paragraph.Under != "", p.Pasted))

	f.addGrammar(p.Sentence, speaker)
	if p.Title != nil {
		for _, w := range p.Title.Words {
			f.Wording = append(f.Wording, standsUnder.with(w.Feature()))
		}
	}
	for _, w := range p.Previous.Words[:min(len(p.Previous.Words), 3)] {
		f.Wording = append(f.Wording, follows.with(speaker).with(w.Feature()))
	}
}

// The forms of a word, which say much the same whatever the word is.
const (
	plainForm Feature = iota
	nameForm
	numberForm
	pastForm
	gerundForm
	sForm
	capitalForm
	personForm
	pointerForm
	negationForm
	forms
)

// formOf returns a word's form. A word that only holds a sentence together is its own.
func formOf(w Word, sentence string) Feature {
	_, irregular := irregulars()[w.Text]
	switch {
	case w.Kind == Name:
		return nameForm
	case w.Kind == Number:
		return numberForm
	case w.Cues&Negation != 0:
		return negationForm
	case w.Cues&Person != 0:
		return personForm
	case w.Cues&(Pronoun|Pointer) != 0:
		return pointerForm
	case irregular, strings.HasSuffix(w.Text, "ed"), w.Text == "was", w.Text == "were", w.Text == "had", w.Text == "did":
		return pastForm
	case w.Cues&Stop != 0:
		return w.Feature()
	case 'A' <= sentence[w.At] && sentence[w.At] <= 'Z' && (w.At > 0 || len(sentence) > 1 && sentence[1] < 'a'):
		return capitalForm
	case strings.HasSuffix(w.Text, "ing"):
		return gerundForm
	case strings.HasSuffix(w.Text, "s"):
		return sForm
	}
	return plainForm
}

// addGrammar adds the features that carry over to words which the scorer has never seen.
func (f *Features) addGrammar(s Sentence, speaker Feature) {
	var counts [forms]int
	var last Feature
	opening := opensWith.with(isForm).with(speaker)
	for i, w := range s.Words {
		form := formOf(w, s.Text)
		if form < forms {
			counts[form]++
		}
		f.Wording = append(f.Wording, isForm.with(last).with(form).with(speaker))
		if last = form; i < 3 {
			opening = opening.with(form)
			f.Shape = append(f.Shape, opening)
		}
	}
	for form, count := range counts {
		f.Shape = append(f.Shape, hasForms.with(speaker).with(Feature(form)).with(min(scale(count), 3)))
	}
	cues := uint64(s.cues)
	if s.Has(Standing) && !s.IsStandingOrder() { // as in "it always fails"
		cues = cues&^uint64(Standing) | 1<<63
	}
	for ; cues != 0; cues &= cues - 1 {
		f.Shape = append(f.Shape, hasCue.with(speaker).with(Feature(bits.TrailingZeros64(cues))))
	}
}

// scale groups counts: 0, 1, 2, 3, 4 to 5, 6 to 7, 8 to 11, and so on.
func scale(n int) Feature {
	if n < 4 {
		return Feature(n)
	}
	size := bits.Len(uint(n))
	return Feature(2*size + n>>(size-2)&1)
}

func flags(set ...bool) (f Feature) {
	for _, on := range set {
		if f <<= 1; on {
			f++
		}
	}
	return f
}
