package memory

import (
	"slices"
	"testing"
)

func TestTheLimitsOfNestedGroupsAreAllRead(t *testing.T) {
	got := cgroupLimits("5:cpu:/other\n4:cpuacct,memory:/jobs/7\n0::/user/me\n")
	want := []string{
		"/sys/fs/cgroup/memory.max",
		"/sys/fs/cgroup/memory/jobs/7/memory.limit_in_bytes",
		"/sys/fs/cgroup/memory/jobs/memory.limit_in_bytes",
		"/sys/fs/cgroup/memory/memory.limit_in_bytes",
		"/sys/fs/cgroup/user/me/memory.max",
		"/sys/fs/cgroup/user/memory.max",
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestAPoolThatDoesNotFitIsRefused(t *testing.T) {
	if Check(16, 1<<10) != nil || Check(1<<30, 1<<60) == nil {
		t.Error("a kilobyte must fit, and an exabyte must not")
	}
}
