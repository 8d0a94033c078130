package hook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/cmd/mem/internal/recall"
	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/userfile"
	"github.com/mem-engine/mem/store"
)

func (c *call) sessionStart(ctx context.Context) error {
	if c.host.BriefAtPrompt {
		// The update comes first, since it settles the project's name, and so where the session's files are.
		return errors.Join(c.updateAtStart(), c.oweBrief(c.startOccasion()))
	}
	if c.host.BorrowsHooks && !c.record(fmt.Sprint(startedFile, c.in.Time.UnixMilli())) {
		return nil
	}
	// Here it comes last, so that it takes no time from the brief.
	return errors.Join(c.giveBrief(ctx, c.startOccasion()), c.updateAtStart())
}

// startOccasion returns why the session starts or, if it is resumed and still owed a brief, why that is.
func (c *call) startOccasion() host.Occasion {
	if c.in.Occasion == host.Resumed {
		if why, owed := c.takeOwedBrief(); owed {
			return why
		}
	}
	return c.in.Occasion
}

func (c *call) beforePrompt(ctx context.Context) error {
	err := c.noticeCompaction(ctx)
	if why, owed := c.takeOwedBrief(); owed {
		return errors.Join(err, c.giveBrief(ctx, why))
	}
	reader := brief.Reader{Host: c.host, Session: c.in.Session, Dir: c.in.Dir}
	recalled, recallErr := recall.OnPrompt(ctx, c.ws, c.session(), reader, c.in.Prompt)
	return errors.Join(err, recallErr, c.say(recalled))
}

// afterTool gives a brief that is owed, since a compaction in a long turn has no
// prompt after it. Otherwise it says what worked when a command last failed this way.
func (c *call) afterTool(ctx context.Context) error {
	if !c.in.MayBeIgnored {
		if why, owed := c.takeOwedBrief(); owed {
			return c.giveBrief(ctx, why)
		}
	}
	hint, err := recall.OnFailure(ctx, c.ws, c.session(), c.in.Command, c.in.Output)
	return errors.Join(err, c.say(hint))
}

func (c *call) session() recall.Session {
	return recall.Session{ID: c.in.Session, Dir: c.sessionFile("")}
}

// say gives the model a text, if there is one, marked as mem's own.
func (c *call) say(text string) error {
	if text == "" {
		return nil
	}
	return c.in.Answer(c.out, c.event, marker.Wrap(text))
}

// oweBrief leaves the brief to the next hook whose text reaches the model.
func (c *call) oweBrief(why host.Occasion) error {
	err := userfile.Write(c.sessionFile(owedFile), []byte(why), disk.FileMode)
	if why == host.Compacted {
		err = errors.Join(err, os.RemoveAll(c.sessionFile(givenFile)))
	}
	return err
}

// takeOwedBrief reports an owed brief to just one of the hooks that ask at once.
func (c *call) takeOwedBrief() (why host.Occasion, owed bool) {
	data, err := os.ReadFile(c.sessionFile(owedFile))
	return host.Occasion(data), err == nil && os.Remove(c.sessionFile(owedFile)) == nil
}

// giveBrief prints as much of the brief as can be had, unless the session has one.
func (c *call) giveBrief(ctx context.Context, why host.Occasion) error {
	reader := brief.Reader{Host: c.host, Session: c.in.Session, Dir: c.in.Dir}
	switch {
	case why == host.Compacted:
		// The agent may have gone to a folder whose instruction files the host has not loaded.
		reader.Dir = ""
		m, err := brief.Gather(ctx, c.ws, store.Peek, reader)
		// A handover and the latest session are for a fresh start.
		m.Pointers = nil
		err = errors.Join(err, c.addSaved(&m))
		return errors.Join(err, c.give(m.Write(c.ws.Config.Context.Bytes)))
	case why == host.Forked, why == host.Resumed && c.hasBrief():
		return c.mentionHandover(brief.Material{Project: c.ws.Project.Name, Command: brief.Command(c.ws)})
	}
	m, err := brief.Gather(ctx, c.ws, store.Peek, reader)
	if why == host.Resumed {
		return errors.Join(err, c.mentionHandover(m))
	}
	return errors.Join(err, c.giveWithHandover(m))
}

// mentionHandover gives the material, and leaves a handover pending: this may be the very session that wrote it.
func (c *call) mentionHandover(m brief.Material) error {
	pending, err := c.ws.Handover().Peek()
	if pending != "" {
		m.Pointers = append(m.Pointers, brief.HandoverWaits)
	}
	return errors.Join(err, c.give(m.Write(c.ws.Config.Context.Bytes)))
}

func (c *call) giveWithHandover(m brief.Material) error {
	handover, limit := c.ws.Handover(), c.ws.Config.Context.Bytes
	var peekErr, takeErr error
	m.Handover, peekErr = handover.Peek()
	b := m.Write(limit)
	if b.Handover {
		var taken bool
		if taken, takeErr = handover.Take(func(string) error { return c.give(b) }); taken {
			return takeErr
		}
		// Another session was quicker.
		m.Handover = ""
		b = m.Write(limit)
	}
	return errors.Join(peekErr, takeErr, c.give(b))
}

func (c *call) give(b brief.Brief) error {
	if b.Text != "" && (c.event != host.SessionStart || !c.host.ForgetsStart) {
		c.record(givenFile)
	}
	return c.in.Answer(c.out, c.event, b.Text)
}

// record makes an empty file of the session's, and reports false if it was there.
// Where none can be made, a brief too many is the lesser harm.
func (c *call) record(name string) (isNew bool) {
	first, err := disk.Mark(c.sessionFile(name))
	return first || err != nil
}

// hasBrief reports whether a resumed session has had a brief. The transcript
// tells of one that is not on record, such as that of the session it was copied from.
func (c *call) hasBrief() bool {
	if _, err := os.Stat(c.sessionFile(givenFile)); err == nil || c.host.ForgetsStart {
		return err == nil
	}
	transcript, _ := userfile.Read(c.in.Transcript) // What cannot be read shows no brief.
	return bytes.Contains(transcript, []byte(marker.Begin+`\n`+brief.Title))
}
