package project

import "golang.org/x/sys/unix"

// anchorAt identifies the folder at path. Its Inode is 0 if there is none.
func anchorAt(path string) anchor {
	var statx unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &statx) == nil && statx.Mask&unix.STATX_BTIME != 0 {
		return anchor{Path: path, Inode: statx.Ino, Born: statx.Btime.Sec*1e9 + int64(statx.Btime.Nsec)}
	}
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return anchor{Path: path}
	}
	return anchor{Path: path, Inode: stat.Ino}
}
