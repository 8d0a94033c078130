package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/jsonscan"
)

const (
	// maxRecord bounds a line, a JSON value that spans lines, and a document.
	maxRecord = 128 << 20
	// maxUnpacked bounds what a compressed file may hold.
	maxUnpacked = 1 << 30
	// windowSize is how much is read at a time: little enough to stay in the processor's cache.
	windowSize = 256 << 10
	// sniffSize is how much of a file's start decides its shape.
	sniffSize = 8 << 10
)

// What files start with.
const (
	zstdMagic     = "\x28\xb5\x2f\xfd"
	sqliteMagic   = "SQLite format 3\x00"
	byteOrderMark = "\ufeff"
)

var (
	errTooLong     = errors.New("more than 128 MB in one line, JSON value or document")
	errUnpackedMax = errors.New("more than 1 GB when decompressed")
)

// scratch is the memory that one file's reading borrows.
type scratch struct {
	window []byte
	parser jsonscan.Parser
}

var scratchPool = sync.Pool{New: func() any { return &scratch{window: make([]byte, windowSize)} }}

// source is a window that slides over a file's text, decompressed and in UTF-8.
type source struct {
	*scratch
	file     io.ReadCloser
	unpacker *zstd.Decoder // nil for a plain file
	r        io.Reader
	size     int64  // read so far
	data     []byte // read and not yet consumed; a part of window
	line     int    // of data[0]
	err      error  // why no more can be read: io.EOF at the end
}

func openSource(path string) (*source, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	s := &source{scratch: scratchPool.Get().(*scratch), file: file, line: 1}
	if err := s.decode(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.fill()
	return s, nil
}

// Stdin is the path that stands for standard input, whether or not that is a file.
const Stdin = "/dev/stdin"

// stdin is read once and kept, since a file may be looked at before it is read.
var stdin = sync.OnceValues(func() ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(os.Stdin, maxUnpacked+1))
	switch {
	case len(data) > maxUnpacked:
		return nil, errors.New("more than 1 GB; give it as a file")
	case bytes.HasPrefix(data, []byte(sqliteMagic)):
		return nil, errors.New("a database; give it as a file")
	}
	return data, err
})

// openRegular opens a regular file, or [Stdin], and refuses any other without waiting on it.
func openRegular(path string) (io.ReadCloser, error) {
	if path == Stdin {
		data, err := stdin()
		return io.NopCloser(bytes.NewReader(data)), err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, errs.WithoutPath(err)
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errNotRegular
	}
	if err != nil {
		return nil, errors.Join(errs.WithoutPath(err), file.Close())
	}
	return file, nil
}

// decode sets s.r to the file with its compression or wide encoding undone.
func (s *source) decode() (err error) {
	const peek = 16
	r := bufio.NewReaderSize(s.file, peek)
	start, _ := r.Peek(peek) // a failure comes back on the next read
	if bytes.HasPrefix(start, []byte(zstdMagic)) {
		s.unpacker, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxRecord))
		s.r = s.unpacker
		return err
	}
	s.r = r
	if wide := wideEncoding(string(start)); wide != nil {
		s.r = wide.NewDecoder().Reader(r)
	}
	return nil
}

// wideEncoding recognises UTF-32 by its byte order mark, and UTF-16 by that or
// by two ASCII characters. It returns nil for anything else.
func wideEncoding(start string) encoding.Encoding {
	ascii := func(at, zero int) bool {
		return zero < len(start) && at < len(start) && start[zero] == 0 && start[at] >= '\t' && start[at] <= '~'
	}
	switch {
	case strings.HasPrefix(start, "\xff\xfe\x00\x00"), strings.HasPrefix(start, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case strings.HasPrefix(start, "\xff\xfe"), ascii(0, 1) && ascii(2, 3):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(start, "\xfe\xff"), ascii(1, 0) && ascii(3, 2):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// Close gives back the source's memory: nothing may refer to its data afterwards.
func (s *source) Close() error {
	if len(s.window) <= 16*windowSize {
		scratchPool.Put(s.scratch)
	}
	if s.unpacker != nil {
		s.unpacker.Close()
	}
	return s.file.Close()
}

// fill reads more onto the end of s.data, which it moves, and reports whether
// there was more. It fails at the end of the file and with maxRecord bytes unconsumed.
func (s *source) fill() bool {
	if s.err != nil || len(s.data) >= maxRecord {
		return false
	}
	if len(s.data) > len(s.window)/2 && len(s.window) < maxRecord {
		// Large steps, so that the windows outgrown add little to the peak.
		size := 2 * len(s.window)
		if size > 2*windowSize {
			size *= 2
		}
		s.window = make([]byte, min(size, maxRecord))
	}
	have := copy(s.window, s.data)
	end := have
	for end < len(s.window) && s.err == nil {
		var n int
		n, s.err = s.r.Read(s.window[end:])
		end += n
	}
	if s.size += int64(end - have); s.unpacker != nil && s.size > maxUnpacked {
		s.err = errUnpackedMax
	}
	s.data = s.window[:end]
	return end > have
}

// failure returns what stopped reading, if it was not the end of the file.
func (s *source) failure() error {
	switch {
	case s.err == nil || errors.Is(s.err, io.EOF):
		return nil
	case s.unpacker != nil && !errors.Is(s.err, errUnpackedMax):
		return fmt.Errorf("damaged zstd data: %w", s.err)
	}
	return errs.WithoutPath(s.err)
}

func (s *source) consume(n int) {
	s.line += bytes.Count(s.data[:n], []byte{'\n'})
	s.data = s.data[n:]
}

// skipSpace consumes white space and byte order marks, which joining files
// leaves between records too. It reports whether anything follows.
func (s *source) skipSpace() bool {
	for {
		s.consume(len(s.data) - len(bytes.TrimLeft(s.data, spaces)))
		switch {
		case bytes.HasPrefix(s.data, []byte(byteOrderMark)):
			s.consume(len(byteOrderMark))
		case len(s.data) >= len(byteOrderMark) || !s.fill():
			return len(s.data) > 0
		}
	}
}

// peekLine returns the rest of the current line without consuming it, and
// whether a newline ends it.
func (s *source) peekLine() (line []byte, ended bool) {
	for searched := 0; ; {
		if i := bytes.IndexByte(s.data[searched:], '\n'); i >= 0 {
			return s.data[:searched+i], true
		}
		if searched = len(s.data); !s.fill() {
			return s.data, false
		}
	}
}

// skipLine consumes the rest of the current line, however long, and its newline.
func (s *source) skipLine() {
	for {
		if i := bytes.IndexByte(s.data, '\n'); i >= 0 {
			s.consume(i + 1)
			return
		}
		if s.data = nil; !s.fill() {
			return
		}
	}
}
