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
type backoff map[class]int

// next returns how long to wait before trying again, or false to give up.
func (b backoff) next(f *failure) (time.Duration, bool) {
	tries := b[f.class]
	b[f.class]++
	var wait time.Duration
	var most int
	switch f.class {
	case transient:
		wait, most = 200*time.Millisecond<<tries, 3
	case overloaded:
		wait, most = time.Second<<tries, 6
	case rateLimited:
		wait, most = time.Second<<tries, 4
	case loading:
		wait, most = time.Second, 60
	}
	if f.retryAfter > 0 {
		wait = f.retryAfter
	}
	return wait, tries < most && wait <= longestWait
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
