package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// lineFilter passes on the lines that are messages, and answers the others with an
// error. The SDK would end the session, and leave the agent without its tools.
type lineFilter struct {
	io.Closer
	lines *bufio.Reader
	// out is shared with the SDK, so each Write to it must be atomic.
	out     io.Writer
	pending bytes.Buffer
}

func (f *lineFilter) Read(p []byte) (int, error) {
	for f.pending.Len() == 0 {
		line, err := f.lines.ReadBytes('\n')
		if line = bytes.TrimSpace(line); len(line) > 0 {
			err = f.take(line)
		}
		if err != nil {
			return 0, err
		}
	}
	return f.pending.Read(p)
}

func (f *lineFilter) take(line []byte) error {
	code, problem := jsonrpc.CodeParseError, "the line is not JSON"
	if json.Valid(line) {
		// The SDK takes a batch apart itself.
		if _, err := jsonrpc.DecodeMessage(line); err == nil || line[0] == '[' {
			f.pending.Write(append(line, '\n'))
			return nil
		}
		code, problem = jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message"
	}
	_, err := fmt.Fprintf(f.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, problem)
	return err
}
