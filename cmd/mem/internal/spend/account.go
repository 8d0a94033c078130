// Package spend counts the tokens that models are asked for, and holds them
// under a cap for each run and a cap for each day, across processes.
package spend

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// Account is the record of spending that all projects share: a file for each
// local day, with a line for each change. It holds numbers and no text.
//
// A call is booked at an estimate before it is made, and corrected afterwards.
// So calls in flight count against the cap, and so does one whose process died.
type Account struct {
	// Dir holds the files.
	Dir string
}

// booking is one line of a day's file. Its usage may be negative.
type booking struct {
	Project string `json:"project"`
	memory.Usage
	// Refused is the size of a call that the day's cap kept from being made.
	Refused int `json:"refused,omitempty"`
}

// Tokens returns what a usage counts against a cap.
func Tokens(u memory.Usage) int { return u.InputTokens + u.OutputTokens }

func (a Account) path(day time.Time) string {
	return filepath.Join(a.Dir, day.Format(time.DateOnly)+".jsonl")
}

// read returns a day's bookings. A line that a crash tore is passed over.
func (a Account) read(day time.Time) ([]booking, error) {
	data, err := os.ReadFile(a.path(day))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read what was spent: %w", err)
	}
	var bookings []booking
	for line := range bytes.Lines(data) {
		var b booking
		if json.Unmarshal(line, &b) == nil {
			bookings = append(bookings, b)
		}
	}
	return bookings, nil
}

func (a Account) append(day time.Time, b booking) error {
	f, err := os.OpenFile(a.path(day), os.O_WRONLY|os.O_APPEND|os.O_CREATE, disk.FileMode)
	if err == nil {
		// The newline goes first, so that a torn line cannot take this one with it.
		_, err = f.Write(append([]byte{'\n'}, jsonscan.MustMarshal(b)...))
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return fmt.Errorf("record what was spent: %w", err)
	}
	return nil
}

// reserve books a call, unless that would pass the day's cap, of which zero is none.
func (a Account) reserve(ctx context.Context, day time.Time, call booking, limit int) error {
	lock, err := disk.AwaitLock(ctx, filepath.Join(a.Dir, "lock"), disk.Exclusive)
	if err != nil {
		return err
	}
	defer lock.Unlock()

	bookings, err := a.read(day)
	if err != nil {
		return err
	}
	spent, next := Tokens(total(bookings, "")), Tokens(call.Usage)
	if limit == 0 || spent+next <= limit {
		return a.append(day, call)
	}
	refusal := &CapError{Daily: true, Cap: limit, Spent: spent, Next: next}
	if blocked(bookings, limit) {
		return refusal
	}
	return errors.Join(refusal, a.append(day, booking{Project: call.Project, Refused: next}))
}

// total adds up the bookings of a project, or of all if the name is empty.
func total(bookings []booking, project string) (sum memory.Usage) {
	for _, b := range bookings {
		if project == "" || b.Project == project {
			sum = sum.Add(b.Usage)
		}
	}
	return sum
}

// blocked reports whether a call that was refused on that day would still be refused.
func blocked(bookings []booking, limit int) bool {
	spent := Tokens(total(bookings, ""))
	return limit > 0 && slices.ContainsFunc(bookings, func(b booking) bool { return spent+b.Refused > limit })
}

// Report is what has been spent.
type Report struct {
	// Today is over all projects, as the day's cap is.
	Today memory.Usage `json:"today"`
	// DayCap is in tokens, and zero if there is none.
	DayCap int `json:"day_cap"`
	// Capped says that the day's cap is holding work back.
	Capped bool `json:"capped"`
	// Month is one project's share of the last 30 days.
	Month memory.Usage `json:"last_30_days"`
}

// Report returns what has been spent, today and on the project.
func (a Account) Report(project string, dayCap int) (Report, error) {
	report, today := Report{DayCap: dayCap}, time.Now()
	for age := range 30 {
		bookings, err := a.read(today.AddDate(0, 0, -age))
		if err != nil {
			return report, err
		}
		if age == 0 {
			report.Today, report.Capped = total(bookings, ""), blocked(bookings, dayCap)
		}
		report.Month = report.Month.Add(total(bookings, project))
	}
	return report, nil
}
