package forgotten

import (
	"os"
	"path/filepath"

	"github.com/mem-engine/mem/log"
)

// Logged returns the tombstones of some projects under home, for code that reads
// transcripts with no store open. It takes no lock, and leaves damage for the store to report.
func Logged(home string, projects ...string) (tombstones []log.Tombstone) {
	for _, project := range projects {
		dir := filepath.Join(home, "log", project, log.Forgotten)
		ids, _ := log.Runs(dir)
		for _, id := range ids {
			tombstones = append(tombstones, tombstonesIn(log.Path(dir, id))...)
		}
	}
	return tombstones
}

func tombstonesIn(path string) (tombstones []log.Tombstone) {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	for reader := log.NewReader(f, log.Cursor{}); ; {
		record, err := reader.Next()
		if record.Tombstone != nil {
			tombstones = append(tombstones, *record.Tombstone)
		}
		if err != nil && !log.IsDamage(err) {
			return tombstones
		}
	}
}
