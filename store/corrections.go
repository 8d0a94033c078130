package store

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/userfile"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// worthCaching is how many logs of corrections take longer to read than a cache of them.
const worthCaching = 16

// correctionCache is what some runs of corrections hold. Each run is a file,
// and a session's start has no time to open hundreds.
type correctionCache struct {
	// Runs has the end of each run's log, which stands for its content.
	Runs        []log.Cursor
	Corrections []log.Correction
}

// Corrections returns those of the completed runs that have the key, oldest first.
func (s *Store) Corrections(key memory.SHA) ([]log.Correction, error) {
	corrections, err := s.loggedCorrections(key)
	byTime := func(a, b log.Correction) int { return a.Time.Compare(b.Time) }
	if err != nil || slices.IsSortedFunc(corrections, byTime) {
		return corrections, err
	}
	// On one machine the log knows better than the clock.
	synced, err := s.Synced()
	if synced {
		slices.SortStableFunc(corrections, byTime)
	}
	return corrections, err
}

func (s *Store) loggedCorrections(key memory.SHA) ([]log.Correction, error) {
	runs, err := s.Runs(RunFilter{Stream: log.Corrections, Key: key, Done: true})
	if err != nil {
		return nil, err
	}
	path := filepath.Join(s.cache(), "corrections-"+key.Short()+".gob")
	cache := loadCorrections(path, runs)
	unread := runs[len(cache.Runs):]
	for _, run := range unread {
		records, err := s.Records(run)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if record.Correction != nil {
				cache.Corrections = append(cache.Corrections, *record.Correction)
			}
		}
		cache.Runs = append(cache.Runs, run.cursor)
	}
	var data bytes.Buffer
	if len(unread) >= worthCaching && gob.NewEncoder(&data).Encode(cache) == nil {
		_ = userfile.Write(path, data.Bytes(), disk.FileMode) // Without it, the next call is only slower.
	}
	return cache.Corrections, nil
}

// loadCorrections returns the cache at path if it is of the first of the runs, and else an empty one.
func loadCorrections(path string, runs []Run) correctionCache {
	var cache correctionCache
	data, err := os.ReadFile(path)
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&cache) != nil ||
		!slices.EqualFunc(cache.Runs, runs[:min(len(runs), len(cache.Runs))], func(end log.Cursor, run Run) bool { return end == run.cursor }) {
		return correctionCache{}
	}
	return cache
}
