package proxy

import "sync"

// cacheSize is the number of latest values that a cache is sure to have.
const cacheSize = 256

// cache is a map that forgets what has not been used for a while. It is safe for concurrent use.
type cache[K comparable, V any] struct {
	mu sync.Mutex
	// When newer is full it becomes older, and what was only in older is dropped.
	newer, older map[K]V
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := c.newer[key]
	if !ok {
		if value, ok = c.older[key]; ok {
			c.add(key, value)
		}
	}
	return value, ok
}

func (c *cache[K, V]) put(key K, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key, value)
}

func (c *cache[K, V]) add(key K, value V) {
	if c.newer == nil || len(c.newer) >= cacheSize {
		c.newer, c.older = map[K]V{}, c.newer
	}
	c.newer[key] = value
}
