package redact

import "strings"

const privateKey = "private-key"

func pemRules() []rule {
	return []rule{
		{"PRIVATE KEY", findPEM},
		{"Private-Lines:", func(s string, _, end int) span { // PuTTY's format
			start := skip(s, end, blank|digit, 8)
			return span{start: skipGap(s, start), end: keyBodyEnd(s, start), kind: privateKey}
		}},
		// "-----BEGIN " in base64, as Kubernetes keeps keys and certificates.
		{"LS0tLS1CRUdJTi", func(s string, start, end int) span {
			if !anyWord(s[end:], strings.HasPrefix, "BSU0EgUFJJVkFURS BQUklWQVRFIEtFW BFQyBQUklWQVRF BPUEVOU1NIIFBS") {
				return span{}
			}
			return span{start: start, end: skip(s, end, base64, unlimited), kind: privateKey}
		}},
	}
}

// findPEM finds a private key from either of its armour lines, since the other
// may have been cut off. An armour line with no key next to it is left alone.
func findPEM(s string, start, end int) span {
	if strings.HasPrefix(s[end:], " BLOCK") {
		end += len(" BLOCK")
	}
	if !is(s, skip(s, end, blank, 1), dash) {
		return span{}
	}
	end = skip(s, skip(s, end, blank, 1), dash, 5)
	labelStart := skipBack(s, start, upper|digit|blank, 32)
	label := strings.TrimSpace(s[labelStart:start])
	start = skipBack(s, labelStart, dash, 5)
	switch {
	case strings.HasPrefix(label, "BEGIN"):
		if bodyEnd := keyBodyEnd(s, skipPEMHeaders(s, end)); bodyEnd > 0 {
			return span{start: start, end: footerEnd(s, bodyEnd), kind: privateKey}
		}
	case strings.HasPrefix(label, "END"):
		if bodyStart := keyBodyStart(s, start); bodyStart < start {
			return span{start: bodyStart, end: end, kind: privateKey}
		}
	}
	return span{}
}

// keyLine is the least length of a run of base64 that is taken for a line of a key.
const keyLine = 16

// maxGap is the most that may stand between two lines of a key.
const maxGap = 48

// skipGap passes over what separates the lines of a key where it is quoted:
// line ends, escaped or not, indentation, quotes, and a listing's line numbers.
func skipGap(s string, i int) int {
	for limit := min(len(s), i+maxGap); i < limit; {
		switch digits := skip(s, i, digit, 7); {
		case is(s, i, backslash) && isOneOf(s, i+1, "nrt"):
			i += 2
		case digits > i && (isOneOf(s, digits, "\t:|") || strings.HasPrefix(s[digits:], "→")):
			i = digits
		case strings.HasPrefix(s[i:], "→"):
			i += len("→")
		case is(s, i, blank|newline|quote|backslash) || isOneOf(s, i, ",:|>#"),
			isOneOf(s, i, "+-") && !is(s, i+1, base64|dash),
			isOneOf(s, i, "+-") && is(s, i-1, newline) && !is(s, i+4, dash) || strings.HasPrefix(s[i:], "------"):
			i++
		default:
			return i
		}
	}
	return i
}

// skipPEMHeaders passes over the lines that come before an encrypted or PGP key.
func skipPEMHeaders(s string, i int) int {
	for range 4 {
		line := skipGap(s, i)
		if !anyWord(s[line:], strings.HasPrefix, "Proc-Type: DEK-Info: Version: Comment:") {
			break
		}
		i = skip(s, line, ^(newline | backslash), 128)
	}
	return i
}

// keyBodyEnd returns the end of the lines of base64 that follow i, or 0 if there are none.
func keyBodyEnd(s string, i int) int {
	end := 0
	for {
		start := skipGap(s, i)
		i = skip(s, start, base64, unlimited)
		// The last lines may be short, or cut off.
		last := end > 0 && (i == len(s) || s[i-1] == '=' || isOneOf(s, start, "="))
		if i == start || i-start < keyLine && !last && footerEnd(s, i) == i {
			return end
		}
		end = i
	}
}

// footerEnd returns the end of the closing armour line that follows i, or i.
func footerEnd(s string, i int) int {
	label := skip(s, skipGap(s, i), dash|blank, 6)
	if !is(s, label-2, dash) || !strings.HasPrefix(s[label:], "END ") {
		return i
	}
	return skip(s, skip(s, label, upper|digit|blank, 40), dash, 5)
}

// keyBodyStart returns the start of the lines of base64 that precede i, or i if there are none.
func keyBodyStart(s string, i int) int {
	first := i
	for short := 0; short <= 4; { // a short last line, line numbers and the letters of escapes
		end := skipBack(s, i, ^base64, maxGap)
		if i = skipBack(s, end, base64, unlimited); i == end || strings.ContainsAny(s[end:skip(s, end, ^base64, maxGap)], "]") {
			break
		}
		if end-i < 2*keyLine || !classesIn(s[i:end]).has(letter) {
			short++
			continue
		}
		if first, short = i, 0; is(s, i-1, backslash) {
			first++
		}
	}
	return first
}
