package trace

import (
	"errors"
	"math/bits"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Format is a kind of trace file. docs/your-data.md describes each.
type Format string

// The formats.
const (
	Pages         Format = "pages"
	CSV           Format = "csv"
	Keys          Format = "keys"
	OracleGeneral Format = "oracleGeneral"
	VSCSI         Format = "vscsi"
	ARC           Format = "arc"
	LIRS          Format = "lirs"
	Cache2k       Format = "cache2k"
	WALDump       Format = "waldump"
	Perf          Format = "perf"
)

// Formats lists them.
func Formats() []Format {
	return []Format{Pages, CSV, Keys, OracleGeneral, VSCSI, ARC, LIRS, Cache2k, WALDump, Perf}
}

// Summary names the format in a few words.
func (f Format) Summary() string {
	return map[Format]string{
		Pages: "a table of PostgreSQL's pages", CSV: "a table", Keys: "one key on each line", OracleGeneral: "oracleGeneral records",
		VSCSI: "vscsi records", ARC: "an ARC trace", LIRS: "a LIRS trace", Cache2k: "cache2k's 32-bit keys",
		WALDump: "pg_waldump's output, which has writes only", Perf: "perf's record of PostgreSQL's probe",
	}[f]
}

// HasRelations reports whether its pages are blocks of numbered [Relations]. Otherwise a page is a 64-bit key.
func (f Format) HasRelations() bool { return f == Pages || f == WALDump || f == Perf }

// Options says what a trace does not say of itself. A column is a name, or a number from 1.
type Options struct {
	Format   Format   // empty to tell it from the file's name and contents
	Key      []string // the columns that together name a page
	Op, Size string   // the columns of reads and writes, and of lengths in bytes; Op may be "none"
	// Split, if set, cuts requests into 8 kB pages. It is the bytes in one unit of
	// a request's position: 512 for sectors, and 1 for an offset.
	Split uint64
}

const (
	pageBytes = 8192
	mostSplit = 1 << 16 // pages or blocks in one request
)

// Set reads one option from text. The names are those of viz's flags: as, key, op, size and split.
func (o *Options) Set(name, text string) (err error) {
	switch name {
	case "as":
		for _, f := range Formats() {
			if strings.EqualFold(text, string(f)) {
				text = string(f)
			}
		}
		o.Format = Format(text)
		return badinput.OneOf("trace format", o.Format, Formats())
	case "key":
		o.Key = strings.Split(text, ",")
	case "op":
		o.Op = text
	case "size":
		o.Size = text
	case "split":
		if o.Split, err = strconv.ParseUint(text, 10, 21); err != nil || o.Split == 0 {
			return badinput.Errorf("--split %s is not the bytes in a unit of position; give 512 for sectors, or 1 for offsets", usertext.Quote(text))
		}
	default:
		return badinput.Unknown("option of a trace", name, []string{"as", "key", "op", "size", "split"})
	}
	return nil
}

// ParseOptions reads flags, as in "--key lbn --split 512".
func ParseOptions(flags string) (o Options, err error) {
	words := strings.Fields(strings.ReplaceAll(flags, "=", " "))
	for ; len(words) > 1 && err == nil; words = words[2:] {
		err = o.Set(strings.TrimLeft(words[0], "-–—"), words[1])
	}
	if err == nil && len(words) == 1 {
		err = badinput.Errorf("%s has no value; write options as in --key lbn --split 512", usertext.Quote(words[0]))
	}
	return o, err
}

var errTooLarge = errors.New("the request is over the limit of 65,536 pages, or lies past 2⁶⁴ bytes; is --split or the column of sizes wrong?")

// span gives the pages that a request covers.
func (o *Options) span(position, bytes uint64) (first engine.Page, pages uint64, err error) {
	over, start := bits.Mul64(position, o.Split)
	if over != 0 || bytes > mostSplit*pageBytes {
		return 0, 0, errTooLarge
	}
	if bytes > 0 {
		pages = (start%pageBytes+bytes-1)/pageBytes + 1
	}
	return engine.Page(start / pageBytes), pages, nil
}
