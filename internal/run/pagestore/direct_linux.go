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

// InMemory reports whether the file is on a file system that has no device under it.
func (s *Scratch) InMemory() bool {
	var disk unix.Statfs_t
	if unix.Fstatfs(int(s.Fd()), &disk) != nil {
		return false
	}
	kind := uint32(disk.Type) // which is signed on some processors
	return kind == unix.TMPFS_MAGIC || kind == unix.RAMFS_MAGIC
}
