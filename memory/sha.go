package memory

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/mem-engine/mem/internal/lists"
)

// SHA is a SHA-256 in lower-case hex.
type SHA string

// Short returns the prefix of s that is shown to people.
func (s SHA) Short() string { return string(s[:min(len(s), 8)]) }

// Digest hashes a list of fields. Each is prefixed with its length as eight
// big-endian bytes, so that no two lists share an encoding.
func Digest(fields ...string) SHA {
	size := 0
	for _, field := range fields {
		size += 8 + len(field)
	}
	var small [1536]byte // enough for most rows, without an allocation
	buf := small[:0]
	if size > cap(buf) {
		buf = make([]byte, 0, size)
	}
	for _, field := range fields {
		buf = binary.BigEndian.AppendUint64(buf, uint64(len(field)))
		buf = append(buf, field...)
	}
	sum := sha256.Sum256(buf)
	return SHA(hex.AppendEncode(small[:0], sum[:]))
}

// DigestOf hashes a list of shas, in order.
func DigestOf(shas []SHA) SHA {
	return Digest(lists.Map(shas, func(sha SHA) string { return string(sha) })...)
}
