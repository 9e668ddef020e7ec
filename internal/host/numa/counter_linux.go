package numa

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CountCache counts the calling thread's last-level cache traffic in user space,
// until stop is called. The goroutine must be pinned.
func CountCache() (stop func() (references, misses int64), err error) {
	references, err := count(unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_CACHE_REFERENCES)
	if err != nil {
		return nil, err
	}
	misses, err := count(unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_CACHE_MISSES)
	if err != nil {
		references()
		return nil, err
	}
	return func() (int64, int64) { return references(), misses() }, nil
}

func count(kind uint32, event uint64) (stop func() int64, err error) {
	attr := unix.PerfEventAttr{
		Type: kind, Config: event, Bits: unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv,
		Read_format: unix.PERF_FORMAT_TOTAL_TIME_ENABLED | unix.PERF_FORMAT_TOTAL_TIME_RUNNING,
	}
	attr.Size = uint32(unsafe.Sizeof(attr))
	fd, err := unix.PerfEventOpen(&attr, 0, -1, -1, unix.PERF_FLAG_FD_CLOEXEC)
	switch {
	case errors.Is(err, unix.EACCES), errors.Is(err, unix.EPERM):
		return nil, errors.New("perf events are not permitted; set kernel.perf_event_paranoid to 2 or less")
	case err != nil:
		return nil, errors.New("this kernel or hypervisor offers none")
	}
	return func() int64 {
		var reading [24]byte
		_, _ = unix.Read(fd, reading[:]) // a failed read leaves no running time
		_ = unix.Close(fd)
		word := func(i int) float64 { return float64(binary.NativeEndian.Uint64(reading[8*i:])) }
		if word(2) == 0 {
			return 0
		}
		return int64(word(0) * word(1) / word(2)) // the kernel may have shared the counter out
	}, nil
}
