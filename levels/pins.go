package levels

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// maxTypedChars is the most characters in a pin or a note. Every pin is in
// every brief, which has room for only a few such.
const maxTypedChars = 2_000

// Pin is a line that the user wants kept word for word.
type Pin struct {
	// ID is that of an entry with the same text.
	ID   string `json:"id"`
	Text string `json:"text"`
	// Global marks a pin that holds for every project.
	Global bool `json:"global"`
	// Time is when it was pinned.
	Time time.Time `json:"time"`
}

// GlobalPins returns the pins that hold for every project under home, oldest first.
func GlobalPins(home string) ([]Pin, error) {
	// The wait is short because hooks come this way.
	s, err := store.Open(context.Background(), home, store.Global, store.Options{Wait: time.Second})
	if errors.Is(err, store.ErrNoProject) {
		return []Pin{}, nil
	} else if err != nil {
		return nil, err
	}
	defer s.Close()
	return (&Project{Store: s}).ownPins()
}

// Pins returns the global pins and then the project's own, each oldest first
// and no text twice.
func (p *Project) Pins() ([]Pin, error) {
	own, err := p.ownPins()
	if err != nil || p.Store.Project() == store.Global {
		return own, err
	}
	global, err := GlobalPins(p.Store.Home())
	own = slices.DeleteFunc(own, func(pin Pin) bool { return pinIndex(global, pin.ID) >= 0 })
	return append(global, own...), err
}

func (p *Project) ownPins() ([]Pin, error) {
	corrections, err := p.corrections(log.Pin)
	pins := []Pin{}
	for _, c := range corrections {
		switch at := pinIndex(pins, c.Target); {
		case c.Kind == log.Unpin && at >= 0:
			pins = slices.Delete(pins, at, at+1)
		case c.Kind == log.Pin && at < 0 && c.Entry.Text != "":
			pins = append(pins, Pin{c.Target, c.Entry.Text, p.Store.Project() == store.Global, c.Time})
		}
	}
	return pins, err
}

func pinIndex(pins []Pin, id string) int {
	return slices.IndexFunc(pins, func(pin Pin) bool { return pin.ID == id })
}

// Pin pins a text, less any secret in it. In the project [store.Global] it holds
// for every project. A text that is pinned already is left as it is.
func (p *Project) Pin(ctx context.Context, text string) (Pin, error) {
	text, err := p.storable(text)
	if err != nil {
		return Pin{}, fmt.Errorf("cannot pin: %w", err)
	}
	entry := memory.Entry{Text: text}
	pins, err := p.ownPins()
	if err == nil && pinIndex(pins, entry.ID()) < 0 {
		if err = p.correct(ctx, log.Pin, log.Correction{Target: entry.ID(), Entry: entry}); err == nil {
			pins, err = p.ownPins()
		}
	}
	if err != nil {
		return Pin{}, err
	}
	at := pinIndex(pins, entry.ID())
	if at < 0 {
		return Pin{}, errors.New("cannot pin: another mem has unpinned it meanwhile")
	}
	return pins[at], nil
}

// Unpin removes one of the project's own pins, named by its text or the start
// of its id. If there is none, the error is [store.ErrNotFound].
func (p *Project) Unpin(ctx context.Context, ref string) (Pin, error) {
	pins, err := p.ownPins()
	if err != nil {
		return Pin{}, err
	}
	pins = slices.DeleteFunc(pins, func(pin Pin) bool { return !names(ref, pin.ID) })
	switch len(pins) {
	case 0:
		return Pin{}, fmt.Errorf("pin %q: %w; `mem pin` lists the pins", ref, store.ErrNotFound)
	case 1:
		return pins[0], p.correct(ctx, log.Unpin, log.Correction{Target: pins[0].ID})
	}
	return Pin{}, ambiguous(ref, pins[0].ID, pins[1].ID)
}

// storable makes what a person or an agent typed fit to store: no secret, and
// nothing that was forgotten.
func (p *Project) storable(text string) (string, error) {
	forgotten, err := p.forgottenTexts()
	if err != nil {
		return "", err
	}
	text = forgotten.Scrub(redact.Text(strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))))
	switch size := utf8.RuneCountInString(text); {
	case size == 0:
		return "", errors.New("the text is empty")
	case size > maxTypedChars:
		return "", fmt.Errorf("the text has %d characters, and the limit is %d", size, maxTypedChars)
	}
	return text, nil
}
