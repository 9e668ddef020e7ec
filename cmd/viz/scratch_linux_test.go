package main

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestDirectPagesInAFolderOfMemoryAreWarnedOf(t *testing.T) {
	const folder = "/dev/shm"
	var disk unix.Statfs_t
	if unix.Statfs(folder, &disk) != nil || disk.Type != unix.TMPFS_MAGIC {
		t.Skip(folder, "is not tmpfs")
	}
	out := viz("run", "#scenario=uniform&policy=stock&buffers=64&backends=1&warmup=0&accesses=100&bgwriter.delay=10&live.pages=direct",
		"--driver", "live", "--scratch", folder)
	// Before Linux 6.6, tmpfs refuses direct I/O.
	if !strings.Contains(out.stderr, "measures memory") && !strings.Contains(out.stderr, "does not allow direct I/O") {
		t.Errorf("%+v", out)
	}
}
