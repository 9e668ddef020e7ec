package trace

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// openPages reads the columns relfilenode and block, and optionally the rest of
// the tag, op, strategy, kind and repin.
func (r *Reader) openPages(text *text) error {
	page, op, strategy, kind, repin := newTag(optional), optional("op"), optional("strategy"), optional("kind"), optional("repin")
	page.fork.names = []string{"fork", "relforknumber"}
	columns := append(page.columns(), op, strategy, kind, repin)
	t, missing, err := findHeader(text, columns...)
	if t == nil {
		return noHeader(text, missing, columns)
	}
	r.kinds, r.decode = kind.present(), func(record *Record) (uint64, error) {
		if err := t.next(); err != nil {
			return 0, err
		}
		if record.Line, record.Op = t.line, Op(t.choice(op, "read", "write", "pin", "unpin", "bgwriter")); record.Op == Round {
			record.Request = engine.Request{}
			return 1, nil
		}
		if record.Page = page.read(t, r.relations); t.has(strategy) {
			record.Strategy = engine.Strategy(t.choice(strategy, "normal", "bulkread", "bulkwrite", "vacuum"))
		}
		if t.has(kind) && t.err == nil {
			record.Kind = engine.Kind(t.choice(kind, "heap", "index", "other"))
			r.relations.known[record.Page.Relation()].Kind = record.Kind
		}
		if t.has(repin) && t.boolean(repin) {
			record.Intent = engine.Repin
		}
		return 1, t.err
	}
	return err
}

// The names by which the columns of any other table are found, as plainName gives them.
var (
	keyNames   = []string{"key", "objid", "objectid", "object", "page", "pageid", "pageno", "block", "blockid", "blocknumber", "blkno", "lbn", "lba", "sector", "offset", "address", "url", "id"}
	scopeNames = []string{"database", "relation", "rel", "relname", "table", "fork", "file", "fileid", "device", "deviceid", "disk", "disknumber", "volume"}
	opNames    = []string{"op", "operation", "opcode", "rw", "iotype"}
	sizeNames  = []string{"size", "length", "len", "bytes", "objsize", "iosize"}

	readWords  = strings.Fields("r read rs get gets select hit 0 8 08 28 88 a8 0x08 0x28 0x88 0xa8")
	writeWords = strings.Fields("w write ws set put add replace update insert delete 1 a 0a 2a 8a aa 0x0a 0x2a 0x8a 0xaa")
)

// likelyDelimiter is the one that cuts most of the first lines into the same number of fields, or nil.
func likelyDelimiter(text *text) (likeliest []byte) {
	best := 0
	for _, delimiter := range delimiters {
		if width, lines, all := usualWidth(text, delimiter); width > 1 && 2*lines > all && lines > best {
			likeliest, best = delimiter, lines
		}
	}
	return likeliest
}

func usualWidth(text *text, delimiter []byte) (width, lines, all int) {
	s, counts := splitter{delimiter: delimiter}, map[int]int{}
	for _, line := range text.head {
		if !isDecoration(line, delimiter) {
			s.split(line)
			all++
			if counts[len(s.fields)]++; counts[len(s.fields)] >= lines {
				width, lines = len(s.fields), counts[len(s.fields)]
			}
		}
	}
	return width, lines, all
}

// openAnyTable takes for the header the last row of words above the rows that have
// numbers, or failing numbers, a row with a name that is known.
func openAnyTable(text *text, known []string) *table {
	t := &table{text: text, splitter: splitter{delimiter: likelyDelimiter(text)}}
	if t.delimiter == nil {
		t.delimiter = []byte(" ")
	}
	width, _, _ := usualWidth(text, t.delimiter)
	first, header := -1, -1
	for n, line := range text.head {
		t.split(line)
		named := slices.ContainsFunc(t.names(), func(name string) bool { return slices.Contains(known, plainName(name)) })
		filled := len(slices.DeleteFunc(t.names(), func(name string) bool { return name == "" }))
		if len(t.fields) < width && !named || 2*filled <= width && !named || isDecoration(line, t.delimiter) && !named {
			continue
		}
		if slices.ContainsFunc(t.fields, isNumber) {
			if header < 0 && first >= 0 && n-first <= 2 {
				header = first
			}
			first = map[bool]int{true: n, false: first}[first < 0]
			break
		}
		if first < 0 {
			first = n
		}
		if named && header < 0 && len(t.fields) >= width-1 {
			header = n
		}
	}
	if t.line, t.header = max(first, 0), make([]string, width); header >= 0 {
		t.split(text.head[header])
		t.header, t.headed, t.line = t.names(), true, header+1
	}
	return t
}

// pick finds a column that the user has chosen.
func (t *table) pick(flag, choice string) (*column, error) {
	c := optional(strings.TrimSpace(choice))
	width := t.width
	if _, err := t.match([]*column{c}); err != nil {
		return nil, err
	}
	if n, err := strconv.Atoi(c.names[0]); err == nil && n >= 1 && n <= len(t.header) {
		c = &column{names: []string{cmp.Or(t.header[n-1], fmt.Sprint("column ", n))}, index: n - 1}
	}
	if t.width = max(width, c.index+1); !c.present() {
		return nil, t.errorf("--%s %s is no column; %s", flag, usertext.Quote(choice), t.choices())
	}
	return c, nil
}

func (t *table) choices() string {
	if !t.headed {
		return fmt.Sprintf("there is no header, so give a number from 1 to %d", len(t.header))
	}
	return "the columns are " + usertext.Shorten(strings.Join(t.header, ", "))
}

func (t *table) named(names []string) (found []string) {
	return slices.DeleteFunc(slices.Clone(t.header), func(name string) bool { return !slices.Contains(names, plainName(name)) })
}

// chooseColumns fills in the options from the header.
func (t *table) chooseColumns(o *Options) error {
	only := func(names []string) string {
		if found := t.named(names); len(found) == 1 {
			return found[0]
		}
		return ""
	}
	if o.Key == nil {
		keys := t.named(keyNames)
		if len(keys) != 1 {
			t.line = max(t.line, 1)
			return t.errorf("cannot tell which column names the page; choose it with --key (%s), or give --as keys if each line is one key", t.choices())
		}
		o.Key = append(t.named(scopeNames), keys...)
	}
	if o.Op = cmp.Or(o.Op, only(opNames)); o.Split > 0 {
		if o.Size = cmp.Or(o.Size, only(sizeNames)); o.Size == "" {
			return t.errorf("--split needs the length of each request; choose its column with --size (%s)", t.choices())
		}
	} else if o.Size != "" {
		return badinput.Errorf("--size is for cutting requests into pages; add --split 512 for sectors, or --split 1 for offsets")
	}
	return nil
}

func (r *Reader) openColumns(text *text) error {
	o := r.options
	known := slices.Concat(keyNames, opNames, sizeNames)
	for _, name := range o.Key {
		if !isNumber([]byte(name)) {
			known = append(known, plainName(name))
		}
	}
	t := openAnyTable(text, known)
	err := t.chooseColumns(&o)
	pick := func(flag, choice string) *column {
		c := &column{index: -1}
		if err == nil && (flag == "key" || choice != "" && choice != "none") {
			if c, err = t.pick(flag, choice); err == nil {
				r.columns += fmt.Sprintf(", %s %s", flag, usertext.Quote(c.names[0]))
			}
		}
		return c
	}
	var key []*column
	for _, choice := range o.Key {
		key = append(key, pick("key", choice))
	}
	op, size := pick("op", o.Op), pick("size", o.Size)
	if !t.headed {
		r.columns += ", with no header"
	}
	var joined []byte
	r.decode = func(record *Record) (pages uint64, err error) {
		if err := t.next(); err != nil {
			return 0, err
		}
		record.Line, record.Op, joined = t.line, t.readOrWrite(op), joined[:0]
		last := key[len(key)-1]
		for _, c := range key[:len(key)-1] {
			joined = append(append(joined, t.field(c)...), 0x1f)
		}
		if !t.has(last) {
			t.reject(last, "a key; fill it in, or delete the row")
		}
		if o.Split == 0 {
			joined = append(joined, t.field(last)...)
			record.Page = r.pageOf(joined)
			return 1, t.err
		}
		if record.Page, pages, err = o.span(t.number(last, math.MaxUint64), t.number(size, math.MaxUint64)); err != nil {
			return 0, t.errorf("%w", err)
		}
		if len(joined) > 0 {
			record.Page += keyOf(joined)
		}
		return pages, t.err
	}
	return err
}

func (t *table) readOrWrite(op *column) Op {
	is := func(word string) bool {
		return len(word) == len(t.field(op)) && bytes.EqualFold([]byte(word), t.field(op))
	}
	switch {
	case !op.present() || slices.ContainsFunc(readWords, is):
	case slices.ContainsFunc(writeWords, is):
		return Write
	default:
		t.reject(op, "a read or a write, such as R, write, get or a SCSI command; give --op none to take every row for a read")
	}
	return Read
}
