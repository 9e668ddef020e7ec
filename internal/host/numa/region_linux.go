package numa

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The modes of mbind. A preference, unlike a binding, spills to another node
// instead of waking the out-of-memory killer, and Locate then shows it.
const (
	preferred  = 1
	interleave = 3
)

const (
	hugePageBytes = 2 << 20
	mostNodes     = 1024
)

// Allocate maps a region, places it and touches all of it, so that no page fault
// falls inside a measurement. It fails only for lack of memory.
func Allocate(bytes int, request Request) (*Region, error) {
	mapping, err := unix.Mmap(-1, 0, bytes+2*hugePageBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, fmt.Errorf("mapping %d MB: %w; lower buffers", bytes>>20, err)
	}
	start := int(-address(mapping) % hugePageBytes)
	r := &Region{Bytes: mapping[start : start+bytes : start+bytes], request: request, mapping: mapping}
	whole := mapping[start:][:(bytes+hugePageBytes-1)/hugePageBytes*hugePageBytes] // so that the tail can be a huge page too
	advice := unix.MADV_NOHUGEPAGE
	if request.HugePages {
		advice = unix.MADV_HUGEPAGE
	}
	_ = unix.Madvise(whole, advice) // Locate reports the outcome
	switch request.Layout {
	case Interleaved:
		r.refusal = bind(whole, interleave, request.Nodes)
	case OnOneNode:
		r.refusal = bind(whole, preferred, request.Nodes)
	case Partitioned:
		for i, node := range request.Nodes {
			if err := bind(r.part(i, os.Getpagesize()), preferred, []int{node}); err != nil {
				r.refusal = err
			}
		}
	case Unplaced:
	}
	r.touch()
	return r, nil
}

func address(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

func bind(memory []byte, mode uintptr, nodes []int) error {
	var mask [mostNodes / 64]uint64
	for _, node := range nodes {
		mask[node/64] |= 1 << (node % 64)
	}
	_, _, errno := unix.Syscall6(unix.SYS_MBIND, address(memory), uintptr(len(memory)), mode, uintptr(unsafe.Pointer(&mask)), mostNodes, 0)
	if errno != 0 {
		return fmt.Errorf("the kernel refused mbind: %w", errno)
	}
	return nil
}

func (r *Region) touch() {
	var all sync.WaitGroup
	share := (len(r.Bytes)/runtime.GOMAXPROCS(0)/hugePageBytes + 1) * hugePageBytes
	for part := range slices.Chunk(r.Bytes, share) {
		all.Go(func() {
			for i := 0; i < len(part); i += os.Getpagesize() {
				part[i] = 0
			}
		})
	}
	all.Wait()
}

// Free returns the memory. Nothing may use it afterwards.
func (r *Region) Free() {
	if r.mapping != nil {
		_ = unix.Munmap(r.mapping) // it fails only for an address that was never mapped
		r.mapping, r.Bytes = nil, nil
	}
}

// Locate asks the kernel which node holds each of a sample of the region's pages.
func (r *Region) Locate() Whereabouts {
	const mostSamples = 1021 // a prime, so that the sample does not keep step with an interleave
	w := Whereabouts{Shares: map[int]float64{}, HugeShare: r.hugeShare(), Doubt: r.refusal}
	pageBytes := os.Getpagesize()
	pages := (len(r.Bytes) + pageBytes - 1) / pageBytes
	addresses := make([]uintptr, min(pages, mostSamples))
	for i := range addresses {
		run := pages / len(addresses)
		addresses[i] = address(r.Bytes) + uintptr((pages*i/len(addresses)+i*7919%run)*pageBytes)
	}
	nodes := make([]int32, len(addresses))
	_, _, errno := unix.Syscall6(unix.SYS_MOVE_PAGES, 0, uintptr(len(addresses)),
		uintptr(unsafe.Pointer(unsafe.SliceData(addresses))), 0, uintptr(unsafe.Pointer(unsafe.SliceData(nodes))), 0)
	if errno != 0 {
		w.Doubt = errors.Join(w.Doubt, fmt.Errorf("the kernel refused move_pages: %w", errno))
		return w
	}
	counts, astray := map[int]int{}, 0
	for i, node := range nodes {
		counts[int(node)]++
		if !r.belongs(addresses[i], int(node)) {
			astray++
		}
	}
	for node, n := range counts {
		if node >= 0 { // else an error for that page, which may be swapped out
			w.Shares[node] = float64(n) / float64(len(nodes))
		}
	}
	switch asked := len(r.request.Nodes); {
	case w.Doubt != nil || r.request.Layout == Unplaced:
	case astray > 0:
		w.Doubt = fmt.Errorf("%d of %d sampled pages are not on the node asked for, which may be full", astray, len(nodes))
	case len(counts) < asked && len(r.Bytes) >= 2*asked*hugePageBytes:
		w.Doubt = fmt.Errorf("it reached %d of the %d nodes", len(counts), asked)
	}
	return w
}

func (r *Region) belongs(at uintptr, node int) bool {
	i := slices.Index(r.request.Nodes, node)
	if i < 0 || r.request.Layout != Partitioned {
		return i >= 0
	}
	part := r.part(i, os.Getpagesize())
	return at-address(part) < uintptr(len(part))
}

// hugeShare adds up what smaps says of the mappings inside the region.
func (r *Region) hugeShare() float64 {
	text, _ := os.ReadFile("/proc/self/smaps") // without proc, no huge page can be shown
	var kB uint64
	inside := false
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		if from, _, isHeading := strings.Cut(words[0], "-"); isHeading {
			start, _ := strconv.ParseUint(from, 16, 64)
			inside = uintptr(start)-address(r.Bytes) < uintptr(len(r.Bytes))
		} else if inside && words[0] == "AnonHugePages:" {
			n, _ := strconv.ParseUint(words[1], 10, 64)
			kB += n
		}
	}
	return min(float64(kB<<10)/float64(len(r.Bytes)), 1)
}

// part is the bytes that the ith node gets under Partitioned, in whole pages.
func (r *Region) part(i, pageBytes int) []byte {
	pages, nodes := (len(r.Bytes)+pageBytes-1)/pageBytes, len(r.request.Nodes)
	edge := func(i int) int { return min(pages*i/nodes*pageBytes, len(r.Bytes)) }
	return r.Bytes[edge(i):edge(i+1)]
}
