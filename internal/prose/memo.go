package prose

import (
	"strings"
	"sync"
	"sync/atomic"
)

// memo remembers the results of a pure function of a text. It is safe for concurrent use.
type memo[V any] struct {
	// limit is the bytes of text at which it forgets them all.
	limit int64
	size  atomic.Int64
	known sync.Map // of string to func() V
}

func (m *memo[V]) get(text string, compute func(string) V) V {
	value, ok := m.known.Load(text)
	if !ok {
		if m.size.Add(int64(len(text))) > m.limit {
			m.known.Clear()
			m.size.Store(0)
		}
		own := strings.Clone(text) // so as not to keep alive what the text was cut from
		value, _ = m.known.LoadOrStore(own, sync.OnceValue(func() V { return compute(own) }))
	}
	return value.(func() V)()
}
