// Package tokens estimates how many tokens a model's tokenizer makes of a text.
package tokens

import "unicode/utf8"

// Costs are in hundredths of a token.
const whole = 100

// cost is what r adds to a text after the character prev. Tokenizers join
// letters into words and a repeated character into one token, and split digits,
// punctuation, mixed case and other scripts finely.
func cost(prev, r rune) int {
	lower, upper := 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z'
	switch {
	case r >= 0x10000:
		return 2 * whole
	case r >= 0x800:
		return whole
	case r >= utf8.RuneSelf:
		return whole / 2
	case (lower || upper) && '0' <= prev && prev <= '9', upper && 'a' <= prev && prev <= 'z':
		return whole
	case r == prev, r == ' ', lower:
		return whole * 22 / 100
	case upper:
		return whole / 2
	default:
		return whole * 4 / 5
	}
}

// Estimate returns the estimated number of tokens in text.
func Estimate(text string) int {
	total, prev := 0, rune(0)
	for _, r := range text {
		total += cost(prev, r)
		prev = r
	}
	return (total + whole - 1) / whole
}

// Prefix returns the longest prefix of text that is estimated at no more than limit tokens.
func Prefix(text string, limit int) string {
	room, prev := limit*whole, rune(0)
	for i, r := range text {
		if room -= cost(prev, r); room < 0 {
			return text[:i]
		}
		prev = r
	}
	return text
}
