package trace

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func startsWithDigit(field []byte) bool { return len(field) > 0 && isDigit(field[0]) }

// decimal reads a whole number in plain digits. Data frames write a column that has NULLs as 12.0.
func decimal(field []byte) (n uint64, ok bool) {
	field = bytes.TrimSuffix(field, []byte(".0"))
	for _, c := range field {
		digit := uint64(c - '0')
		if digit > 9 || n >= math.MaxUint64/10 && n > (math.MaxUint64-digit)/10 {
			return 0, false
		}
		n = n*10 + digit
	}
	return n, len(field) > 0
}

func isNumber(field []byte) bool {
	_, ok := decimal(field)
	return ok
}

// groupedDigits are in threes, or in India's twos. Only a whole number is read so, which has no decimal mark.
var groupedDigits = regexp.MustCompile(`^[1-9]\d{0,2}((,\d{2,3})*,\d{3}|(\.\d{3})+|([\p{Zs}'’]\d{3})+)$`)

// wholeNumber reads plain digits, grouped digits, or hexadecimal ones after 0x.
func wholeNumber(field []byte) (uint64, bool) {
	if n, ok := decimal(field); ok {
		return n, true
	}
	if groupedDigits.Match(field) {
		return decimal(slices.DeleteFunc(bytes.Clone(field), func(c byte) bool { return !isDigit(c) }))
	}
	if hasHexPrefix(field) {
		return hexadecimal(field)
	}
	return 0, false
}

func hasHexPrefix(field []byte) bool {
	return len(field) > 2 && field[0] == '0' && (field[1] == 'x' || field[1] == 'X')
}

func hexadecimal(field []byte) (uint64, bool) {
	if hasHexPrefix(field) {
		field = field[2:]
	}
	n, err := strconv.ParseUint(string(field), 16, 64)
	return n, err == nil
}

// truthOf reads the usual words for true and false.
func truthOf(field []byte) (value, known bool) {
	i := indexOfWord(field, "f", "t", "false", "true", "0", "1", "no", "yes", "n", "y")
	return i%2 == 1, i >= 0
}

// indexOfWord finds a field among some words, in any case.
func indexOfWord(field []byte, words ...string) int {
	return slices.IndexFunc(words, func(word string) bool { return len(word) == len(field) && bytes.EqualFold([]byte(word), field) })
}

func isNull(field []byte) bool {
	return !startsWithDigit(field) && indexOfWord(field, "", `\N`, "null", "(null)", "[null]", "<null>", "¤", "∅") >= 0
}

// keyOf is a key's own number if it is written in plain digits, and otherwise a
// hash of its text. So 010, 10 and 0x0a are three keys, and no table of them grows with the trace.
func keyOf(key []byte) engine.Page {
	n, ok := decimal(key)
	if ok && (key[0] != '0' || len(key) == 1) && !bytes.ContainsRune(key, '.') {
		return engine.Page(n)
	}
	return engine.Page(xxhash.Sum64(key))
}

// pageOf is keyOf, and keeps the text of the first keys to show.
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

// The words for a read and for a write are those of disks, processors, key-value stores, HTTP and SQL.
var (
	readWords  = strings.Fields("r rd rs ra rm l i read get gets head load fetch lookup select scan hit miss")
	writeWords = strings.Fields("w wr ws wm wsm s m write set put post add replace update insert delete del cas append prepend " +
		"incr decr store modify")
	scsiReads  = strings.Fields("8 08 28 88 a8 0x08 0x28 0x88 0xa8")
	scsiWrites = strings.Fields("a 0a 2a 8a aa 0x0a 0x2a 0x8a 0xaa")
)

// opOfWord reads a word for a read or a write, or a name that has one in it, such as GET_LEASE or REST.PUT.OBJECT.
func opOfWord(field []byte) (op Op, known bool) {
	const shortestPart = 3
	for part := range bytes.FieldsFuncSeq(field, func(r rune) bool { return strings.ContainsRune("_.- ", r) }) {
		switch {
		case len(part) < shortestPart && len(part) < len(field):
		case indexOfWord(part, writeWords...) >= 0:
			return Write, true
		case indexOfWord(part, readWords...) >= 0:
			known = true
		}
	}
	return Read, known
}

// opOf also reads a SCSI command, and true or false. True is a write unless the column's name says that it is a read.
func opOf(field []byte, columnName string) (op Op, known bool) {
	if truth, ok := truthOf(field); ok {
		trueIsRead := plainName(columnName) == "isread" || plainName(columnName) == "read"
		if truth == trueIsRead {
			return Read, true
		}
		return Write, true
	}
	switch {
	case indexOfWord(field, scsiReads...) >= 0:
		return Read, true
	case indexOfWord(field, scsiWrites...) >= 0:
		return Write, true
	}
	return opOfWord(field)
}
