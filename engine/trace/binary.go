package trace

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

const (
	oracleBytes  = 24
	cache2kBytes = 4
	sureRecords  = 64 // that must look right for a format to be recognised
)

var little = binary.LittleEndian

// vscsiLayout is where a version of vscsi has its fields.
type vscsiLayout struct{ version, bytes, versionAt, commandAt, lengthAt int }

const vscsiBlockAt = 16

var vscsiLayouts = []vscsiLayout{{2, 40, 3, 0, 8}, {1, 32, 15, 12, 4}}

// allLook reports whether the first records all pass a test, and there is one.
func allLook(plain *bufio.Reader, size int, right func(n int, record []byte) bool) bool {
	head, _ := plain.Peek(sureRecords * size) // reading meets any error again
	for n := 0; (n+1)*size <= len(head); n++ {
		if !right(n, head[n*size:][:size]) {
			return false
		}
	}
	return len(head) >= size
}

func findVSCSI(plain *bufio.Reader) (vscsiLayout, bool) {
	for _, l := range vscsiLayouts {
		if allLook(plain, l.bytes, func(_ int, record []byte) bool {
			return int(record[l.versionAt]) == l.version && record[l.commandAt+1] == 0
		}) {
			return l, true
		}
	}
	return vscsiLayout{}, false
}

// binaryFormat goes by contents alone, from which cache2k cannot be told.
func binaryFormat(plain *bufio.Reader) Format {
	const longest = 1 << 40
	if _, found := findVSCSI(plain); found {
		return VSCSI
	}
	if allLook(plain, oracleBytes, func(n int, record []byte) bool {
		next := int64(little.Uint64(record[16:]))
		return next == -1 || next == math.MaxInt64 || next > int64(n) && next < longest
	}) {
		return OracleGeneral
	}
	return ""
}

// records cuts a file into records of one size.
type records struct {
	name        string
	plain       io.Reader
	size, count int
	room, left  []byte
}

func (b *records) next(r *Record) ([]byte, error) {
	if len(b.left) < b.size {
		if err := b.refill(); err != nil {
			return nil, err
		}
	}
	record := b.left[:b.size]
	b.left = b.left[b.size:]
	b.count++
	r.Line = b.count
	return record, nil
}

func (b *records) refill() error {
	kept := copy(b.room, b.left)
	n, err := io.ReadAtLeast(b.plain, b.room[kept:], b.size-kept)
	switch b.left = b.room[:kept+n]; {
	case err == nil || len(b.left) == 0 && errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return b.errorf(b.count+1, fmt.Errorf("it has %d of its %d bytes; the file is cut short, or is of another format", len(b.left), b.size))
	}
	return b.errorf(b.count+1, err)
}

func (b *records) errorf(record int, err error) error {
	return badinput.Errorf("%s: record %d: %w", b.name, record, err)
}

func (r *Reader) openBinary(plain *bufio.Reader) error {
	b := &records{name: r.name, plain: plain, room: make([]byte, 4*headBytes)}
	if head, _ := plain.Peek(headBytes); r.options.Format == "" && len(head) > oracleBytes && utf8.Valid(head) && !bytes.ContainsAny(head, "\x00\x01") {
		return badinput.Errorf("%s is named as %s but holds text; rename it, or give its format with --as", r.name, r.format)
	}
	request := func(record *Record, position uint64, length uint32) (pages uint64, err error) {
		if record.Page, pages = engine.Page(position), 1; r.options.Split > 0 {
			if record.Page, pages, err = r.options.span(position, uint64(length)); err != nil {
				err = b.errorf(b.count, err)
			}
		}
		return pages, err
	}
	switch layout, isVSCSI := findVSCSI(plain); {
	case r.format == Cache2k:
		b.size, r.decode = cache2kBytes, func(record *Record) (uint64, error) {
			data, err := b.next(record)
			if err == nil {
				record.Page = engine.Page(binary.BigEndian.Uint32(data))
			}
			return 1, err
		}
	case r.format == OracleGeneral:
		b.size, r.decode = oracleBytes, func(record *Record) (uint64, error) {
			data, err := b.next(record)
			if err != nil || little.Uint32(data[12:]) == 0 {
				return 0, err
			}
			return request(record, little.Uint64(data[4:]), little.Uint32(data[12:]))
		}
	case !isVSCSI:
		return badinput.Errorf("%s is not vscsi of version 1 or 2; give its format with --as", r.name)
	default:
		b.size, r.decode = layout.bytes, func(record *Record) (uint64, error) {
			data, err := b.next(record)
			if err != nil {
				return 0, err
			}
			if int(data[layout.versionAt]) != layout.version {
				return 0, b.errorf(b.count, errors.New("it is not of the version of the first; the file is damaged, so copy it again"))
			}
			if isSCSIWrite(data[layout.commandAt]) {
				record.Op = Write
			}
			return request(record, little.Uint64(data[vscsiBlockAt:]), little.Uint32(data[layout.lengthAt:]))
		}
	}
	return nil
}

// isSCSIWrite is true of WRITE(6), (10), (12) and (16).
func isSCSIWrite(command byte) bool { return command&0x5f == 0x0a }
