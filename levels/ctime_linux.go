package levels

import "syscall"

// changeTime returns the time of a file's last change, which no program can set back.
func changeTime(stat *syscall.Stat_t) int64 { return stat.Ctim.Nano() }
