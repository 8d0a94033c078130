package search

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// InPeriod is the factor for a row from a day or month that the query names.
const InPeriod = 2

// Period is the time from Since up to, but not including, Until.
type Period struct{ Since, Until time.Time }

// Periods returns the times meant by the first date in the query, such as
// "2026-03-14", "14 March", "March 14th, 2026" or "in March". A date with no
// year is taken in each year from first to last.
func Periods(query string, first, last time.Time) []Period {
	d, ok := findDate(strings.FieldsFunc(strings.ToLower(query), func(r rune) bool {
		return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}))
	if !ok {
		return nil
	}
	const maxYears = 20 // a row with a wild time must not make thousands
	from, to := max(first.Year(), last.Year()-maxYears), last.Year()
	if d.year != 0 {
		from, to = d.year, d.year
	}
	var periods []Period
	for year := from; year <= to; year++ {
		start := time.Date(year, d.month, max(d.day, 1), 0, 0, 0, 0, time.UTC)
		if d.day == 0 {
			periods = append(periods, Period{start, start.AddDate(0, 1, 0)})
		} else {
			// Time zones differ, and a thing is often told of a day or two later.
			periods = append(periods, Period{start.Add(-12 * time.Hour), start.AddDate(0, 0, 3)})
		}
	}
	return periods
}

// date is a day or a month. Its year and day may be zero.
type date struct {
	year  int
	month time.Month
	day   int
}

func findDate(words []string) (date, bool) {
	word := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i]
	}
	for i := range words {
		if t, err := time.Parse(time.DateOnly, word(i)); err == nil {
			return date{t.Year(), t.Month(), t.Day()}, true
		}
		d := date{month: month(word(i)), day: day(word(i - 1))}
		if d.month == 0 {
			continue
		}
		next := i + 1
		if after := day(word(next)); after != 0 {
			d.day = after
			next++
		}
		if year, err := strconv.Atoi(word(next)); err == nil && len(word(next)) == 4 {
			d.year = year
		}
		// Alone, "may" and "dec" are more often something else.
		if d.day != 0 || d.year != 0 || slices.Contains([]string{"in", "during", "of", "last", "early", "late"}, word(i-1)) {
			return d, true
		}
	}
	return date{}, false
}

func month(word string) time.Month {
	for m := time.January; m <= time.December; m++ {
		if name := strings.ToLower(m.String()); word == name || word == name[:3] {
			return m
		}
	}
	return 0
}

func day(word string) int {
	for _, suffix := range []string{"st", "nd", "rd", "th"} {
		word = strings.TrimSuffix(word, suffix)
	}
	if n, err := strconv.Atoi(word); err == nil && n >= 1 && n <= 31 {
		return n
	}
	return 0
}
