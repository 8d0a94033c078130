package store

import "github.com/mem-engine/mem/log"

// Erasures counts the times that a project was told to forget, without opening
// its store. A process that holds on to the project's text drops it when this changes.
func Erasures(home, project string) (int, error) {
	ids, err := log.Runs(layout{home, project}.stream(log.Forgotten))
	return len(ids), err
}
