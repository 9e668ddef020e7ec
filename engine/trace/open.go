package trace

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Open starts reading a trace. The name is for messages, and may give the format
// away. A snapshot that goes with the trace must share its relations.
func Open(name string, source io.Reader, relations *Relations, o Options) (*Reader, error) {
	plain, err := unpack(name, source)
	if err != nil {
		return nil, err
	}
	r := &Reader{name: name, relations: relations, decoding: &decoding{options: o}, format: o.Format}
	if r.format == "" && (o.Key != nil || o.Size != "" || o.Op != "") {
		r.format = CSV
	}
	if r.format == "" {
		r.format = cmp.Or(formatByName(name), binaryFormat(plain))
	}
	if err := r.open(plain); err != nil {
		return nil, err
	}
	switch {
	case r.format != CSV && (o.Key != nil || o.Size != "" || o.Op != ""):
		return nil, badinput.Errorf("%s: --key, --op and --size choose columns of a table, and this is %s; leave them out", name, r)
	case o.Split > 0 && !slices.Contains([]Format{CSV, VSCSI, ARC, OracleGeneral}, r.format):
		return nil, badinput.Errorf("%s: --split needs requests with lengths, and this is %s; leave it out", name, r)
	}
	return r, nil
}

func (r *Reader) open(plain *bufio.Reader) error {
	switch r.format {
	case OracleGeneral, VSCSI, Cache2k:
		return r.openBinary(plain)
	default:
	}
	text, err := openText(r.name, plain)
	switch {
	case err != nil:
		return err
	case text.isBinary():
		return badinput.Errorf("%s is not text, and does not look like oracleGeneral or vscsi; if it is cache2k, give --as cache2k", r.name)
	case !slices.ContainsFunc(text.head, func(line []byte) bool { return len(trim(line)) > 0 }):
		return badinput.Errorf("%s: the file is empty; a trace needs a request on each line", r.name)
	case r.format == "" && isSnapshot(text):
		return badinput.Errorf("%s is a snapshot, which has no order of accesses; see it with viz inspect, or give it to --start", r.name)
	case r.format == "":
		r.format = textFormat(text)
	}
	switch r.format {
	case Pages:
		return r.openPages(text)
	case CSV:
		return r.openColumns(text)
	case ARC:
		r.decode = r.arc(text)
	case WALDump:
		r.decode = r.walDump(text)
	case Perf:
		r.decode = r.perf(text)
	case Keys, LIRS:
		r.decode = r.keyLines(text)
	default:
		return badinput.Unknown("trace format", string(r.format), Formats())
	}
	return nil
}

func formatByName(name string) Format {
	name = strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst"), ".bin")
	return map[string]Format{".oraclegeneral": OracleGeneral, ".vscsi": VSCSI, ".lis": ARC, ".lirs": LIRS, ".cache2k": Cache2k}[path.Ext(name)]
}

func isSnapshot(text *text) bool {
	defer func() { text.line = 0 }()
	header, _, _ := findHeader(text, required("bufferid"), required("usagecount", "isdirty"))
	if header == nil {
		header = findUnusual(text)
	}
	return header != nil && slices.ContainsFunc(header.header, func(name string) bool { return plainName(name) == viewColumns[0] })
}

// IsSnapshot reports whether a file is meant as one, going by its first lines.
func IsSnapshot(r io.Reader) bool {
	plain, err := unpack("", r)
	if err != nil {
		return false
	}
	text, err := openText("", plain)
	return err == nil && isSnapshot(text)
}

func textFormat(text *text) Format {
	defer func() { text.line = 0 }()
	mostly := func(is func([]byte) bool) bool {
		lines := slices.DeleteFunc(slices.Clone(text.head), func(line []byte) bool { return isDecoration(line, nil) })
		all := len(lines)
		return 2*len(slices.DeleteFunc(lines, is)) < all
	}
	pages, _, _ := findHeader(text, required("relfilenode"))
	switch {
	case text.headHas("rmgr: ") && text.headHas("lsn: "):
		return WALDump
	case text.headHas("buffer__read__") && text.headHas("arg1="):
		return Perf
	case pages != nil:
		return Pages
	case likelyDelimiter(text) != nil:
		return CSV
	case mostly(func(line []byte) bool {
		return len(bytes.Fields(line)) > 1 && !bytes.ContainsFunc(line, isNotDigitOrSpace)
	}):
		return ARC // which refuses any other row of numbers, where Keys would take it for one
	case mostly(func(line []byte) bool { return isNumber(trim(line)) }) && text.headHas("*"):
		return LIRS
	}
	return Keys
}

func isNotDigitOrSpace(r rune) bool { return !strings.ContainsRune("0123456789. \t", r) }
