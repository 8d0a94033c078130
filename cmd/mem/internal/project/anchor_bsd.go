//go:build darwin || freebsd

package project

import "golang.org/x/sys/unix"

// anchorAt identifies the folder at path. Its Inode is 0 if there is none.
func anchorAt(path string) anchor {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return anchor{Path: path}
	}
	return anchor{Path: path, Inode: stat.Ino, Born: max(0, stat.Btim.Nano())}
}
