// Package extractive is the client that needs no model. It quotes the rows and
// never invents, gives the same answer to the same input, and prefers an empty
// memory to a doubtful line.
//
// A memory is too small to count in, so the client keeps a bounded tally beside
// it: every candidate line, how often it was said, when, and what it replaced.
// docs/embedded.md says what each query finds.
package extractive

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// Version names the form and meaning of a saved tally. A tally of another
// version must be thrown away, and the rows read again.
const Version = "6"

// Client is a [loop.Client] for the runs of one question, at any level. Given
// another question, it starts afresh. It is not safe for concurrent use.
type Client struct {
	header header
	miner  miner
	merger merger
}

// header is the part of a tally that every question has.
type header struct {
	Version  string
	Question memory.Question
	// Inherited holds the entries that the first turn was handed, of which the
	// miner knows nothing.
	Inherited []memory.Entry `json:",omitempty"`
	// Undated counts the rows that had no time.
	Undated int64 `json:",omitempty"`
}

// A miner answers one question from rows. Its exported fields are its tally,
// which depends on the rows and their order, but not on how they are chunked.
type miner interface {
	read(row *memory.Row)
	// entries returns the best entries first, until they fill room characters.
	entries(room int) []memory.Entry
}

func newMiner(question memory.Question) miner {
	switch question.ID {
	case memory.QueryRules:
		return newStatements(prose.Rule)
	case memory.QueryCommands:
		return &commands{}
	case memory.QueryDecisions:
		return newStatements(prose.Decision)
	case memory.QueryPitfalls:
		return newStatements(prose.Pitfall)
	case memory.QueryOpenWork:
		return newStatements(prose.OpenWork)
	case memory.QueryCodeMap:
		return &codeMap{}
	case memory.QueryTimeline:
		return &timeline{}
	}
	return &answers{Ledger: ledger.Ledger{Limit: keptAnswers}, question: question, asked: prose.Parse(question.Text), words: search.Among(question.Text, nil)}
}

// New returns a client with an empty tally.
func New() *Client { return &Client{} }

// Step implements [loop.Client].
func (c *Client) Step(ctx context.Context, req loop.Request) (loop.Reply, error) {
	if err := ctx.Err(); err != nil {
		return loop.Reply{}, err
	}
	var reply loop.Reply
	if len(req.Input.Memories) > 0 {
		reply.Entries, reply.Exit = c.merger.step(req)
	} else {
		reply.Entries, reply.Exit = c.mine(req)
	}
	reply.Update = req.ChangedBy(reply.Entries)
	return reply, nil
}

func (c *Client) mine(req loop.Request) (entries []memory.Entry, enough bool) {
	if asked := c.header.Question; c.miner == nil || asked.ID != req.Question.ID || asked.Text != req.Question.Text {
		c.header = header{Question: req.Question, Inherited: slices.Clone(req.Entries)}
		c.miner = newMiner(req.Question)
	}
	for i := range req.Input.Rows {
		row := &req.Input.Rows[i]
		if row.Time.IsZero() {
			c.header.Undated++
			row = new(*row)
			row.Time = standInTime(c.header.Undated)
		}
		c.miner.read(row)
	}
	if req.Input.More && !req.ExitGate {
		return req.Entries, false // ranking is the costly part, and only the last one is kept
	}
	room := cmp.Or(req.Budget, math.MaxInt32)
	entries, c.header.Inherited = inherit(c.miner.entries(room), c.header.Inherited)
	if a, ok := c.miner.(*answers); ok {
		enough = a.answered()
	}
	return entries, enough
}

// MarshalBinary returns the tally. It holds quotes, so it is as private as the rows.
func (c *Client) MarshalBinary() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	head := c.header
	head.Version = Version
	if err := encoder.Encode(head); err != nil {
		return nil, fmt.Errorf("save tally: %w", err)
	}
	if c.miner != nil {
		if err := encoder.Encode(c.miner); err != nil {
			return nil, fmt.Errorf("save tally: %w", err)
		}
	}
	data := out.Bytes()
	if l := c.ledger(); l != nil {
		var err error
		if data, err = l.AppendBinary(append(padded(bytes.TrimSpace(data)), '\n')); err != nil {
			return nil, fmt.Errorf("save tally: %w", err)
		}
		data = padded(data)
	}
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// padded adds spaces up to a multiple of 8 KiB. A ledger is large and changes little, and
// while it keeps its place and the tally its size, the index writes only the pages that differ.
func padded(data []byte) []byte {
	return append(data, bytes.Repeat([]byte(" "), -len(data)&(8<<10-1))...)
}

// ledger returns the miner's ledger, if it has one. It follows the lines of JSON in a saved tally.
func (c *Client) ledger() *ledger.Ledger {
	switch m := c.miner.(type) {
	case *statements:
		return &m.Ledger
	case *answers:
		return &m.Ledger
	}
	return nil
}

// UnmarshalBinary restores a tally that [Client.MarshalBinary] returned. It
// fails on one that is damaged or of another [Version], and then leaves the client as it was.
func (c *Client) UnmarshalBinary(data []byte) error {
	end := len(data) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return errors.New("load tally: it is damaged")
	}
	var loaded Client
	line, rest, _ := bytes.Cut(data[:end], []byte("\n"))
	err := json.Unmarshal(line, &loaded.header)
	if err == nil && loaded.header.Version != Version {
		err = fmt.Errorf("its version is %q, not %q", loaded.header.Version, Version)
	}
	if err == nil && len(rest) > 0 {
		loaded.miner = newMiner(loaded.header.Question)
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		err = json.Unmarshal(line, loaded.miner)
	}
	if l := loaded.ledger(); err == nil && l != nil {
		err = l.UnmarshalBinary(rest)
	}
	if err != nil {
		return fmt.Errorf("load tally: %w", err)
	}
	*c = loaded
	return nil
}
