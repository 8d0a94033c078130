package prose

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// maxYears is how far back a date with no year is looked for.
const maxYears = 20

// Period is the time from Since up to, but not including, Until.
type Period struct{ Since, Until time.Time }

// Periods returns the times meant by the first date in the query, such as
// "2026-03-14", "14 March", "March 14th, 2026" or "in March". A date with no
// year is taken in each year from first to last.
func Periods(query string, first, last time.Time) []Period {
	d, ok := findDate(dateWords(query))
	if !ok {
		return nil
	}
	from, to := max(first.Year(), last.Year()-maxYears), last.Year()
	if d.year != 0 {
		from, to = d.year, d.year
	}
	var periods []Period
	for year := from; year <= to; year++ {
		period := d.in(year)
		if d.day != 0 { // Time zones differ, and a thing is often told of a day or two later.
			period = Period{period.Since.Add(-12 * time.Hour), period.Until.AddDate(0, 0, 2)}
		}
		periods = append(periods, period)
	}
	return periods
}

// PeriodsAsked returns the times that a question may mean, the likeliest first, if
// all that it asks is what was done then: "what did we do on 24 February?", "what
// happened last week?". A date is in UTC, as mem prints them, and "yesterday" is in now's zone.
func PeriodsAsked(question string, now time.Time) (periods []Period) {
	words := dateWords(question)
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	monday := today.AddDate(0, 0, -(int(today.Weekday())+6)%7)
	for phrase, period := range map[string]Period{
		"today":     {today, today.AddDate(0, 0, 1)},
		"yesterday": {today.AddDate(0, 0, -1), today},
		"this week": {monday, monday.AddDate(0, 0, 7)},
		"last week": {monday.AddDate(0, 0, -7), monday},
	} {
		if before, after, ok := strings.Cut(" "+strings.Join(words, " ")+" ", " "+phrase+" "); ok && AsksWhatWasDone(strings.Fields(before+" "+after)) {
			return []Period{period}
		}
	}
	d, ok := findDate(words)
	if !ok || !AsksWhatWasDone(slices.DeleteFunc(words, d.spells)) {
		return nil
	} else if d.year != 0 {
		return []Period{d.in(d.year)}
	}
	for back := range maxYears {
		periods = append(periods, d.in(now.Year()-back))
	}
	return periods
}

func dateWords(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// date is a day or a month. Its year and day may be zero.
type date struct {
	year  int
	month time.Month
	day   int
}

// in returns the day or month in a year.
func (d date) in(year int) Period {
	start := time.Date(year, d.month, max(d.day, 1), 0, 0, 0, 0, time.UTC)
	if d.day == 0 {
		return Period{start, start.AddDate(0, 1, 0)}
	}
	return Period{start, start.AddDate(0, 0, 1)}
}

// spells reports whether a word is part of how the date is written.
func (d date) spells(word string) bool {
	return month(word) == d.month || d.day != 0 && day(word) == d.day || word == strconv.Itoa(d.year) ||
		word == d.in(d.year).Since.Format(time.DateOnly)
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
		if word(i-1) == "of" {
			d.day = day(word(i - 2))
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
