package meaning

import (
	"context"
	"errors"
	"slices"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/lists"
)

// Writer adds to a cache. A cache may have only one at a time.
type Writer struct {
	Position
	embedder Embedder
	model    model
	file     *disk.File
	// known has the vector of each text in the cache, so that none is embedded twice.
	known map[uint64]vector
	// entries and words have the sums of those that it has.
	entries, words map[uint64]bool
}

// Extend returns a writer that goes on where the cache, which is in the file at
// path and must stay open, ends. It begins again if another model filled the
// cache, or if told that the cache is stale.
func (c *Cache) Extend(ctx context.Context, path string, embedder Embedder, stale bool) (*Writer, error) {
	m, err := identify(ctx, embedder)
	if err != nil {
		return nil, err
	}
	w := &Writer{embedder: embedder, model: m, known: map[uint64]vector{}, entries: map[uint64]bool{}, words: map[uint64]bool{}}
	if !c.made(m.signature) || stale {
		// A damaged model also looks like another, and must not cost the good vectors.
		if err = check(embedder); err == nil {
			err = disk.WriteFile(path, m.encode())
		}
	} else {
		w.Position, w.known = c.Position, make(map[uint64]vector, len(c.items))
		for _, it := range c.items {
			w.remember(it)
		}
		if c.whole < len(c.mapping.Bytes) { // To cut the file would kill a process that has it mapped.
			err = disk.WriteFile(path, c.mapping.Bytes[:c.whole])
		}
	}
	if err == nil {
		w.file, err = disk.Open(path)
	}
	return w, err
}

// Close closes the file. A crash may lose the last batches, which are then made again.
func (w *Writer) Close() error { return w.file.Close() }

func (w *Writer) remember(it item) {
	w.known[it.sum()] = it.vector()
	switch it.kind() {
	case ofEntry:
		w.entries[it.sum()] = true
	case ofWord:
		w.words[it.sum()] = true
	case ofPassage, ofSentence: // A text that is said again has an item again.
	}
}

// newWords returns those words of the passages that the cache lacks, each as a passage.
func (w *Writer) newWords(passages []Passage) []Passage {
	words := lists.FlatMap(passages, func(p Passage) []string { return slices.Collect(wordsOf(p.Text)) })
	return lists.Choose(lists.Sorted(words), func(word string) (Passage, bool) {
		return Passage{Text: word, kind: ofWord}, !w.words[sumOf(word)]
	})
}

// AddEntries embeds those texts of entries that the cache lacks.
func (w *Writer) AddEntries(ctx context.Context, texts []string) error {
	passages := lists.Choose(texts, func(text string) (Passage, bool) {
		return Passage{Text: text, kind: ofEntry}, text != "" && !w.entries[sumOf(text)]
	})
	if len(passages) == 0 {
		return nil
	}
	return w.Add(ctx, passages, w.Position)
}

// Add embeds the passages of the rows up to a new position, and their words, and appends them as one batch.
func (w *Writer) Add(ctx context.Context, passages []Passage, at Position) error {
	passages = slices.Concat(passages, w.newWords(passages))
	var unknown []string
	for _, p := range passages {
		if text := p.embedded(); w.known[sumOf(text)] == nil && !slices.Contains(unknown, text) {
			unknown = append(unknown, text)
		}
	}
	if len(unknown) > 0 {
		vectors, err := embed(ctx, w.embedder, unknown)
		if err != nil {
			return err
		} else if len(vectors[0]) != len(w.model.signature) {
			return errors.New("the model changed while it was at work")
		}
		for i, text := range unknown {
			w.known[sumOf(text)] = vectors[i]
		}
	}
	items := make([]item, len(passages))
	for i, p := range passages {
		sum := sumOf(p.embedded())
		items[i] = newItem(p, sum, w.known[sum])
		w.remember(items[i])
	}
	if _, err := w.file.Write(encodeBatch(at, items)); err != nil {
		return err
	}
	w.Position = at
	return nil
}
