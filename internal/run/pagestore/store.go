// Package pagestore gives each buffer a real 8 kB page, over a copy of the data
// in memory or in a scratch file. It checks that the pool never serves a wrong,
// stale or torn page.
package pagestore

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
	"sync/atomic"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/text/progress"
)

// PageBytes is the size of a page.
const PageBytes = 8192

// A page starts with its checksum, which as in PostgreSQL is set only when it is
// written. Its tag and its version follow, and then rows.
const (
	tagAt     = 8
	versionAt = 16
	rowsAt    = 24
	rowBytes  = 128
	rows      = (PageBytes - rowsAt) / rowBytes
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Disk holds the pages that are not in the pool.
type Disk interface {
	io.ReaderAt
	io.WriterAt
}

// Extents gives the length in pages of each relation that has a fixed size, by its number.
type Extents []int64

// spareSlots is the room for the pages of all other relations, which grow without
// end. They share it as a direct-mapped cache, and one that has been pushed out
// reads as new.
const spareSlots = 4096

// Slots is the size of the disk, in pages.
func (e Extents) Slots() int64 {
	slots := int64(spareSlots)
	for _, pages := range e {
		slots += pages
	}
	return slots
}

// Store is an [engine.Storage].
type Store struct {
	buffers []byte
	disk    Disk
	extents Extents
	first   []int64 // each relation's first slot

	// versions counts the changes to each page of fixed place. It is kept apart
	// from the pages, so that one which comes back old is caught.
	versions []atomic.Uint32
	spare    [spareSlots]spareSlot
	failure  atomic.Pointer[error]
}

type spareSlot struct {
	sync.Mutex
	used    bool
	page    engine.Page
	version uint32
}

// New makes a store on memory for the buffers, which for direct I/O must start
// on a page boundary, and writes every page of fixed place to the disk. Meanwhile
// it calls tell, if that is set.
func New(buffers []byte, disk Disk, extents Extents, tell progress.Func) (*Store, error) {
	const mostPerWrite = 256
	s := &Store{buffers: buffers, disk: disk, extents: extents, versions: make([]atomic.Uint32, extents.Slots())}
	slot, perWrite := int64(spareSlots), min(int64(len(buffers)/PageBytes), mostPerWrite)
	for rel, pages := range extents {
		s.first = append(s.first, slot)
		for block := int64(0); block < pages; block += perWrite {
			n := min(perWrite, pages-block)
			for i := range n {
				format(s.frame(engine.Buffer(i)), engine.PageOf(engine.Relation(rel), uint32(block+i)))
				seal(s.frame(engine.Buffer(i)))
			}
			_, err := disk.WriteAt(buffers[:n*PageBytes], (slot+block)*PageBytes)
			if err == nil {
				err = tell.Tell(progress.Unknown, "writing the data")
			}
			if err != nil {
				return nil, err
			}
		}
		slot += pages
	}
	clear(buffers[:perWrite*PageBytes])
	return s, nil
}

func (s *Store) frame(buf engine.Buffer) []byte { return s.buffers[int(buf)*PageBytes:][:PageBytes] }

// slot finds a page on the disk. The spare slot is nil for a page of fixed place.
func (s *Store) slot(page engine.Page) (int64, *spareSlot) {
	if rel := uint64(page.Relation()); rel < uint64(len(s.extents)) && int64(page.Block()) < s.extents[rel] {
		return s.first[rel] + int64(page.Block()), nil
	}
	slot := (int64(page.Block()) + int64(page.Relation())*(spareSlots/2+1)) % spareSlots
	return slot, &s.spare[slot]
}

func tag(frame []byte) engine.Page { return engine.Page(binary.LittleEndian.Uint64(frame[tagAt:])) }

func version(frame []byte) uint32 { return binary.LittleEndian.Uint32(frame[versionAt:]) }

func checksum(frame []byte) uint32 { return crc32.Checksum(frame[tagAt:], castagnoli) }

func seal(frame []byte) { binary.LittleEndian.PutUint32(frame, checksum(frame)) }

// format fills the rows, so that no device can store the page as a run of zeros.
func format(frame []byte, page engine.Page) {
	clear(frame[:rowsAt])
	binary.LittleEndian.PutUint64(frame[tagAt:], uint64(page))
	for at, word := rowsAt, uint64(page); at < PageBytes; at += 8 {
		word = word*6364136223846793005 + 1442695040888963407
		binary.LittleEndian.PutUint64(frame[at:], word)
	}
}

// Read implements [engine.Storage].
func (s *Store) Read(buf engine.Buffer, page engine.Page) error {
	frame := s.frame(buf)
	slot, spare := s.slot(page)
	expected := s.versions[slot].Load()
	if spare != nil {
		spare.Lock()
		defer spare.Unlock()
		expected = spare.version
		if !spare.used || spare.page != page {
			format(frame, page)
			return nil
		}
	}
	if _, err := s.disk.ReadAt(frame, slot*PageBytes); err != nil {
		return err
	}
	switch {
	case binary.LittleEndian.Uint32(frame) != checksum(frame):
		return fmt.Errorf("its checksum is %08x, but its contents give %08x", binary.LittleEndian.Uint32(frame), checksum(frame))
	case tag(frame) != page:
		return wrongPage(buf, frame, page)
	case version(frame) != expected:
		return fmt.Errorf("a change was lost: it is at version %d, and should be at %d", version(frame), expected)
	}
	return s.Err()
}

func wrongPage(buf engine.Buffer, frame []byte, page engine.Page) error {
	return fmt.Errorf("buffer %d holds block %d of relation %d in place of block %d of relation %d",
		buf, tag(frame).Block(), tag(frame).Relation(), page.Block(), page.Relation())
}

// Modify implements [engine.Storage]. It rewrites one row.
func (s *Store) Modify(buf engine.Buffer, page engine.Page) {
	frame := s.frame(buf)
	next := version(frame) + 1
	binary.LittleEndian.PutUint32(frame[versionAt:], next)
	binary.LittleEndian.PutUint32(frame[rowsAt+next%rows*rowBytes:], next)
	if slot, spare := s.slot(page); spare == nil {
		s.versions[slot].Add(1)
	}
}

// Write implements [engine.Storage].
func (s *Store) Write(buf engine.Buffer, page engine.Page) error {
	frame := s.frame(buf)
	slot, spare := s.slot(page)
	if spare != nil {
		spare.Lock()
		defer spare.Unlock()
		spare.used, spare.page, spare.version = true, page, version(frame)
	}
	seal(frame)
	_, err := s.disk.WriteAt(frame, slot*PageBytes)
	return err
}

// FlushWAL implements [engine.Storage]. There is no log to flush.
func (*Store) FlushWAL() error { return nil }

// Visit looks at a pinned page, and notes for Err if it is not the one asked for.
func (s *Store) Visit(buf engine.Buffer, page engine.Page) {
	if frame := s.frame(buf); tag(frame) != page {
		s.failure.CompareAndSwap(nil, new(wrongPage(buf, frame, page)))
	}
}

// Err is the first wrong page that a visit met.
func (s *Store) Err() error {
	if err := s.failure.Load(); err != nil {
		return *err
	}
	return nil
}
