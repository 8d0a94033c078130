package hook

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/userfile"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// The files that are kept for a session, in a folder of the project's cache.
const (
	// contextFile is for people and agents, and partsFile has the same for the next brief.
	contextFile, partsFile = "session-context.md", "session-context.json"
	// compressionFile names the last compaction that noticeCompaction saw.
	compressionFile = "compression"
	// owedFile has the occasion of a brief that waits for a hook that can give it.
	// givenFile is there once the session has had a brief.
	owedFile, givenFile = "brief-owed", "brief-given"
	// startedFile, with a time after it, is there once a start has been answered, in a host that may report one twice.
	startedFile = "started"
)

// keptFor is how long a session's files are kept.
const keptFor = 30 * 24 * time.Hour

// saved is what a session keeps across its host's compaction.
type saved struct {
	Parts []compact.Part `json:"parts"`
	// Contract is the contract's text if it was verified as this session's.
	Contract string `json:"contract"`
}

func (c *call) sessionsDir() string { return filepath.Join(c.ws.CacheDir(), "sessions") }

func (c *call) sessionFile(name string) string {
	session := c.in.Session
	if log.CheckName(session) != nil {
		session = string(memory.Digest(session, c.in.Transcript))
	}
	return filepath.Join(c.sessionsDir(), session, name)
}

func (c *call) preCompact(ctx context.Context) error {
	// Such a host sends this before every turn, ahead of deciding whether to compact.
	if c.host.LastCompaction != nil && !c.in.Manual {
		return nil
	}
	c.awaitTranscript(ctx)
	err := c.save(ctx)
	if !c.host.StartsAfterCompaction {
		err = errors.Join(err, c.oweBrief(host.Compacted))
	}
	return err
}

// noticeCompaction does the work of preCompact late, in a host whose compactions show only in its transcript.
func (c *call) noticeCompaction(ctx context.Context) error {
	if c.host.LastCompaction == nil {
		return nil
	}
	transcript, transcriptErr := userfile.Read(c.in.Transcript)
	noticed, noticedErr := userfile.Read(c.sessionFile(compressionFile))
	latest := c.host.LastCompaction(transcript)
	if err := errors.Join(transcriptErr, noticedErr); err != nil || latest == "" || latest == string(noticed) {
		return err
	}
	return errors.Join(userfile.Write(c.sessionFile(compressionFile), []byte(latest), disk.FileMode), c.save(ctx), c.oweBrief(host.Compacted))
}

// save compacts the session with the embedded client, and keeps the outcome for the next start.
func (c *call) save(ctx context.Context) error {
	// What an earlier compaction left must not pass for this one's.
	if err := os.RemoveAll(c.sessionFile(partsFile)); err != nil {
		return err
	}
	path, err := c.transcript(ctx)
	if err != nil {
		return err
	}
	session, _, err := levels.ReadSession(ctx, path)
	if err != nil {
		return err
	}
	if c.in.Session != "" {
		session.ID = c.in.Session
	}
	opts := c.ws.Config.Compact.Options()
	opts.KeepFirst, opts.KeepRecent = 0, 0
	opts.SummaryChars += c.pinnedChars(ctx)
	result, err := c.ws.Compact(ctx, session, opts)
	if err != nil {
		// The contract needs no store. A summary does, which knows what was erased.
		opts.Contract, _ = c.ws.Contract().Read()
		bare, _ := session.Compact(ctx, compact.State{}, opts)
		result = compact.Result{Contract: bare.Contract}
	}
	if result.Summary == "" && result.Contract == "" {
		return err
	}
	markdown := marker.Wrap(strings.TrimLeft(strings.TrimSpace(result.Summary)+"\n\n"+result.Contract, "\n")) + "\n"
	return errors.Join(err, userfile.Write(c.sessionFile(contextFile), []byte(markdown), disk.FileMode),
		userfile.WriteJSON(c.sessionFile(partsFile), saved{result.Parts, result.Contract}))
}

// pinnedChars returns the room that the pins take in a summary. They get it on
// top, since it is the brief that decides how many of them a session is given.
func (c *call) pinnedChars(ctx context.Context) (chars int) {
	// The compaction reports a store that cannot be read.
	pins, _ := c.ws.Pins(ctx, store.Peek)
	for _, pin := range pins {
		chars += utf8.RuneCountInString("- " + pin.Text + "\n")
	}
	return chars
}

// transcript returns the session's file, which a host does not always name.
func (c *call) transcript(ctx context.Context) (string, error) {
	if c.in.Transcript != "" {
		return c.in.Transcript, nil
	}
	search, err := c.ws.Transcripts(ctx)
	for _, t := range search.Transcripts {
		if c.in.Session != "" && strings.HasSuffix(t.Path, c.in.Session+filepath.Ext(t.Path)) {
			return t.Path, nil
		}
	}
	return "", errors.Join(errors.New("the host named no transcript, and none has the session's id"), err)
}

// sweep deletes from a folder what was kept for sessions that are long over.
// Any that it cannot wait for the next time.
func sweep(sessions string) {
	entries, _ := os.ReadDir(sessions)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(sessions, entry.Name()))
		}
	}
}

// addSaved adds to a brief what the session saved before its compaction.
func (c *call) addSaved(m *brief.Material) error {
	var kept saved
	data, err := userfile.Read(c.sessionFile(partsFile))
	if len(data) > 0 {
		err = json.Unmarshal(data, &kept)
	}
	m.Summary = kept.Parts

	// The file is read again, so that a contract that was cleared never comes back.
	contract, contractErr := c.ws.Contract().Read()
	switch {
	case contract.Text == "":
	case contract.Text == kept.Contract || c.in.Session != "" && contract.Terms().Owner == c.in.Session:
		m.Contract = contract.Text
	default:
		m.Pointers = append(m.Pointers, "There is a contract at "+contract.Path+", but nothing shows that it is this session's.")
	}
	if len(kept.Parts) > 0 && (kept.Contract == m.Contract || !strings.HasPrefix(kept.Contract, memory.ContractHeading)) {
		m.Pointers = append(m.Pointers, "The whole summary from before the compaction is in "+c.sessionFile(contextFile)+".")
	}
	return errors.Join(err, contractErr)
}
