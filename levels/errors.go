package levels

import (
	"errors"
	"fmt"
	"strings"
)

// ErrNoMemory says that a memory has not been made yet.
var ErrNoMemory = errors.New("there is no memory yet")

// ErrNothingUsable says that an ingest found no file that holds a message.
var ErrNothingUsable = errors.New("nothing usable was read")

// UnknownQueryError says that an id is not one of the project's queries.
type UnknownQueryError struct {
	ID    string
	Known []string
}

func (e *UnknownQueryError) Error() string {
	return fmt.Sprintf("no query has the id %q; the queries are %s", e.ID, strings.Join(e.Known, ", "))
}

// IncompleteError says that synthesis cannot begin, because some queries have no
// completed run for their present question.
type IncompleteError struct{ Queries []string }

func (e *IncompleteError) Error() string {
	return fmt.Sprintf("cannot synthesize: no completed L1 run for %s; run `mem extract` first", strings.Join(e.Queries, ", "))
}
