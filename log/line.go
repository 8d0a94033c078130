package log

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/mem-engine/mem/memory"
)

// MaxLine is the size in bytes of the longest line that is written or read.
const MaxLine = 64 << 20

// The fixed parts of a line. A head holds no free text, so the first keySum in
// a line is always the one that ends its head.
const (
	keyType    = `{"type":"`
	keySeq     = `","seq":`
	keyBodySum = `,"body_sum":"`
	keySum     = `,"sum":"`
	keyBody    = `,"body":`
	keyErased  = `,"erased":true`
	sumLen     = 2 * sha256.Size
)

// The ways in which a line can be damaged.
var (
	ErrFraming = errors.New("malformed line")
	ErrChain   = errors.New("broken hash chain")
	ErrBody    = errors.New("the body does not match its digest")
)

// IsDamage reports whether err is one of the ways in which a line can be damaged.
func IsDamage(err error) bool {
	return errors.Is(err, ErrFraming) || errors.Is(err, ErrChain) || errors.Is(err, ErrBody)
}

var scratches = sync.Pool{New: func() any { return new([8 << 10]byte) }}

// appendLine appends the record as line seq, chained to prev, and returns its sum.
func appendLine(dst []byte, record *Record, seq int, prev memory.SHA) ([]byte, memory.SHA, error) {
	scratch := scratches.Get().(*[8 << 10]byte)
	defer scratches.Put(scratch)
	kind, head, body, err := record.fields(scratch[:])
	if err != nil {
		return dst, "", err
	}
	if record.Erased {
		body = nil
	}
	start := len(dst)
	dst = append(append(append(dst, keyType...), kind...), keySeq...)
	dst = append(strconv.AppendInt(dst, int64(seq), 10), ',')
	dst = append(dst, head[1:len(head)-1]...)
	if body != nil {
		digest := sha256.Sum256(body)
		dst = append(hex.AppendEncode(append(dst, keyBodySum...), digest[:]), '"')
	}
	sum := chain(prev, dst[start:])
	dst = append(append(append(dst, keySum...), sum...), '"')
	if body != nil {
		dst = append(append(dst, keyBody...), body...)
	} else if record.Erased {
		dst = append(dst, keyErased...)
	}
	dst = append(dst, "}\n"...)
	if len(dst)-start > MaxLine {
		return dst[:start], "", fmt.Errorf("a record of %d bytes is over the limit of %d", len(dst)-start, MaxLine)
	}
	return dst, sum, nil
}

// chain returns the sum of a line from the sum of the line before and its own
// bytes up to keySum.
func chain(prev memory.SHA, head []byte) memory.SHA {
	var buf [512]byte
	sum := sha256.Sum256(append(append(buf[:0], prev...), head...))
	return memory.SHA(hex.EncodeToString(sum[:]))
}

// frame is a line taken apart, but not decoded.
type frame struct {
	kind string
	seq  int
	// head is the line up to keySum: an object that lacks its closing brace.
	head    []byte
	bodySum []byte
	sum     memory.SHA
	body    []byte
	erased  bool
}

// parseFrame matches the fixed parts of a line exactly, and checks its body.
// With ErrBody the frame is whole, and has no body.
func parseFrame(line []byte) (frame, error) {
	var f frame
	head, rest, ok := bytes.Cut(line, []byte(keySum))
	rest, closed := bytes.CutSuffix(rest, []byte("}\n"))
	if !ok || !closed || len(rest) <= sumLen || rest[sumLen] != '"' {
		return f, ErrFraming
	}
	f.head, f.sum, rest = head, memory.SHA(rest[:sumLen]), rest[sumLen+1:]

	fields, typed := bytes.CutPrefix(head, []byte(keyType))
	kind, fields, _ := bytes.Cut(fields, []byte(keySeq))
	digits, _, _ := bytes.Cut(fields, []byte(","))
	seq, err := strconv.Atoi(string(digits))
	if !typed || err != nil {
		return f, ErrFraming
	}
	f.kind, f.seq = string(kind), seq

	if at := len(head) - 1 - sumLen; at > 0 && bytes.HasSuffix(head[:at], []byte(keyBodySum)) {
		f.bodySum = head[at : at+sumLen]
	}
	body, hasBody := bytes.CutPrefix(rest, []byte(keyBody))
	switch {
	case f.bodySum == nil && len(rest) == 0:
	case string(rest) == keyErased:
		f.erased = true
	case f.bodySum == nil || !hasBody:
		return f, ErrFraming
	default:
		var digest [sumLen]byte
		sum := sha256.Sum256(body)
		if hex.Encode(digest[:], sum[:]); !bytes.Equal(digest[:], f.bodySum) {
			return f, ErrBody
		}
		f.body = body
	}
	return f, nil
}

func (f frame) record() (Record, error) {
	record := Record{Erased: f.erased}
	if err := record.setFields(f.kind, f.head, f.body); err != nil {
		return Record{}, fmt.Errorf("%w: %w", ErrFraming, err)
	}
	return record, nil
}

// Decode reads one whole line, with its newline, out of its context. It checks
// the body against its digest, but cannot check the chain.
func Decode(line []byte) (Record, error) {
	f, err := parseFrame(line)
	if err != nil {
		return Record{}, err
	}
	return f.record()
}
