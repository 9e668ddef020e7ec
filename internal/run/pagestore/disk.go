package pagestore

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Memory is a Disk on which a read is a copy.
type Memory []byte

// ReadAt implements [Disk].
func (m Memory) ReadAt(page []byte, at int64) (int, error) { return copy(page, m[at:]), nil }

// WriteAt implements [Disk].
func (m Memory) WriteAt(page []byte, at int64) (int, error) { return copy(m[at:], page), nil }

// Scratch is a Disk in a file that has no name, so that it goes with the process
// however that ends.
type Scratch struct {
	*os.File
	folder string
	bytes  int64
}

// OpenScratch makes a file for so many bytes in a folder, or in the system's temporary one.
func OpenScratch(folder string, bytes int64, direct bool) (*Scratch, error) {
	s := &Scratch{folder: cmp.Or(folder, os.TempDir()), bytes: bytes}
	if free, known := freeBytes(s.folder); known && free < bytes {
		return nil, s.full(fmt.Errorf("it has %d MB free", free>>20))
	}
	var err error
	if s.File, err = createNameless(filepath.Join(s.folder, fmt.Sprint("coolclock-", rand.Uint64()))); err != nil {
		return nil, badinput.Errorf("cannot make a scratch file in %s: %w; name another folder with --scratch",
			s.folder, cmp.Or(errors.Unwrap(err), err))
	}
	if !direct {
		return s, nil
	}
	if err := bypassCache(s.File); err != nil {
		s.Close()
		return nil, badinput.Errorf("%s does not allow direct I/O: %w; name a folder on a disk with --scratch, or set live.pages=file",
			s.folder, err)
	}
	return s, nil
}

func (s *Scratch) full(cause error) error {
	return fmt.Errorf("the disk under %s is too full for a scratch file of %d MB: %w; "+
		"free some space, name another folder with --scratch, or lower buffers or ratio",
		s.folder, s.bytes>>20, cause)
}

// WriteAt implements [Disk].
func (s *Scratch) WriteAt(page []byte, at int64) (int, error) {
	n, err := s.File.WriteAt(page, at)
	if isFull(err) {
		err = s.full(errors.Unwrap(err))
	}
	return n, err
}
