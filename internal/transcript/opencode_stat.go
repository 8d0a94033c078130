package transcript

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// contentInfo describes a database, or one session in it, by a size and a time
// that change when its content does. The file's own do not: changes go to the
// write-ahead log first.
type contentInfo struct {
	fs.FileInfo
	size    int64
	changed time.Time
}

func (i contentInfo) Size() int64        { return i.size }
func (i contentInfo) ModTime() time.Time { return i.changed }
func (i contentInfo) Sys() any           { return nil }

// withLog returns a database's info with that of its write-ahead log folded in.
func withLog(path string, info fs.FileInfo) fs.FileInfo {
	wal, err := os.Stat(path + "-wal")
	if err != nil {
		return info
	}
	changed := info.ModTime()
	if wal.ModTime().After(changed) {
		changed = wal.ModTime()
	}
	return contentInfo{info, info.Size() + wal.Size(), changed}
}

// databases keeps each database open while its sessions are looked at.
type databases map[string]database

// stat describes one session of the database at path.
func (open databases) stat(path, session string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	d, ok := open[path]
	if !ok {
		if !isDatabase(path) {
			return nil, fs.ErrNotExist
		}
		if d, err = openDatabase(path); err != nil {
			return nil, err
		}
		open[path] = d
	}
	var size, latest int64
	err = d.db.QueryRow(`SELECT
		coalesce(sum(octet_length(data)), 0) + (SELECT coalesce(sum(octet_length(data)), 0) FROM part WHERE session_id = ?1),
		coalesce(max(time_created), 0) FROM message WHERE session_id = ?1`, session).Scan(&size, &latest)
	return contentInfo{info, size, time.UnixMilli(latest)}, err
}

func (open databases) Close() (err error) {
	for _, d := range open {
		err = errors.Join(err, d.Close())
	}
	return err
}
