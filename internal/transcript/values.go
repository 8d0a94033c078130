package transcript

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// TextOf returns the text of content that is a string, a part with text, or a
// list of either. Images and other parts give nothing.
func TextOf(content jsonscan.Value) string {
	switch content.Kind() {
	case jsonscan.Object:
		return content.Get("text").Str()
	case jsonscan.Array:
		var parts []string
		for part := range content.Items() {
			if s := TextOf(part); s != "" {
				parts = append(parts, s)
			}
		}
		return strings.Join(parts, "\n")
	}
	return content.Str()
}

// TimeOf reads a time written as text, or as seconds or milliseconds since
// 1970. Text without a zone is taken as UTC. Anything else is the zero time.
func TimeOf(v jsonscan.Value) time.Time {
	if v.Kind() == jsonscan.Number {
		return epochTime(v.Float())
	}
	s := v.Str()
	if s == "" {
		return time.Time{}
	}
	for _, layout := range [...]string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime,
		"2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
	} {
		if t, err := time.Parse(layout, s); err == nil {
			return Plausible(t)
		}
	}
	n, _ := strconv.ParseFloat(s, 64) // 0 if it is no number either
	return epochTime(n)
}

func epochTime(n float64) time.Time {
	const firstMilliseconds, last = 1e11, 1e14 // as seconds, the first would be in the year 5138
	switch {
	case n > 0 && n < firstMilliseconds:
		return Plausible(time.UnixMilli(int64(n * 1000)))
	case n > 0 && n < last:
		return Plausible(time.UnixMilli(int64(n)))
	}
	return time.Time{}
}

// Plausible returns t in UTC, or the zero time if nanoseconds since 1970 cannot hold it.
func Plausible(t time.Time) time.Time {
	if t = t.UTC(); t.Year() < 1970 || t.Year() > 2200 {
		return time.Time{}
	}
	return t
}

// Stamp spells a time for use in an origin.
func Stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return strconv.FormatInt(t.UnixNano(), 10)
}

// Between returns what lies between the first opener in s and the closer after it.
func Between(s, opener, closer string) (inside string, ok bool) {
	_, rest, _ := strings.Cut(s, opener)
	if inside, _, ok = strings.Cut(rest, closer); ok {
		return inside, true
	}
	return "", false
}

// Element returns the content of the first <name> element in s, or "".
func Element(s, name string) string {
	inside, _ := Between(s, "<"+name+">", "</"+name+">")
	return inside
}

// ValueOf returns v, which must be made of strings, numbers, lists and maps, as JSON.
func ValueOf[T any](v T) jsonscan.Value {
	return jsonscan.Of(jsonscan.MustMarshal(v)) // one that is too large is missing
}

// Plain returns a string's text, and any other value as JSON in one standard spelling.
func Plain(v jsonscan.Value) string {
	if kind := v.Kind(); kind == jsonscan.String || kind == jsonscan.Missing {
		return v.Str()
	}
	var value any
	if json.Unmarshal(v.Raw(), &value) != nil {
		return string(v.Raw())
	}
	return string(jsonscan.MustMarshal(value))
}
