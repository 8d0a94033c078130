// Package jsonscan reads JSON of which most is not needed. One pass checks the
// structure and notes where each value lies; nothing is decoded or copied until
// it is asked for.
//
// It accepts what encoding/json accepts and, because it jumps over strings,
// also strings that hold control characters or unknown escapes.
package jsonscan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"
)

// The limits of one document.
const (
	maxDepth  = 1000
	maxValues = 4 << 20
)

// The ways in which parsing fails.
var (
	ErrSyntax    = errors.New("broken JSON")
	ErrTruncated = errors.New("JSON that breaks off")
	ErrTooDeep   = errors.New("JSON nested more than 1,000 deep")
	ErrTooLarge  = errors.New("JSON with more than 4 million values")
)

// Parser parses one document at a time, reusing its memory. The zero value is
// ready to use. It is not safe for concurrent use.
type Parser struct {
	data  []byte
	nodes []node
	err   error
	errAt int
}

// node is one value or key. Nodes are in document order, so a container's
// children follow it.
type node struct {
	start, end uint32 // its bytes in data
	next       uint32 // the first node that is not inside it
	escaped    bool   // a key with a backslash in it
}

// Of returns the value that data holds, which is missing if that is not JSON.
func Of(data []byte) Value {
	v, _ := new(Parser).Parse(data)
	return v
}

// Parse parses data, which must be one value. The result refers to data, and is
// valid until data changes or the parser is used again.
func (p *Parser) Parse(data []byte) (Value, error) {
	v, end, err := p.ParseFirst(data)
	if err == nil && skipSpace(data, end) < len(data) {
		return Value{}, ErrSyntax
	}
	return v, err
}

// ParseFirst is like Parse, but stops after the first value and also returns
// the offset of its end, or of where parsing failed.
func (p *Parser) ParseFirst(data []byte) (Value, int, error) {
	if uint64(len(data)) > math.MaxUint32 {
		return Value{}, 0, ErrTooLarge
	}
	p.data, p.nodes, p.err = data, p.nodes[:0], nil
	end := p.value(skipSpace(data, 0), 0)
	if end < 0 {
		return Value{}, p.errAt, p.err
	}
	return Value{p: p}, end, nil
}

// The methods below take the offset of what they parse and return that of its
// end, or -1 with p.err set.

func (p *Parser) value(i, depth int) int {
	if i >= len(p.data) {
		return p.unexpected(i)
	}
	at := len(p.nodes)
	if at >= maxValues {
		return p.fail(ErrTooLarge, i)
	}
	if cap(p.nodes)-at < 2 { // this value, and the key after it
		// Doubling leaves less garbage behind than append's smaller steps.
		p.nodes = slices.Grow(p.nodes, at+64)
	}
	p.nodes = append(p.nodes, node{start: uint32(i)})
	switch p.data[i] {
	case '"':
		i = p.text(i)
	case '{':
		i = p.container(i, depth, '}')
	case '[':
		i = p.container(i, depth, ']')
	case 't':
		i = p.literal(i, "true")
	case 'f':
		i = p.literal(i, "false")
	case 'n':
		i = p.literal(i, "null")
	default:
		i = p.number(i)
	}
	p.nodes[at].end, p.nodes[at].next = uint32(i), uint32(len(p.nodes))
	return i
}

func (p *Parser) container(i, depth int, closer byte) int {
	if depth >= maxDepth {
		return p.fail(ErrTooDeep, i)
	}
	data := p.data
	if i = skipSpace(data, i+1); p.has(i, closer) {
		return i + 1
	}
	for {
		if closer == '}' {
			if i = p.key(i); i < 0 {
				return -1
			}
		}
		if i = p.value(i, depth+1); i < 0 {
			return -1
		}
		switch i = skipSpace(data, i); {
		case p.has(i, ','):
			i = skipSpace(data, i+1)
		case p.has(i, closer):
			return i + 1
		default:
			return p.unexpected(i)
		}
	}
}

// key parses a member's name and colon. Names are short, so looking at a word at
// a time is faster here than the search that text makes.
func (p *Parser) key(start int) int {
	if !p.has(start, '"') {
		return p.unexpected(start)
	}
	data, i, escaped := p.data, start+1, false
	for i+8 <= len(data) {
		n := plainBytes(binary.LittleEndian.Uint64(data[i:]))
		if i += n; n < 8 {
			break
		}
	}
	for ; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			escaped = true
			i++
		}
	}
	p.nodes = append(p.nodes, node{uint32(start), uint32(i + 1), uint32(len(p.nodes) + 1), escaped})
	if i = skipSpace(data, i+1); !p.has(i, ':') {
		return p.unexpected(i)
	}
	return skipSpace(data, i+1)
}

// plainBytes returns how many of a word's bytes come before its first quote or backslash.
func plainBytes(word uint64) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	quotes, backslashes := word^(ones*'"'), word^(ones*'\\')
	// Taking one from a zero byte sets its high bit.
	return bits.TrailingZeros64(((quotes-ones)&^quotes|(backslashes-ones)&^backslashes)&highs) / 8
}

func (p *Parser) text(i int) int {
	data := p.data
	for {
		n := bytes.IndexByte(data[i+1:], '"')
		if n < 0 {
			return p.unexpected(len(data))
		}
		i += 1 + n
		j := i
		for data[j-1] == '\\' {
			j--
		}
		if (i-j)%2 == 0 {
			return i + 1
		}
	}
}

func (p *Parser) literal(i int, word string) int {
	for j := range len(word) {
		if !p.has(i+j, word[j]) {
			return p.unexpected(i + j)
		}
	}
	return i + len(word)
}

func (p *Parser) number(i int) int {
	if p.has(i, '-') {
		i++
	}
	if p.has(i, '0') {
		i++
	} else if i = p.digits(i); i < 0 {
		return -1
	}
	if p.has(i, '.') {
		if i = p.digits(i + 1); i < 0 {
			return -1
		}
	}
	if p.has(i, 'e') || p.has(i, 'E') {
		if i++; p.has(i, '+') || p.has(i, '-') {
			i++
		}
		return p.digits(i)
	}
	return i
}

func (p *Parser) digits(start int) int {
	i := start
	for i < len(p.data) && p.data[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return p.unexpected(i)
	}
	return i
}

func (p *Parser) has(i int, c byte) bool { return i < len(p.data) && p.data[i] == c }

func (p *Parser) unexpected(i int) int {
	if i >= len(p.data) {
		return p.fail(ErrTruncated, len(p.data))
	}
	return p.fail(ErrSyntax, i)
}

func (p *Parser) fail(err error, at int) int {
	p.err, p.errAt = err, at
	return -1
}

func skipSpace(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' && (data[i] == ' ' || data[i] == '\n' || data[i] == '\t' || data[i] == '\r') {
		i++
	}
	return i
}
