package numa

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mask is wider than unix.CPUSet, which the kernel refuses on a machine that could have over 1,024 CPUs.
type mask [mostCPUs / 64]uint64

func (m *mask) call(trap uintptr) error {
	if _, _, errno := unix.RawSyscall(trap, 0, unsafe.Sizeof(*m), uintptr(unsafe.Pointer(m))); errno != 0 {
		return errno
	}
	return nil
}

var host = sync.OnceValue(func() *Topology {
	var m mask
	err := m.call(unix.SYS_SCHED_GETAFFINITY)
	var allowed []int
	for cpu := range mostCPUs {
		if m[cpu/64]>>(cpu%64)&1 != 0 || err != nil && cpu < runtime.NumCPU() {
			allowed = append(allowed, cpu)
		}
	}
	return Read(os.DirFS("/"), allowed)
})

// Host describes this machine.
func Host() *Topology { return host() }

// Pin ties the calling goroutine to its thread, and that to a CPU, until the same
// goroutine calls release. It fails unless the kernel then finds the thread there.
func Pin(cpu CPU) (release func(), err error) {
	runtime.LockOSThread()
	var before, only mask
	only[cpu.ID/64] = 1 << (cpu.ID % 64)
	if err = before.call(unix.SYS_SCHED_GETAFFINITY); err == nil {
		err = only.call(unix.SYS_SCHED_SETAFFINITY)
	}
	if err != nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("the kernel refused sched_setaffinity: %w", err)
	}
	release = func() {
		// A thread that stays locked ends with its goroutine, and so cannot pin another.
		if before.call(unix.SYS_SCHED_SETAFFINITY) == nil {
			runtime.UnlockOSThread()
		}
	}
	var id, node uint32
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&id)), uintptr(unsafe.Pointer(&node)), 0)
	switch {
	case errno != 0:
		err = fmt.Errorf("the kernel refused getcpu: %w", errno)
	case int(id) != cpu.ID || int(node) != cpu.Node && len(Host().Nodes) > 1:
		err = fmt.Errorf("a thread pinned to CPU %d of node %d ran on CPU %d of node %d", cpu.ID, cpu.Node, id, node)
	default:
		return release, nil
	}
	release()
	return nil, err
}
