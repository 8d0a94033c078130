package install

import (
	"fmt"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/jsonedit"
	"github.com/mem-engine/mem/internal/lists"
)

// noteEmpty records the containers on the way to path that are there and empty.
func (p *Plan) noteEmpty(doc *jsonedit.Document, file string, path jsonedit.Path) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if doc.Has(path) && len(doc.Keys(path)) == 0 {
			p.made.Empty = lists.AppendNew(p.made.Empty, file+" "+path.String())
		}
	}
}

// prune removes the value at path, and the containers that were made to hold it.
func (p *Plan) prune(doc *jsonedit.Document, file string, path jsonedit.Path) error {
	for ; len(path) > 1; path = path[:len(path)-1] {
		parent := path[:len(path)-1]
		if len(doc.Keys(parent)) > 1 || slices.Contains(p.made.Empty, file+" "+parent.String()) {
			break
		}
	}
	return doc.Remove(path)
}

// inJSON returns an edit that makes a change to a JSON file.
func (p *Plan) inJSON(change func(*jsonedit.Document) error) edit {
	return func(data []byte) ([]byte, error) {
		doc, err := jsonedit.Parse(data, p.host.Comments)
		if err != nil {
			return nil, fmt.Errorf("cannot parse it: %w", err)
		}
		before := doc.Bytes()
		if err := change(doc); err != nil {
			return nil, err
		}
		if slices.Equal(before, doc.Bytes()) {
			return data, nil
		}
		return doc.Bytes(), nil
	}
}
