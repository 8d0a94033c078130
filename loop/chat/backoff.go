package chat

import (
	"net/http"
	"strconv"
	"time"
)

// longestWait is the longest Retry-After that is waited for. Beyond it, failing
// is better, since a run resumes where it stopped.
const longestWait = 2 * time.Minute

// backoff counts the retries of one request, by class of failure.
type backoff struct{ transient, overloaded, rateLimited, loading int }

// next returns how long to wait before trying again, or false to give up.
func (b *backoff) next(f *failure) (time.Duration, bool) {
	var wait time.Duration
	var allowed bool
	switch f.class {
	case transient:
		wait, allowed = 200*time.Millisecond<<b.transient, b.transient < 3
		b.transient++
	case overloaded:
		wait, allowed = time.Second<<b.overloaded, b.overloaded < 6
		b.overloaded++
	case rateLimited:
		wait, allowed = time.Second<<b.rateLimited, b.rateLimited < 4
		b.rateLimited++
	case loading:
		wait, allowed = time.Second, b.loading < 60
		b.loading++
	}
	if f.retryAfter > 0 {
		wait = f.retryAfter
	}
	return wait, allowed && wait <= longestWait
}

// retryAfter reads a Retry-After header, in seconds or as a date. It is zero if absent.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 {
		return max(time.Duration(min(seconds, 1e9)*float64(time.Second)), time.Millisecond)
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), time.Millisecond)
	}
	return 0
}
