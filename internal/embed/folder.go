// Package embed has the two sources of vectors, a model in a folder and a
// server, and downloads the model that mem is tuned for.
package embed

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/mem-engine/mem/internal/bert"
)

// Folder is a model on this machine, named by the folder of its files.
type Folder string

// Embed returns a vector for each text. The model is open only meanwhile.
func (f Folder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	model, err := bert.Open(string(f))
	if err != nil {
		return nil, err
	}
	vectors, err := model.Embed(ctx, texts)
	return vectors, errors.Join(err, model.Close())
}

// Check compares the files with their checksums, if the folder has the name of
// [MiniLM]. That takes too long for every search.
func (f Folder) Check() error {
	if filepath.Base(string(f)) != MiniLM.Name() {
		return nil
	}
	for _, file := range MiniLM.Files {
		if err := file.check(string(f)); err != nil {
			return err
		}
	}
	return nil
}
