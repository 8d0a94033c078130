package app

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

var roles = [...]string{"user", "assistant", "plan", "call", "result", "summary", "note", "document", "commit"}

// RoleNames lists the roles that a filter may name.
func RoleNames() string { return strings.Join(roles[:], ", ") }

// Filter narrows a search, as a person or an agent typed it. Every field is optional.
type Filter struct {
	// Roles may each be a list with commas.
	Roles                 []string
	Since, Until, Session string
}

// Parse reads the filter. An error starts with the name of the field at fault.
func (t Filter) Parse() (store.RowFilter, error) {
	f := store.RowFilter{Session: t.Session}
	for name := range strings.FieldsFuncSeq(strings.Join(t.Roles, ","), func(r rune) bool { return r == ',' || r == ' ' }) {
		switch name = strings.ToLower(name); {
		case name == "tool":
			f.Roles = append(f.Roles, memory.RoleCall, memory.RoleResult)
		case slices.Contains(roles[:], name):
			f.Roles = append(f.Roles, memory.Role(name))
		default:
			return f, fmt.Errorf("role %q is not one of %s", name, RoleNames())
		}
	}
	var err error
	if f.Since, _, err = period(t.Since); err != nil {
		return f, fmt.Errorf("since %w", err)
	}
	if _, f.Until, err = period(t.Until); err != nil {
		return f, fmt.Errorf("until %w", err)
	}
	if !f.Until.IsZero() && !f.Since.Before(f.Until) {
		return f, fmt.Errorf("since %q is later than the end, %q", t.Since, t.Until)
	}
	return f, nil
}

// period returns the start and the end of a day, a month, an instant or an age.
// Days are in UTC, as the dates that mem prints are.
func period(s string) (start, end time.Time, err error) {
	if s == "" {
		return start, end, nil
	}
	if t, err := time.Parse(time.DateOnly, s); err == nil {
		return t, t.AddDate(0, 0, 1), nil
	}
	if t, err := time.Parse("2006-01", s); err == nil {
		return t, t.AddDate(0, 1, 0), nil
	}
	if t, err := time.Parse(time.RFC3339, s); err == nil {
		return t, t.Add(time.Millisecond), nil
	}
	units := map[byte]time.Duration{'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}
	if n, err := strconv.ParseUint(s[:len(s)-1], 10, 13); err == nil && units[s[len(s)-1]] != 0 {
		t := time.Now().Add(-time.Duration(n) * units[s[len(s)-1]])
		return t, t, nil
	}
	return start, end, fmt.Errorf("%q is neither a date such as 2026-03-14 nor an age such as 12h, 7d or 2w", s)
}
