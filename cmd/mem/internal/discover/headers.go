package discover

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/userfile"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// header is what the start of a file says. Hosts only append, so once that
// names a folder it holds for good, and the file is not opened for it again.
type header struct {
	Origin      project.Origin
	ProjectHash string
	Readable    bool
	// Stamp is the size and time of a file that named no folder yet.
	Stamp string
}

// headers is the cache, by the digest of each file's path.
type headers map[string]header

// save writes the cache, less the headers that hold a text which any project has
// forgotten. Without them, or without the cache, the next search is only slower.
func (hs headers) save(home, path string) {
	projects, _ := store.Projects(home)
	marks := forgotten.Of(forgotten.Logged(home, projects...))
	maps.DeleteFunc(hs, func(_ string, h header) bool {
		return marks.In(h.Origin.Dir, h.Origin.Branch, h.Origin.Remote, h.Origin.Commit)
	})
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(hs) == nil {
		_ = userfile.Write(path, data.Bytes(), 0o600)
	}
}

// readHeaders fills in what each file says of itself.
func readHeaders(ctx context.Context, home string, files []*candidate) error {
	cachePath := filepath.Join(home, "cache", "_transcripts.gob")
	cached := make(headers, len(files))
	if data, err := userfile.Read(cachePath); err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&cached) != nil {
		cached = nil
	}

	keys, read := make([]string, len(files)), make([]header, len(files))
	changed := len(cached) != len(files)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		digest := sha256.Sum256([]byte(file.Path))
		keys[i] = string(digest[:16])
		if h, ok := cached[keys[i]]; ok && (h.Stamp == "" || h.Stamp == stamp(file.Path)) {
			read[i] = h
			continue
		}
		changed = true
		group.Go(func() error {
			if ctx.Err() == nil {
				read[i] = readHeader(file.Path)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	fresh := make(headers, len(files))
	for i, file := range files {
		fresh[keys[i]] = read[i]
		file.Origin, file.projectHash, file.readable = read[i].Origin, read[i].ProjectHash, read[i].Readable
	}
	if changed {
		fresh.save(home, cachePath)
	}
	return nil
}

func readHeader(path string) header {
	before := stamp(path)
	found, err := levels.Headers(path)
	if err != nil || len(found) == 0 || found[0].Dir == "" && found[0].ProjectHash == "" {
		return header{Stamp: before}
	}
	return header{Origin: originOf(found[0]), ProjectHash: found[0].ProjectHash, Readable: true}
}

func originOf(h levels.Header) project.Origin {
	return project.Origin{Dir: h.Dir, Commit: h.Commit, Branch: h.Branch, Remote: git.Address(h.RemoteURL)}
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "gone"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
}

// opencodeSessions lists a database's sessions. They are not cached, since one query gives them all.
func opencodeSessions(db string) []*candidate {
	sessions, _ := levels.Headers(db) // Most users have no such file.
	found := make([]*candidate, len(sessions))
	for i, session := range sessions {
		found[i] = &candidate{Transcript: Transcript{Path: session.Path, Origin: originOf(session)}, readable: true}
	}
	return found
}
