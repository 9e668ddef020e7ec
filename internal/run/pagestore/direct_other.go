//go:build !linux

package pagestore

import (
	"errors"
	"os"
)

func bypassCache(*os.File) error { return errors.New("coolclock uses it only on Linux") }

// freeBytes does not ask; a full disk shows when the file is filled.
func freeBytes(string) (int64, bool) { return 0, false }

// InMemory reports whether the file is on a file system that has no device under it. Only Linux is asked.
func (*Scratch) InMemory() bool { return false }
