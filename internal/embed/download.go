package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/disk"
)

// patience is how long a download may go without a byte.
const patience = 2 * time.Minute

// Model is a model on Hugging Face, with the exact files that are expected of it.
type Model struct {
	Repository string
	Files      []File
}

// File is a file of a model.
type File struct {
	Name   string
	Size   int
	SHA256 string
}

// MiniLM is the model that mem downloads. It is under the Apache 2.0 licence.
var MiniLM = Model{"sentence-transformers/all-MiniLM-L6-v2", []File{
	{"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
	{"tokenizer.json", 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
	{"vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
	{"model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
}}

// Name returns the model's name without its maker's.
func (m Model) Name() string { return path.Base(m.Repository) }

// Size returns the number of bytes in all its files.
func (m Model) Size() (size int) {
	for _, file := range m.Files {
		size += file.Size
	}
	return size
}

// Download fetches those of the model's files that dir lacks, or has damaged,
// and tells progress how many of its bytes are there. A file gets its name only
// once its checksum is right. HF_ENDPOINT names a mirror, as for Hugging Face's own tools.
func (m Model) Download(ctx context.Context, dir string, progress func(bytes int)) error {
	lock, err := disk.AwaitLock(ctx, dir+".lock", disk.Exclusive)
	if err != nil {
		return err
	}
	defer lock.Unlock()

	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	done := 0
	for _, file := range m.Files {
		if file.check(dir) != nil {
			url := hub + "/" + m.Repository + "/resolve/main/" + file.Name
			err := disk.Replace(filepath.Join(dir, file.Name), func(w io.Writer) error {
				return file.fetch(ctx, url, w, func(bytes int) { progress(done + bytes) })
			})
			if err != nil {
				return fmt.Errorf("download %s: %w", file.Name, err)
			}
		}
		done += file.Size
	}
	return nil
}

func (f File) fetch(ctx context.Context, url string, w io.Writer, progress func(bytes int)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing came for %v", patience)) })
	defer stalled.Stop()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", req.URL.Host, res.Status)
	}
	return f.verify(io.TeeReader(res.Body, &counter{w: w, report: func(bytes int) {
		stalled.Reset(patience)
		progress(bytes)
	}}))
}

// check compares the file in dir with its checksum.
func (f File) check(dir string) error {
	file, err := os.Open(filepath.Join(dir, f.Name))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := f.verify(file); err != nil {
		return fmt.Errorf("%s is damaged: %w", file.Name(), err)
	}
	return nil
}

func (f File) verify(content io.Reader) error {
	sum := sha256.New()
	if _, err := io.Copy(sum, io.LimitReader(content, int64(f.Size)+1)); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.SHA256 {
		return errors.New("its checksum is not the one expected")
	}
	return nil
}

// counter is a writer that reports how much has gone through it.
type counter struct {
	w      io.Writer
	bytes  int
	report func(bytes int)
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.bytes += n
	c.report(c.bytes)
	return n, err
}
