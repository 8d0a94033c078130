// Package bert turns texts into vectors with a small BERT model, such as
// all-MiniLM-L6-v2, read from the files that its makers publish.
//
// A search starts a process to embed one query, so opening a model must cost
// next to nothing. The weights are mapped into memory and used as they lie in
// the file. It is the tokens that are laid out to suit the processor: see [panel].
package bert

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/mem-engine/mem/internal/beside"
)

const (
	// maxTokens is the length that these models were trained on. A longer text is cut.
	maxTokens = 128
	// batchTokens is how many tokens one core takes at a time.
	batchTokens = 16 * lanes
)

// Model is an open model. It is safe for concurrent use.
type Model struct {
	config
	vocabulary vocabulary
	file       *tensorFile

	words, positions, segments []float32
	inputNorm                  normalization
	layers                     []layer
}

// config is what matters of config.json.
type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Hidden     int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Positions  int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Words      int     `json:"vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
}

type layer struct {
	query, key, value, attended, expand, contract dense
	attentionNorm, outputNorm                     normalization
}

// Open opens the model whose config.json, vocab.txt and model.safetensors are in dir.
func Open(dir string) (*Model, error) {
	var m Model
	var err error
	if m.config, err = readConfig(filepath.Join(dir, "config.json")); err != nil {
		return nil, err
	}
	if m.vocabulary, err = readVocabulary(filepath.Join(dir, "vocab.txt"), m.Words); err != nil {
		return nil, err
	}
	if m.file, err = mapTensors(filepath.Join(dir, "model.safetensors")); err != nil {
		return nil, err
	}
	if err := m.findWeights(); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return &m, nil
}

// Close unmaps the weights. No call of Embed may be under way.
func (m *Model) Close() error { return m.file.close() }

func readConfig(path string) (c config, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	switch err := json.Unmarshal(data, &c); {
	case err != nil:
		return c, fmt.Errorf("%s is damaged: %w", path, err)
	case c.Type != "bert" || c.Activation != "gelu":
		return c, fmt.Errorf("%s describes a %q model with %q, and only \"bert\" with \"gelu\" can be run", path, c.Type, c.Activation)
	case min(c.Hidden, c.Inner, c.Heads, c.Layers, c.Segments) < 1 || c.Positions < maxTokens ||
		c.Heads > c.Hidden || c.Hidden%(c.Heads*tallestTile) != 0 || c.Inner%tallestTile != 0:
		return c, fmt.Errorf("%s gives sizes that cannot be run", path)
	}
	return c, nil
}

func (m *Model) findWeights() error {
	var err error
	tensor := func(name string, shape ...int) (values []float32) {
		if err == nil {
			values, err = m.file.tensor(name, shape)
		}
		return values
	}
	linear := func(name string, out, in int) dense {
		return dense{tensor(name+".weight", out, in), tensor(name+".bias", out)}
	}
	norm := func(name string) normalization {
		return normalization{tensor(name+".LayerNorm.weight", m.Hidden), tensor(name+".LayerNorm.bias", m.Hidden), m.Epsilon}
	}

	m.words = tensor("embeddings.word_embeddings.weight", m.Words, m.Hidden)
	m.positions = tensor("embeddings.position_embeddings.weight", m.Positions, m.Hidden)
	m.segments = tensor("embeddings.token_type_embeddings.weight", m.Segments, m.Hidden)
	m.inputNorm = norm("embeddings")
	for i := 0; i < m.Layers && err == nil; i++ {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		m.layers = append(m.layers, layer{
			query:         linear(at+"attention.self.query", m.Hidden, m.Hidden),
			key:           linear(at+"attention.self.key", m.Hidden, m.Hidden),
			value:         linear(at+"attention.self.value", m.Hidden, m.Hidden),
			attended:      linear(at+"attention.output.dense", m.Hidden, m.Hidden),
			attentionNorm: norm(at + "attention.output"),
			expand:        linear(at+"intermediate.dense", m.Inner, m.Hidden),
			contract:      linear(at+"output.dense", m.Hidden, m.Inner),
			outputNorm:    norm(at + "output"),
		})
	}
	return err
}

// Embed returns for each text the mean of its tokens' vectors. It uses every core.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	batches := make(chan batch)
	workers, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), len(texts)) {
		workers.Go(func() (err error) {
			e := encoder{Model: m}
			for b := range batches { // to their end whatever happens, since the caller waits to send them
				if err == nil && ctx.Err() == nil {
					err = beside.Catch(func() error {
						copy(vectors[b.first:], e.encode(b))
						return nil
					})
				}
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	var next batch
	for i, text := range texts {
		tokens := m.vocabulary.tokenize(text)
		if len(next.tokens)+len(tokens) > batchTokens {
			batches <- next
			next = batch{first: i}
		}
		next.add(tokens)
	}
	if len(texts) > 0 {
		batches <- next
	}
	close(batches)
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return vectors, nil
}
