package carryover

import (
	"cmp"
	"crypto/rand"
	"io/fs"
	"os"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/marker"
)

// Handover is the note that one session leaves in a checkout for the next.
type Handover struct{ file }

// HandoverAt returns the handover of the checkout at root.
func HandoverAt(root string) Handover {
	return Handover{fileAt(root, marker.SessionFolder+"handover.md")}
}

// Write makes text the pending handover.
func (h Handover) Write(text string) error { return h.write(text) }

// Peek returns the pending handover, or "" if there is none, and leaves it pending.
func (h Handover) Peek() (string, error) { return h.read() }

// Take hands the pending handover, if any, to deliver and then deletes it. Of
// several callers at once, one gets it. If deliver fails, it is pending again.
func (h Handover) Take(deliver func(text string) error) (taken bool, err error) {
	claim := h.with("." + rand.Text())
	rename := func(from, to file) error {
		return from.do("take", func(root *os.Root) error { return root.Rename(from.name, to.name) })
	}
	if err := rename(h.file, claim); err != nil {
		return false, errs.Except(err, fs.ErrNotExist)
	}
	text, err := claim.read()
	if err == nil {
		err = deliver(text)
	}
	if err != nil {
		return false, cmp.Or(rename(claim, h.file), err)
	}
	_, err = claim.remove()
	return true, err
}
