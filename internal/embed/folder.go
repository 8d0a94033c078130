// Package embed has the two sources of vectors, a model in a folder and a
// server, and downloads the model that mem is tuned for.
package embed

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mem-engine/mem/internal/bert"
)

// Folder is a model on this machine, named by the folder of its files.
type Folder string

// Embed returns a vector for each text. The model is open only meanwhile.
func (f Folder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	model, err := bert.Open(string(f))
	if err != nil {
		return nil, f.explain(err)
	}
	vectors, err := model.Embed(ctx, texts)
	return vectors, errors.Join(err, model.Close())
}

// Check compares the files with their checksums, if the folder has the name of
// [MiniLM]. That takes too long for every search.
func (f Folder) Check() error {
	if !f.isMiniLM() {
		return nil
	}
	for _, file := range MiniLM.Files {
		if err := file.check(string(f)); err != nil {
			return f.explain(err)
		}
	}
	return nil
}

func (f Folder) isMiniLM() bool { return filepath.Base(string(f)) == MiniLM.Name() }

// explain adds the way out to an error about the folder's files.
func (f Folder) explain(err error) error {
	if f.isMiniLM() {
		return fmt.Errorf("%w; `mem init --embeddings` downloads the model again", err)
	}
	return fmt.Errorf("%w; search.embeddings must name a model's folder", err)
}
