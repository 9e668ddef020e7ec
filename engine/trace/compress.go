package trace

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

const (
	headBytes = 64 << 10 // from which a file's format is told

	// Past freeBytes, a compressed file may grow by at most this factor. Real traces stay below 50.
	freeBytes     = 64 << 20
	mostExpansion = 500
)

// unpack goes by a file's first bytes, whatever its name.
func unpack(name string, r io.Reader) (*bufio.Reader, error) {
	const largestWindow = 256 << 20
	g := &growth{packed: counting{Reader: r}}
	buffered := bufio.NewReaderSize(&g.packed, headBytes)
	head, err := buffered.Peek(4)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b, 8}):
		if g.plain.Reader, err = gzip.NewReader(buffered); err != nil {
			err = fmt.Errorf("the gzip header is damaged (%w); copy the file again", err)
		}
	case bytes.HasPrefix(head, []byte{0x28, 0xb5, 0x2f, 0xfd}) || bytes.HasSuffix(head, []byte{0x50, 0x2a, 0x4d, 0x18}): // the second is pzstd's
		// With a concurrency of 1 it starts no goroutine, and needs no Close.
		g.plain.Reader, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		err = errors.New("this is a zip archive or a spreadsheet; unpack it, or save it as CSV")
	case bytes.HasPrefix(head, []byte("\xfd7zX")) || bytes.Equal(head, []byte("BZh9")):
		err = errors.New("this is compressed with xz or bzip2; unpack it, or use gzip or zstd")
	default:
		return buffered, nil
	}
	if err != nil {
		return nil, badinput.Errorf("%s: %w", name, err)
	}
	return bufio.NewReaderSize(g, headBytes), nil
}

type counting struct {
	io.Reader
	bytes int64
}

func (c *counting) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

// growth reads a compressed file, and stops one that is made to expand without end.
// It repeats its first error, which a buffer that has been peeked into would lose.
type growth struct {
	packed, plain counting
	err           error
}

func (g *growth) Read(p []byte) (n int, _ error) {
	if g.err == nil && g.plain.bytes > freeBytes+mostExpansion*g.packed.bytes {
		g.err = fmt.Errorf("it unpacks to over %d times its size, which is the limit; if it is sound, unpack it first", mostExpansion)
	}
	if g.err == nil {
		if n, g.err = g.plain.Read(p); errors.Is(g.err, io.ErrUnexpectedEOF) {
			g.err = errors.New("the compressed file is cut short; copy it again")
		}
	}
	return n, g.err
}
