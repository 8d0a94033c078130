package jsonscan

import (
	"iter"
	"strconv"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of values.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// Value is a place in a parsed document. The zero value is Missing. Asking a
// value for what it is not gives the zero answer, so lookups can be chained.
type Value struct {
	p *Parser
	i uint32
}

// Kind returns the type of v.
func (v Value) Kind() Kind {
	if v.p == nil {
		return Missing
	}
	switch v.p.data[v.p.nodes[v.i].start] {
	case '"':
		return String
	case '{':
		return Object
	case '[':
		return Array
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	}
	return Number
}

// Exists reports whether v is neither missing nor null.
func (v Value) Exists() bool { return v.Kind() > Null }

// Raw returns v as it is written. The bytes are the document's, not a copy.
func (v Value) Raw() []byte {
	if v.p == nil {
		return nil
	}
	n := v.p.nodes[v.i]
	return v.p.data[n.start:n.end:n.end]
}

// Offset returns where v starts in the document.
func (v Value) Offset() int {
	if v.p == nil {
		return 0
	}
	return int(v.p.nodes[v.i].start)
}

// Get returns the first member of an object that has the given name.
func (v Value) Get(name string) Value {
	if v.Kind() != Object {
		return Value{}
	}
	nodes := v.p.nodes[:v.p.nodes[v.i].next]
	for i := v.i + 1; int(i) < len(nodes); i = nodes[i+1].next {
		key := &nodes[i]
		if key.escaped {
			if (Value{v.p, i}).Str() == name {
				return Value{v.p, i + 1}
			}
		} else if string(v.p.data[key.start+1:key.end-1]) == name {
			return Value{v.p, i + 1}
		}
	}
	return Value{}
}

// First returns the first of the named members that exists.
func (v Value) First(names ...string) Value {
	for _, name := range names {
		if member := v.Get(name); member.Exists() {
			return member
		}
	}
	return Value{}
}

// Members yields the names and values of an object.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if v.Kind() != Object {
			return
		}
		nodes := v.p.nodes
		for i := v.i + 1; i < nodes[v.i].next && yield(Value{v.p, i}, Value{v.p, i + 1}); {
			i = nodes[i+1].next
		}
	}
}

// Items yields the elements of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		nodes := v.p.nodes
		for i := v.i + 1; i < nodes[v.i].next && yield(Value{v.p, i}); {
			i = nodes[i].next
		}
	}
}

// Head returns the first element of an array.
func (v Value) Head() Value {
	if v.Kind() != Array || v.p.nodes[v.i].next == v.i+1 {
		return Value{}
	}
	return Value{v.p, v.i + 1}
}

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.p != nil && v.Raw()[0] == 't' }

// Float returns the value of a number.
func (v Value) Float() float64 {
	if v.Kind() != Number {
		return 0
	}
	f, _ := strconv.ParseFloat(string(v.Raw()), 64) // out of range gives an infinity
	return f
}

// Int returns the value of a number that is written as an integer, and 0 for any other.
func (v Value) Int() int {
	if v.Kind() != Number {
		return 0
	}
	n, _ := strconv.Atoi(string(v.Raw())) // out of range gives the nearest int
	return n
}
