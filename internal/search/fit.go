package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What a text's wording multiplies its score by.
const (
	// verbatim is for the whole query, letter for letter. It outweighs role,
	// size and neighbours together, so an exact match comes first.
	verbatim = 6
	// sameSpelling is for a lone word found as typed, and not only by its stem.
	sameSpelling = 1.15
	// sameName is for each identifier or path of a longer query found as typed.
	sameName = 1.5
	// samePhrase is for each two neighbouring words of the query found side by side.
	samePhrase = 1.2
	// opening is for a text that starts with a word of the query. The first word
	// tends to name the subject: a command, a commit's scope, a heading, a speaker.
	opening = 1.3
)

// Fit returns the factor by which the wording of a text raises its score.
func (r *Ranker) Fit(text string) float64 {
	text = normal(text)
	fit := 1.0
	switch {
	case !hasLiteral(text, r.query):
		for _, c := range r.clauses {
			if len(r.clauses) > 1 && c.Compound() && hasLiteral(text, c.Literal) {
				fit *= sameName
			}
		}
		for _, phrase := range r.phrases {
			if strings.Contains(text, phrase) {
				fit *= samePhrase
			}
		}
		fit = min(fit, verbatim/2)
	case r.plainWord():
		fit = sameSpelling
	default:
		fit = verbatim
	}
	if r.opens(text) {
		fit *= opening
	}
	return fit
}

// opens reports whether a text starts with a word of the query.
func (r *Ranker) opens(text string) bool {
	for _, first := range Terms(text) {
		return slices.ContainsFunc(r.clauses, func(c Clause) bool { return c.Forms[0].Terms[0] == first })
	}
	return false
}

// Labels reports whether a text starts with a word of the query and a colon.
func (r *Ranker) Labels(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return strings.HasSuffix(first, ":") && r.opens(first)
}

// Exact reports whether a text has the query letter for letter, or has in some
// form the one word or identifier that is the whole query.
func (r *Ranker) Exact(text string) bool {
	if len(r.clauses) == 1 && r.clauses[0].Literal == r.query {
		return r.held(text)[0].weight > 0
	}
	return hasLiteral(normal(text), r.query)
}

// Names reports whether the query has identifiers or paths, and a text has them all as they were typed.
func (r *Ranker) Names(text string) (named bool) {
	for _, c := range r.clauses {
		if c.Identifier {
			if named = hasLiteral(normal(text), c.Literal); !named {
				return false
			}
		}
	}
	return named
}

// phrases returns each two neighbouring words of a query, the second without its ending.
func phrases(query []Clause) []string {
	var pairs []string
	for i := 1; i < len(query); i++ {
		first, second := query[i-1], query[i]
		if first.Filler || second.Filler {
			continue
		}
		if stem := second.Forms[0].Terms[0]; !second.Compound() && strings.HasPrefix(second.Literal, stem) {
			second.Literal = stem
		}
		pairs = append(pairs, first.Literal+" "+second.Literal)
	}
	return pairs[:min(len(pairs), maxClauses)]
}

// plainWord reports whether the query is one ordinary word, whose other endings are as good as itself.
func (r *Ranker) plainWord() bool {
	return len(r.clauses) == 1 && !r.clauses[0].Compound() && r.clauses[0].Literal == r.query
}

// hasLiteral reports whether text has the literal, other than as part of a longer word.
func hasLiteral(text, literal string) bool {
	first, _ := utf8.DecodeRuneInString(literal)
	last, _ := utf8.DecodeLastRuneInString(literal)
	for from := 0; from < len(text); {
		at := strings.Index(text[from:], literal)
		if at < 0 {
			break
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(literal):])
		if !joined(before, first) && !joined(last, after) {
			return true
		}
		from = at + 1
	}
	return false
}

// joined reports whether two neighbouring characters are of one word in a script that has spaces.
func joined(a, b rune) bool {
	inWord := func(r rune) bool {
		return r == '_' || unicode.In(r, unicode.Digit, unicode.Lower, unicode.Upper)
	}
	return inWord(a) && inWord(b)
}

// Score scores a text that is not in the index, on the scale of a row with no
// neighbours. It is zero if the text has no part of the query.
func (r *Ranker) Score(text string) float64 {
	if r.Empty() {
		if r.query != "" && strings.Contains(normal(text), r.query) {
			return 1
		}
		return 0
	}
	score := 0.0
	for _, form := range r.held(text) {
		score += form.weight
	}
	if score == 0 {
		return 0
	}
	return score * r.Fit(text)
}

// held returns for each clause the best form of it that the text has, or the zero form.
func (r *Ranker) held(text string) []Form {
	terms := termListOf(text)
	return r.bestForms(func(form Form) bool { return terms.has(form.Terms) })
}

// bestForms returns for each clause the best form of it that passes a test, or the zero form.
func (r *Ranker) bestForms(has func(Form) bool) []Form {
	best := make([]Form, len(r.clauses))
	for i, c := range r.clauses {
		for _, form := range c.Forms {
			if form.weight > best[i].weight && has(form) {
				best[i] = form
			}
		}
	}
	return best
}
