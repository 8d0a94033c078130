package wire

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// The helpers here build JSON from pieces of the caller's own, which keeps the
// order of members and every member that we know nothing of.

// member is one name and value of an object. One with a nil value is left out.
type member struct {
	name  string
	value json.RawMessage
}

func quote(s string) json.RawMessage { return jsonscan.MustMarshal(s) }

func array(items []json.RawMessage) json.RawMessage {
	out := []byte{'['}
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, item...)
	}
	return append(out, ']')
}

func object(members ...member) json.RawMessage {
	out := []byte{'{'}
	for _, m := range members {
		if m.value == nil {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(append(append(out, quote(m.name)...), ':'), m.value...)
	}
	return append(out, '}')
}

// patch returns an object with some members set, or deleted by a nil value. If
// that changes nothing, it returns the object's own bytes.
func patch(v jsonscan.Value, changes ...member) json.RawMessage {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c member) bool {
		return bytes.Equal(v.Get(c.name).Raw(), c.value)
	})
	if len(changes) == 0 {
		return rewrite(v, nil)
	}
	var members []member
	for name, value := range v.Members() {
		if i := slices.IndexFunc(changes, func(c member) bool { return name.Is(c.name) }); i >= 0 {
			members = append(members, changes[i])
			changes = slices.Delete(changes, i, i+1)
		} else {
			members = append(members, member{name.Str(), rewrite(value, nil)})
		}
	}
	return object(append(members, changes...)...)
}

// rewrite returns v as strict JSON, with each string value passed through edit
// if that is not nil.
func rewrite(v jsonscan.Value, edit func(string) string) json.RawMessage {
	if edit == nil && json.Valid(v.Raw()) {
		return v.Raw()
	}
	switch v.Kind() {
	case jsonscan.String:
		if edit == nil {
			return quote(v.Str())
		}
		return quote(edit(v.Str()))
	case jsonscan.Array:
		var items []json.RawMessage
		for item := range v.Items() {
			items = append(items, rewrite(item, edit))
		}
		return array(items)
	case jsonscan.Object:
		var members []member
		for name, value := range v.Members() {
			members = append(members, member{name.Str(), rewrite(value, edit)})
		}
		return object(members...)
	}
	return v.Raw()
}

func userMessage(content json.RawMessage) json.RawMessage {
	return object(member{"role", quote(User)}, member{"content", content})
}
