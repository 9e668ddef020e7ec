package memory

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

// available is the least of the kernel's estimate, the control groups' limits
// and what the address-space limit leaves.
func available() int64 {
	least := int64(math.MaxInt64)
	if kB, ok := numberAfter("/proc/meminfo", "MemAvailable:"); ok {
		least = kB << 10
	}
	for _, file := range cgroupLimits() {
		if limit, ok := numberAfter(file, ""); ok {
			least = min(least, limit)
		}
	}
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur < math.MaxInt64 {
		kB, _ := numberAfter("/proc/self/status", "VmSize:")
		least = min(least, max(int64(limit.Cur)-kB<<10, 1))
	}
	return least
}

// cgroupLimits names the limit files of this process's group and its ancestors.
func cgroupLimits() []string {
	files := []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}
	groups, _ := os.ReadFile("/proc/self/cgroup") // without it, the root's limits remain
	for line := range strings.Lines(string(groups)) {
		if group, ok := strings.CutPrefix(strings.TrimSpace(line), "0::"); ok {
			for ; len(group) > 1; group = path.Dir(group) {
				files = append(files, path.Join("/sys/fs/cgroup", group, "memory.max"))
			}
		}
	}
	return files
}

func numberAfter(file, label string) (int64, bool) {
	text, err := os.ReadFile(file)
	_, rest, found := strings.Cut(string(text), label)
	fields := strings.Fields(rest)
	if err != nil || !found || len(fields) == 0 {
		return 0, false
	}
	n, err := strconv.ParseInt(fields[0], 10, 64)
	return n, err == nil
}
