package transcript

import (
	"context"
	"path/filepath"
)

// This file is for sessions that are kept in several files: see [Format.Part].

// markSuperseded finds the files whose last records a later one takes back.
func (fs Formats) markSuperseded(files []Found) {
	type part struct {
		*Found
		key string
	}
	sessions := map[string][]part{}
	for _, f := range fs.Hosts {
		for i := 0; f.Part != nil && i < len(files); i++ {
			if session, key := f.Part(filepath.Base(files[i].Path)); session != "" {
				sessions[session] = append(sessions[session], part{&files[i], key})
			}
		}
	}
	for _, parts := range sessions {
		for _, later := range parts {
			var heads []Header
			for _, earlier := range parts {
				if earlier.key >= later.key {
					continue
				}
				if heads == nil {
					heads, _ = fs.Heads(later.Path) // reading it will say what is wrong
				}
				if len(heads) == 1 && heads[0].Session != "" && (!earlier.Superseded || heads[0].FirstRecord < earlier.UndoneFrom) {
					earlier.Superseded, earlier.UndoneFrom = true, heads[0].FirstRecord
				}
			}
		}
	}
}

// ReadEarlier reads the file that the current one goes on from, up to the record with the
// given number. If it cannot be read, the conversation starts with the current one.
func (b *Builder) ReadEarlier(path string, end int) {
	source, undoneFrom := b.Next.Source, b.UndoneFrom
	if end < undoneFrom { // which rules out a cycle
		b.Next.Source, b.UndoneFrom = path, end
		_ = readFile(context.Background(), b)
		b.Next.Source, b.UndoneFrom = source, undoneFrom
	}
}
