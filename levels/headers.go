package levels

import (
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/transcript"
)

// Header is what a transcript says of where it was made. What it does not say is empty.
type Header struct {
	// Path is what [Project.Ingest] takes to read this session.
	Path string
	// Dir is the folder that the session started in.
	Dir string
	// ProjectHash is the SHA-256 of that folder's path, for a host that keeps no more of it.
	ProjectHash string
	// RemoteURL is as the host wrote it, and so may hold a password.
	RemoteURL, Commit, Branch string
}

// Headers reads only enough of a file to say where its sessions were made. A
// database has a header for each session, and any other file has one.
func Headers(path string) ([]Header, error) {
	heads, err := host.Formats().Heads(path)
	return lists.Map(heads, func(h transcript.Header) Header {
		return Header{h.Path, h.Dir, h.ProjectHash, h.RemoteURL, h.Commit, h.Branch}
	}), err
}
