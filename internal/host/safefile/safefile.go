// Package safefile opens users' files, and writes output files whole or not at all.
package safefile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/coolclock/coolclock/internal/host/interrupt"
)

var errInterrupted = errors.New("interrupted")

// Write fills a temporary file beside path and renames it into place. An old file keeps its permissions, and
// any symbolic link to it. A device or a pipe, such as /dev/stdout, is written directly.
// Ctrl-C makes it fail, and leaves nothing behind.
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
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = fmt.Sprint(stem, "-", n, extension)
	}
}

// SetAside renames a file that is about to be written bit by bit, and returns its new name.
// That is empty if there is nothing to lose.
func SetAside(path string) (string, error) {
	old, err := os.Stat(path)
	if err != nil || isStream(path, old) || old.Size() == 0 {
		return "", nil //nolint:nilerr // A new file replaces nothing.
	}
	path = resolve(path)
	kept := Unused(path)
	return kept, os.Rename(path, kept)
}

func isStream(path string, info os.FileInfo) bool {
	return !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
}

// resolve follows symbolic links, even to a file that does not exist yet.
func resolve(path string) string {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}

func write(path string, fill func(io.Writer) error) error {
	mode := os.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		if isStream(path, old) {
			return writeStream(path, fill)
		}
		mode = old.Mode().Perm()
	}
	path = resolve(path)
	return withTemporary(path, fill, func(file *os.File) error {
		if err := errors.Join(file.Chmod(mode), file.Sync(), file.Close()); err != nil {
			return err
		}
		return os.Rename(file.Name(), path)
	})
}

func writeStream(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(fillBuffered(file, fill), file.Close())
}

// withTemporary fills a hidden file beside path, and hands it to keep. No signal can end the process while that file exists.
func withTemporary(path string, fill func(io.Writer) error, keep func(*os.File) error) error {
	ctx, stop := interrupt.Context(context.Background())
	defer stop()
	file, err := os.CreateTemp(filepath.Dir(path), ".coolclock-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := fillBuffered(interruptible{ctx, file}, fill); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return errInterrupted
	}
	return keep(file)
}

type interruptible struct {
	ctx  context.Context
	file *os.File
}

func (w interruptible) Write(p []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, errInterrupted
	}
	return w.file.Write(p)
}

func fillBuffered(w io.Writer, fill func(io.Writer) error) error {
	buffered := bufio.NewWriter(w)
	if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
