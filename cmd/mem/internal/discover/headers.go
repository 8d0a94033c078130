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

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/internal/userfile"
	"github.com/mem-engine/mem/store"
)

// header is what the start of a file says. Hosts only append, so once that
// names a folder it holds for good, and the file is not opened for it again.
type header struct {
	// Session has no path, and a remote in the form that [git.Address] gives.
	Session transcript.Header
	// Stamp is the size and time of a file that named no folder yet.
	Stamp string
}

func (h header) placed() bool { return h.Session.Dir != "" || h.Session.ProjectHash != "" }

// headers is the cache, by the digest of each file's path.
type headers map[string]header

func cachePath(home string) string { return filepath.Join(home, "cache", "_transcripts.gob") }

// loadHeaders returns the cache, or nil if it cannot be read.
func loadHeaders(home string) (cached headers) {
	if data, err := userfile.Read(cachePath(home)); err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&cached) != nil {
		return nil
	}
	return cached
}

// save writes the cache, less the headers that hold a text which any project has
// forgotten. Without them, or without the cache, the next search is only slower.
func (hs headers) save(home string) {
	projects, _ := store.Projects(home)
	marks := forgotten.Of(forgotten.Logged(home, projects...))
	maps.DeleteFunc(hs, func(_ string, h header) bool {
		return marks.In(h.Session.Dir, h.Session.Branch, h.Session.RemoteURL, h.Session.Commit)
	})
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(hs) == nil {
		_ = userfile.Write(cachePath(home), data.Bytes(), 0o600)
	}
}

// file is one that lies where a host keeps transcripts.
type file struct {
	host      *host.Host
	path, key string
	header
}

// sessions returns what each host's sessions say of themselves.
func (f Finder) sessions(ctx context.Context, projects []string) (map[*host.Host][]*transcript.Header, error) {
	sessions := map[*host.Host][]*transcript.Header{}
	var cached headers
	loaded := beside.Go(func() error { // while the folders are listed
		cached = loadHeaders(f.Home)
		return nil
	})
	var files []*file
	for _, h := range host.All {
		for _, path := range h.Files(f.User, projects) {
			if h.Database == nil {
				digest := sha256.Sum256([]byte(path))
				files = append(files, &file{host: h, path: path, key: string(digest[:16])})
				continue
			}
			// A database's sessions are not cached, since one query gives them all.
			found, _ := host.Formats().Heads(path)
			for _, s := range found {
				sessions[h] = append(sessions[h], &s)
			}
		}
	}
	if err := <-loaded; err != nil {
		return nil, err
	}
	err := readHeaders(ctx, f.Home, cached, files)
	for _, file := range files {
		if file.Session.Path = file.path; file.placed() {
			sessions[file.host] = append(sessions[file.host], &file.Session)
		}
	}
	return sessions, err
}

// readHeaders fills in the files' headers, from the cache where it can.
func readHeaders(ctx context.Context, home string, cached headers, files []*file) error {
	var unread []*file
	for _, file := range files {
		if file.header = cached[file.key]; !file.placed() && file.Stamp != stamp(file.path) {
			unread = append(unread, file)
		}
	}
	err := beside.Each(unread, runtime.GOMAXPROCS(0), func(file *file) error {
		if ctx.Err() == nil {
			file.header = readHeader(file.path)
		}
		return ctx.Err()
	})
	if err != nil || len(unread) == 0 && len(cached) == len(files) {
		return err
	}
	fresh := make(headers, len(files))
	for _, file := range files {
		fresh[file.key] = file.header
	}
	fresh.save(home)
	return nil
}

func readHeader(path string) header {
	before := stamp(path)
	found, err := host.Formats().Heads(path)
	if err != nil || len(found) == 0 || found[0].Dir == "" && found[0].ProjectHash == "" {
		return header{Stamp: before}
	}
	s := found[0]
	return header{Session: transcript.Header{Dir: s.Dir, ProjectHash: s.ProjectHash, Commit: s.Commit, Branch: s.Branch, RemoteURL: git.Address(s.RemoteURL)}}
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "gone"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
}
