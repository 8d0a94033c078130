package prose

import (
	"strings"
	"sync"
)

// memo remembers the results of a pure function of a text. It is safe for concurrent use.
type memo[V any] struct {
	// limit is the bytes of text at which the recent ones become the older, and the older are forgotten.
	limit, size   int
	mu            sync.Mutex
	recent, older map[string]func() V
}

func (m *memo[V]) get(text string, compute func(string) V) V {
	m.mu.Lock()
	value := m.recent[text]
	if value == nil {
		value = m.older[text]
	}
	if value == nil {
		if m.size += len(text); m.size > m.limit || m.recent == nil {
			m.recent, m.older, m.size = map[string]func() V{}, m.recent, len(text)
		}
		own := strings.Clone(text) // so as not to keep alive what the text was cut from
		value = sync.OnceValue(func() V { return compute(own) })
		m.recent[own] = value
	}
	m.mu.Unlock()
	return value()
}
