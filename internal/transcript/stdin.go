package transcript

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
)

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
