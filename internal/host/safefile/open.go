package safefile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Open opens a regular file for reading at any offset. It is closed when nothing refers to it.
func Open(path string) (*io.SectionReader, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, badinput.Errorf("%s is a folder, a pipe or a device; name a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, badinput.Errorf("cannot open %s: %w; check the path", path, errors.Unwrap(err))
	}
	return Section(file)
}

// Section is Open for a file that is open already.
func Section(file fs.File) (*io.SectionReader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, badinput.Errorf("%s is a folder; choose a file in it", info.Name())
	}
	if seekable, ok := file.(io.ReaderAt); ok {
		return io.NewSectionReader(seekable, 0, info.Size()), nil
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, info.Size()))
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}
