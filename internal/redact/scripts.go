package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
)

// This file is for unquoted values that have letters beyond ASCII.

// wordEnd returns the end of the unquoted word at i, in any script. Where a script has no
// spaces, the sentence around a value joins it, so its letters count only on further evidence.
func wordEnd(s string, i int) int {
	end := bareEnd(s, i)
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(s[end:], closing))
	if !isLetter(next) || end-i >= 16 && random(s[i:end]) {
		return end
	}
	end, whole := bareEndWith(s, i, isSpaced), bareEndWith(s, i, isLetter)
	switch start := s[i:end]; {
	case len(start) >= 6 && (uncommon(start) || classesIn(start) == digit): // a password by itself
		return end
	case endsAsChosen(s[i:whole]), len(start) < 4 && isOneOf(s, i-1, "=") && isAssigned(s, i, whole):
		return whole
	}
	return end
}

// endsAsChosen reports whether v ends in ASCII that is more like a part of a password
// than like a number or a name in a sentence, such as 8-20, Python3 or RFC7519.
func endsAsChosen(v string) bool {
	tail := v[len(strings.TrimRightFunc(v, func(r rune) bool { return r < utf8.RuneSelf })):]
	classes := classesIn(tail)
	return len(tail) >= 6 && !technical(tail) && !strings.ContainsAny(tail, "./") &&
		(classes == digit || classes.has(lower) && (longestRun(tail, digit) >= 2 || random(tail)))
}

// isAssigned reports whether the word that follows an equals sign is all a value,
// and neither the rest of a sentence nor a note of what to put there.
func isAssigned(s string, start, end int) bool {
	word := s[start:end]
	inSentence := strings.ContainsFunc(lineBefore(s, start, 80), prose.IsUnspaced)
	return endsAsChosen(strings.TrimRightFunc(word, isLetter)) || !inSentence && !text.ContainsAny(word, describing...)
}

// describing are words such as "your", "here" and "password" in Chinese, Japanese and Korean.
var describing = strings.Fields(`你的 您的 这里 這裡 此处 填 密码 密碼 密钥 密鑰 秘钥 令牌 あなた ここ パスワード キー トークン 여기 비밀번호 토큰`)

// hasForeignWord reports whether v has letters beyond ASCII that are no part of a sentence about a small number.
func hasForeignWord(v string) bool {
	return strings.ContainsFunc(v, isSpaced) || strings.ContainsFunc(v, prose.IsUnspaced) && longestRun(v, digit) >= 6
}

// isLetter reports whether r is a letter beyond ASCII, or a mark that belongs to one.
func isLetter(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Mark) }

func isSpaced(r rune) bool { return isLetter(r) && !prose.IsUnspaced(r) }
