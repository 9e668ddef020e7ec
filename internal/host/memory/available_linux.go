package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// available is the least of the kernel's estimate, the control groups' limits
// and what the address-space limit leaves.
func available() int64 { return availableIn(os.DirFS("/")) }

func availableIn(root fs.FS) int64 {
	least := int64(math.MaxInt64)
	if kB, ok := numberAfter(root, "proc/meminfo", "MemAvailable:"); ok {
		least = kB << 10
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // Without it, the root's limits remain.
	for _, file := range cgroupLimits(string(groups)) {
		if limit, ok := numberAfter(root, file, ""); ok {
			least = min(least, limit)
		}
	}
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur < math.MaxInt64 {
		kB, _ := numberAfter(root, "proc/self/status", "VmSize:")
		least = min(least, max(int64(limit.Cur)-kB<<10, 1))
	}
	return least
}

// cgroupLimits names the limit files of a process's groups and their ancestors, under both versions
// of cgroups. Each line of /proc/self/cgroup is a number, some controllers and a path; version 2 has no controllers.
func cgroupLimits(groups string) []string {
	const (
		rootV1, limitV1 = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		rootV2, limitV2 = "sys/fs/cgroup", "memory.max"
	)
	files := []string{path.Join(rootV1, limitV1), path.Join(rootV2, limitV2)}
	for line := range strings.Lines(groups) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		for ; len(group) > 1; group = path.Dir(group) {
			if controllers == "" {
				files = append(files, path.Join(rootV2, group, limitV2))
			} else if slices.Contains(strings.Split(controllers, ","), "memory") {
				files = append(files, path.Join(rootV1, group, limitV1))
			}
		}
	}
	return files
}

func numberAfter(root fs.FS, file, label string) (int64, bool) {
	text, err := fs.ReadFile(root, file)
	_, rest, found := strings.Cut(string(text), label)
	fields := strings.Fields(rest)
	if err != nil || !found || len(fields) == 0 {
		return 0, false
	}
	n, err := strconv.ParseInt(fields[0], 10, 64)
	return n, err == nil
}
