// Package jsonedit changes a JSON document that a person also edits. Every
// byte that a change does not concern stays as it is: order, spacing, comments.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// Path leads to a value: a key for each object on the way, and an index in
// decimal for each array.
type Path []string

// Key returns the path of a member of the object at p.
func (p Path) Key(key string) Path { return append(slices.Clip(p), key) }

func (p Path) String() string { return strconv.Quote(strings.Join(p, ".")) }

// Document is a JSON object and its text.
type Document struct {
	bom  []byte
	text []byte
	root hujson.Value
}

// Parse reads a document. Blank text is the empty object. Comments are an error
// unless allowed, and a trailing comma always is.
func Parse(data []byte, comments bool) (*Document, error) {
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	doc := &Document{bom: data[:len(data)-len(text)]}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	if err := doc.load(text); err != nil {
		return nil, err
	}
	if doc.root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	for value := range doc.root.All() {
		if items := itemsOf(value); len(items) > 0 && items[len(items)-1].value.AfterExtra != nil {
			return nil, fmt.Errorf("line %d: a comma before the closing bracket", doc.line(items[len(items)-1].value.EndOffset))
		}
	}
	if !comments && !doc.root.IsStandard() {
		return nil, errors.New("it has a comment, which JSON does not allow")
	}
	return doc, nil
}

func (d *Document) load(text []byte) error {
	root, err := hujson.Parse(text)
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.text, d.root = text, root
	return nil
}

func (d *Document) line(offset int) int { return 1 + bytes.Count(d.text[:offset], []byte("\n")) }

// Bytes returns the document's text.
func (d *Document) Bytes() []byte { return slices.Concat(d.bom, d.text) }

// item is a member of an object or an element of an array.
type item struct {
	key   string
	first *hujson.Value // the member's name, or the element
	value *hujson.Value
}

func itemsOf(container *hujson.Value) []item {
	var items []item
	switch v := container.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			member := &v.Members[i]
			items = append(items, item{member.Name.Value.(hujson.Literal).String(), &member.Name, &member.Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			items = append(items, item{strconv.Itoa(i), &v.Elements[i], &v.Elements[i]})
		}
	}
	return items
}

// position returns the place of key among items, or -1. Of equal keys, the
// last is the one that JSON's readers use.
func position(items []item, key string) int {
	for i, item := range slices.Backward(items) {
		if item.key == key {
			return i
		}
	}
	return -1
}

func (d *Document) find(path Path) *hujson.Value {
	value := &d.root
	for _, key := range path {
		items := itemsOf(value)
		i := position(items, key)
		if i < 0 {
			return nil
		}
		value = items[i].value
	}
	return value
}

// Has reports whether there is a value at path.
func (d *Document) Has(path Path) bool { return d.find(path) != nil }

// Keys returns the keys of the object at path, or the indexes of the array.
func (d *Document) Keys(path Path) []string {
	var keys []string
	if value := d.find(path); value != nil {
		for _, item := range itemsOf(value) {
			keys = append(keys, item.key)
		}
	}
	return keys
}

// Decode reads the value at path into target, and reports whether there is one that fits.
func (d *Document) Decode(path Path, target any) bool {
	value := d.find(path)
	if value == nil {
		return false
	}
	plain := value.Clone()
	plain.Standardize()
	return json.Unmarshal(plain.Pack(), target) == nil
}
