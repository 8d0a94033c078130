package levels

import (
	"cmp"
	"context"
	"time"

	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// correctionKey is the key of a run of corrections, which are all of one kind.
// By it the start of a session reads the few pins and not the many reviews.
func correctionKey(kind log.CorrectionKind) memory.SHA {
	if kind == log.Unpin {
		kind = log.Pin
	}
	return memory.Digest("mem/correction/1", string(kind))
}

// corrections returns the corrections of a kind, oldest first. Unpins come with
// the pins. One whose text was erased keeps its target. An earlier release may have left
// a secret in a text. That is redacted, and a pin has the id of what is left.
func (p *Project) corrections(kind log.CorrectionKind) ([]log.Correction, error) {
	corrections, err := p.Store.Corrections(correctionKey(kind))
	ids := map[string]string{}
	for i := range corrections {
		c := &corrections[i]
		if c.Entry.Text = redact.Text(c.Entry.Text); c.Kind == log.Pin && c.Entry.Text != "" {
			ids[c.Target] = c.Entry.ID()
		}
		c.Target = cmp.Or(ids[c.Target], c.Target)
	}
	return corrections, err
}

// correct logs corrections of one kind as a run.
func (p *Project) correct(ctx context.Context, kind log.CorrectionKind, corrections ...log.Correction) error {
	return p.logCorrections(ctx, correctionKey(kind), kind, corrections...)
}

func (p *Project) logCorrections(ctx context.Context, key memory.SHA, kind log.CorrectionKind, corrections ...log.Correction) error {
	now := time.Now().UTC()
	if kind == log.Pin || kind == log.Unpin {
		// A synced project's are ordered by time, and another machine's clock may be ahead.
		earlier, err := p.corrections(kind)
		if err != nil {
			return err
		}
		for _, c := range earlier {
			if c.Target == corrections[0].Target && !now.After(c.Time) {
				now = c.Time.Add(time.Nanosecond)
			}
		}
	}
	records := []log.Record{{Run: &log.Run{Key: key}}}
	for _, c := range corrections {
		c.Kind, c.Time = kind, now
		records = append(records, log.Record{Correction: &c})
	}
	return p.Store.WriteRun(ctx, log.Corrections, append(records, log.Record{End: &log.End{Reason: log.Completed}})...)
}
