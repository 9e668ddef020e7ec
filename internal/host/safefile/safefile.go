// Package safefile opens users' files, and writes output files whole or not at all.
package safefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Check fails if path cannot be an output, or is one of the inputs, among which - is
// standard input. Call it before the work, so that none is lost.
func Check(path string, inputs ...string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return badinput.Errorf("cannot write %s: there is no folder %s; make it first", path, filepath.Dir(path))
	}
	target, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // a new file replaces nothing
	}
	if target.IsDir() {
		return badinput.Errorf("cannot write %s: it is a folder; name a file", path)
	}
	for _, name := range inputs {
		source, err := os.Stat(name)
		if name == "-" {
			source, err = os.Stdin.Stat()
		}
		if err == nil && target.Mode().IsRegular() && os.SameFile(source, target) {
			return badinput.Errorf("%s is an input and would be replaced; choose another name", path)
		}
	}
	return nil
}

// Write fills a temporary file beside path and renames it into place. A device
// or a pipe, such as /dev/stdout, is written directly.
func Write(path string, fill func(io.Writer) error) error {
	if err := write(path, fill); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// WriteBytes is Write for contents that are ready.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Unused numbers a file's name until no file has it.
func Unused(path string) string {
	stem, extension := strings.TrimSuffix(path, filepath.Ext(path)), filepath.Ext(path)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = fmt.Sprint(stem, "-", n, extension)
	}
}

func write(path string, fill func(io.Writer) error) error {
	mode := os.FileMode(0o644)
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/"):
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(fillBuffered(file, fill), file.Close())
	default: // the old file keeps its permissions, and any link to it
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(file.Chmod(mode), fillBuffered(file, fill), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func fillBuffered(file *os.File, fill func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
