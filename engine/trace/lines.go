package trace

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// keyOf is a key's own number if it is written in plain digits, and otherwise a
// hash of its text. So 010, 10 and 0x0a are three keys, and no table of them grows with the trace.
func keyOf(key []byte) engine.Page {
	if n, ok := decimal(key); ok && (key[0] != '0' || n == 0 && len(key) == 1) && !bytes.ContainsRune(key, '.') {
		return engine.Page(n)
	}
	return engine.Page(xxhash.Sum64(key))
}

func (r *Reader) pageOf(key []byte) engine.Page {
	const mostKeys = 4096
	page := keyOf(key)
	if len(r.keys) < mostKeys && !isNumber(key) && r.keys[page] == "" {
		if r.keys == nil {
			r.keys = map[engine.Page]string{}
		}
		r.keys[page] = usertext.Shorten(string(key))
	}
	return page
}

// nextLine skips blank lines and comments.
func (t *text) nextLine(r *Record) ([]byte, error) {
	for t.scan() {
		if line := trim(t.present); len(line) > 0 && !bytes.HasPrefix(line, []byte("# ")) && string(line) != "#" {
			r.Line = t.line
			return line, nil
		}
	}
	return nil, t.end()
}

// skipTitles goes past the lines above the first that is data, if they are few.
func (t *text) skipTitles(isData func([]byte) bool) bool {
	first := slices.IndexFunc(t.head, func(line []byte) bool { return isData(trim(line)) })
	if first < 0 || slices.ContainsFunc(t.head[first:], func(line []byte) bool { return !isData(trim(line)) && !isDecoration(line, nil) }) {
		return false
	}
	words := func(lines [][]byte) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(line []byte) bool { return isDecoration(line, nil) }))
	}
	if words(t.head[:first]) > words(t.head[first:]) {
		return false
	}
	t.line = first
	return true
}

func unquote(key []byte) []byte {
	if n := len(key); n > 1 && key[0] == '"' && key[n-1] == '"' {
		return trim(key[1 : n-1])
	}
	return key
}

func (r *Reader) keyLines(t *text) decoder {
	if !t.skipTitles(func(line []byte) bool { return isNumber(unquote(line)) || string(line) == "*" }) {
		const titleLines = 5
		t.line = 1 + slices.IndexFunc(t.head[:min(len(t.head), titleLines)], func(line []byte) bool {
			return slices.Contains(keyNames, plainName(string(unquote(trim(line)))))
		})
	}
	if slices.ContainsFunc(t.head[:t.line], func(line []byte) bool { return !isDecoration(line, nil) }) {
		r.columns = fmt.Sprintf(", from line %d", t.line+1)
	}
	numbered := isNumber(trim(t.head[min(t.line, len(t.head)-1)]))
	return func(record *Record) (uint64, error) {
		line, err := t.nextLine(record)
		switch line = unquote(line); {
		case err != nil || len(line) == 0 || string(line) == "*" && (numbered || r.format == LIRS):
			return 0, err
		case r.format == LIRS && !isNumber(line):
			return 0, t.errorf("%s is no block number; if the keys are text, give --as keys", usertext.Quote(string(line)))
		}
		record.Page = r.pageOf(line)
		return 1, nil
	}
}

func (r *Reader) arc(t *text) decoder {
	const fields = 4
	t.skipTitles(func(line []byte) bool { return len(line) > 0 && !bytes.ContainsFunc(line, isNotDigitOrSpace) })
	return func(record *Record) (pages uint64, err error) {
		line, err := t.nextLine(record)
		if err != nil {
			return 0, err
		}
		var numbers [fields]uint64
		count, ok := 0, true
		for field := range bytes.FieldsSeq(line) {
			n, isNumber := decimal(field)
			numbers[count%fields], count, ok = n, count+1, ok && isNumber
		}
		switch {
		case !ok || count != fields:
			return 0, t.errorf("an ARC trace has four whole numbers on each line; is the file cut short? For another table give --key, or --as keys")
		case numbers[1] > mostSplit || numbers[0] > math.MaxUint64-mostSplit:
			err = errTooLarge
		case r.options.Split > 0:
			record.Page, pages, err = r.options.span(numbers[0], numbers[1]*r.options.Split)
		default:
			record.Page, pages = engine.Page(numbers[0]), numbers[1]
		}
		if err != nil {
			return 0, t.errorf("%w", err)
		}
		return pages, nil
	}
}

// blockOf numbers a page from the texts of its tablespace, database, relfilenode and block.
func (r *Reader) blockOf(t *text, record *Record, fork int, texts ...[]byte) (uint64, error) {
	var n [4]uint32
	for i, text := range texts {
		value, ok := decimal(text)
		if n[i] = uint32(value); !ok || value > math.MaxUint32 || fork < 0 || fork >= len(forks) {
			return 0, t.errorf("this is no page of PostgreSQL's; is the file damaged?")
		}
	}
	rel, ok := r.relations.number(File{n[0], n[1], n[2], uint8(fork)})
	if !ok {
		return 0, t.errorf("the page has no tablespace; is the file damaged?")
	}
	record.Page, record.Line = engine.PageOf(rel, n[3]), t.line
	return 1, nil
}

var blockReference = regexp.MustCompile(`^\d+: rel (\d+)/(\d+)/(\d+)(?: fork (\w+))? blk (\d+)`)

func (r *Reader) walDump(t *text) decoder {
	var rest []byte // of a line, which may have several references
	return func(record *Record) (_ uint64, err error) {
		for found := false; !found; {
			if _, rest, found = bytes.Cut(rest, []byte("blkref #")); !found {
				if rest, err = t.nextLine(record); err != nil {
					return 0, err
				}
			}
		}
		match := blockReference.FindSubmatch(rest)
		if match == nil {
			return 0, t.errorf("a blkref has no relation and block; is the file cut short?")
		}
		record.Op = Write
		return r.blockOf(t, record, slices.Index(forks, cmp.Or(string(match[4]), forks[0])), match[1], match[2], match[3], match[5])
	}
}

// The probe's arguments are the fork, block, tablespace, database, relfilenode and backend.
var probeArguments = regexp.MustCompile(`arg1=(\d) arg2=(\d+) arg3=(\d+) arg4=(\d+) arg5=(\d+) arg6=(-?\d+)`)

func (r *Reader) perf(t *text) decoder {
	// Both probes fire for one read, and only the first fires in the order of access.
	probe := []byte(map[bool]string{true: "buffer__read__start", false: "buffer__read__done"}[t.headHas("buffer__read__start")])
	return func(record *Record) (uint64, error) {
		line, err := t.nextLine(record)
		if bytes.Contains(line, []byte("PERF_RECORD_LOST")) {
			return 0, t.errorf("perf lost events here, so the trace has a gap; record it again with a larger -m, or delete the line")
		}
		if err != nil || !bytes.Contains(line, probe) {
			return 0, err
		}
		match := probeArguments.FindSubmatch(line)
		if match == nil {
			return 0, t.errorf("the probe lacks its first six arguments; is the file cut short?")
		}
		if backend := string(match[6]); backend != "-1" && backend != "4294967295" {
			return 0, nil // a temporary table's page is in a backend's own buffers
		}
		return r.blockOf(t, record, int(match[1][0]-'0'), match[3], match[4], match[5], match[2])
	}
}
