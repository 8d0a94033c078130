package jsonedit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
)

const space = " \t\r\n"

// Set makes value the member at path, adding the objects on the way that are missing.
func (d *Document) Set(path Path, value any) error {
	if old := d.find(path); old != nil {
		text, err := jsonscan.Marshal(value)
		if err != nil {
			return err
		}
		return d.load(slices.Concat(d.text[:old.StartOffset], text, d.text[old.EndOffset:]))
	}
	parent, key := path[:len(path)-1], path[len(path)-1]
	object := d.find(parent)
	if object == nil {
		return d.Set(parent, map[string]any{key: value})
	}
	if object.Value.Kind() != '{' {
		return fmt.Errorf("%s is not an object", parent)
	}
	return d.insert(object, string(hujson.String(key))+": ", value)
}

// Append adds value to the end of the array at path, which is made if it is missing.
func (d *Document) Append(path Path, value any) error {
	array := d.find(path)
	if array == nil {
		return d.Set(path, []any{value})
	}
	if array.Value.Kind() != '[' {
		return fmt.Errorf("%s is not an array", path)
	}
	return d.insert(array, "", value)
}

// insert adds an item to the end of a container, laid out like those around it.
func (d *Document) insert(container *hujson.Value, name string, value any) error {
	items := itemsOf(container)
	closing := container.EndOffset - 1
	at := len(bytes.TrimRight(d.text[:closing], space))
	comma, separator, rest := at, "", string(d.text[at:closing])
	multiline := len(itemsOf(&d.root)) == 0 || d.spansLines(&d.root)
	outer, step := d.indentAt(container.StartOffset), d.step()
	indent := outer + step
	if len(items) > 0 {
		last := items[len(items)-1]
		comma, separator, multiline = last.value.EndOffset, ",", d.spansLines(container)
		indent = d.indentAt(last.first.StartOffset)
	}
	if !multiline {
		indent, step = "", ""
	}
	encoded, err := jsonscan.MarshalIndent(value, indent, step)
	if err != nil {
		return err
	}
	item := name + string(encoded)
	if multiline {
		item = strings.ReplaceAll("\n"+indent+item, "\n", text.Newline(d.text))
		if len(items) == 0 {
			rest = text.Newline(d.text) + outer
		}
	}
	return d.load(slices.Concat(d.text[:comma], []byte(separator), d.text[comma:at], []byte(item+rest), d.text[closing:]))
}

// Remove deletes the value at path, if there is one. It undoes [Document.Set]
// and [Document.Append] of one item.
func (d *Document) Remove(path Path) error {
	if !d.Has(path) {
		return nil
	}
	container := d.find(path[:len(path)-1])
	items := itemsOf(container)
	i := position(items, path[len(path)-1])
	start, end := items[i].first.StartOffset, items[i].value.EndOffset
	if i < len(items)-1 {
		afterComma := end + len(items[i].value.AfterExtra) + 1
		return d.load(slices.Concat(d.text[:start], bytes.TrimLeft(d.text[afterComma:], space)))
	}
	before, after := bytes.TrimRight(d.text[:start], space), d.text[end:]
	if bytes.Contains(items[i].first.BeforeExtra, []byte("//")) && after[0] != '\r' && after[0] != '\n' {
		before = d.text[:start] // The line break ends a comment.
	}
	if i > 0 {
		comma := items[i-1].value.EndOffset + len(items[i-1].value.AfterExtra)
		before = slices.Concat(before[:comma], before[comma+1:])
	} else if len(before) == container.StartOffset+1 {
		after = bytes.TrimLeft(after, space)
	}
	return d.load(slices.Concat(before, after))
}

func (d *Document) spansLines(value *hujson.Value) bool {
	return bytes.ContainsRune(d.text[value.StartOffset:value.EndOffset], '\n')
}

// indentAt returns the white space that starts the line of offset.
func (d *Document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// step returns one level of the document's indentation.
func (d *Document) step() string {
	if items := itemsOf(&d.root); len(items) > 0 && d.indentAt(items[0].first.StartOffset) != "" {
		return d.indentAt(items[0].first.StartOffset)
	}
	return "  "
}
