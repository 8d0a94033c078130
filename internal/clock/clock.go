// Package clock says which dates can be true. One in the future was written
// under a wrong clock, and says no more than having none.
package clock

import "time"

// slack is how far ahead of the clock a true date can be: some hosts give no time zone.
const slack = 24 * time.Hour

// Horizon returns the latest time that can be true.
func Horizon() time.Time { return time.Now().Add(slack) }

// Believed returns t, or the zero time if t is past the horizon.
func Believed(t time.Time) time.Time {
	if t.After(Horizon()) {
		return time.Time{}
	}
	return t
}
