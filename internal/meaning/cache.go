package meaning

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"hash/fnv"
	"io/fs"
	"math"
	"path/filepath"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/search"
)

// A cache is one file that is only appended to, or else replaced whole, so it is
// read with no lock. It holds no text. Numbers are little-endian.
//
//	file    magic, frame(model), frame(batch)...
//	frame   length uint32, CRC-32 uint32, content
//	model   floor float32, vector
//	batch   last row uint64, the start of its sha, item...
//	item    search key uint64, sum of the text uint64, prior float32, kind byte, vector
//
// The cache ends before the first frame that is torn or damaged.
const (
	// magic changes whenever the layout does, or the way that rows are cut into passages.
	magic      = "mem vectors 2\n"
	frameStart = 8
	batchStart = 16
	itemStart  = 21
)

// File returns the path of the vectors in a project's cache folder.
func File(cacheDir string) string { return filepath.Join(cacheDir, "vectors") }

// Position says how far a cache has got: it has the passages of all rows up to this one.
type Position struct {
	Row int
	// SHA is the row's short sha, by which a store whose rows were renumbered is noticed.
	SHA string
}

// Cache is the vectors as they were when it was opened.
type Cache struct {
	Position
	model
	items   []item
	mapping *disk.Mapping
	// whole is the number of bytes before any damage.
	whole int
}

// item is the vector of a text. Its key is zero unless the text is part of a row.
type item []byte

// kind is what an item is the vector of.
type kind byte

const (
	ofPassage kind = iota
	// ofSentence is for a sentence of the last passage before it.
	ofSentence
	ofEntry
	ofWord
)

func newItem(p Passage, sum uint64, v vector) item {
	it := binary.LittleEndian.AppendUint64(make([]byte, 0, itemStart+len(v)), uint64(p.key))
	it = binary.LittleEndian.AppendUint64(it, sum)
	it = binary.LittleEndian.AppendUint32(it, math.Float32bits(p.prior))
	return append(append(it, byte(p.kind)), v...)
}

func (it item) key() search.Key { return search.Key(binary.LittleEndian.Uint64(it)) }
func (it item) sum() uint64     { return binary.LittleEndian.Uint64(it[8:]) }
func (it item) prior() float32  { return math.Float32frombits(binary.LittleEndian.Uint32(it[16:])) }
func (it item) kind() kind      { return kind(it[20]) }
func (it item) vector() vector  { return vector(it[itemStart:]) }

// sumOf names a text that is embedded.
func sumOf(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // A hash cannot fail.
	return h.Sum64()
}

// Open opens the cache in a file. One that is missing, or of another version, is empty.
func Open(path string) (*Cache, error) {
	mapping, err := disk.Map(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Cache{mapping: &disk.Mapping{}}, nil
	} else if err != nil {
		return nil, err
	}
	c := &Cache{mapping: mapping}
	rest, known := bytes.CutPrefix(mapping.Bytes, []byte(magic))
	content, rest := cutFrame(rest)
	if !known || len(content) <= 4+scaleSize {
		return c, nil
	}
	c.model = model{vector(content[4:]), math.Float32frombits(binary.LittleEndian.Uint32(content))}
	size := itemStart + len(c.signature)
	c.items = make([]item, 0, len(rest)/size)
	for {
		c.whole = len(mapping.Bytes) - len(rest)
		if content, rest = cutFrame(rest); len(content) < batchStart {
			return c, nil
		}
		c.Position = Position{int(binary.LittleEndian.Uint64(content)), string(bytes.TrimRight(content[8:batchStart], "\x00"))}
		for at := batchStart; at+size <= len(content); at += size {
			c.items = append(c.items, content[at:at+size])
		}
	}
}

// Close frees the cache. Nothing that came from it may be used afterwards.
func (c *Cache) Close() error { return c.mapping.Close() }

// cutFrame returns the content of the first frame, or nil, and what follows it.
func cutFrame(data []byte) (content, rest []byte) {
	if len(data) < frameStart || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-frameStart) {
		return nil, nil
	}
	end := frameStart + int(binary.LittleEndian.Uint32(data))
	if content = data[frameStart:end]; crc32.ChecksumIEEE(content) != binary.LittleEndian.Uint32(data[4:]) {
		return nil, nil
	}
	return content, data[end:]
}

func appendFrame(data, content []byte) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(len(content)))
	data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(content))
	return append(data, content...)
}

// encode returns the start of a cache that this model is to fill.
func (m model) encode() []byte {
	return appendFrame([]byte(magic), append(binary.LittleEndian.AppendUint32(nil, math.Float32bits(m.floor)), m.signature...))
}

func encodeBatch(at Position, items []item) []byte {
	content := make([]byte, batchStart)
	binary.LittleEndian.PutUint64(content, uint64(at.Row))
	copy(content[8:], at.SHA)
	for _, it := range items {
		content = append(content, it...)
	}
	return appendFrame(nil, content)
}
