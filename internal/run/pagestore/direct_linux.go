package pagestore

import (
	"os"

	"golang.org/x/sys/unix"
)

func bypassCache(file *os.File) error {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETFL, unix.O_DIRECT)
	return err
}

func freeBytes(folder string) (int64, bool) {
	var disk unix.Statfs_t
	err := unix.Statfs(folder, &disk)
	return int64(disk.Bavail) * int64(disk.Bsize), err == nil && disk.Blocks > 0 //nolint:unconvert // Bsize is narrower on some processors
}
