package trace

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// pattern writes a trace with a letter for each page, in order of first use, and a * for a write.
func pattern(name, text, flags string) (string, error) {
	const longest = 3000
	o, err := ParseOptions(flags)
	if err != nil {
		return "", err
	}
	r, err := Open(name, strings.NewReader(text), new(Relations), o)
	letters, out := map[engine.Page]rune{}, ""
	for err == nil && len(out) < longest {
		var record Record
		if record, err = r.Next(); err == nil {
			if letters[record.Page] == 0 {
				letters[record.Page] = 'A' + rune(len(letters))
			}
			out += string(letters[record.Page]) + map[Op]string{Write: "*"}[record.Op]
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return out, err
}

func packed(text string) (gz, zst string) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text) // memory takes it
	_ = w.Close()
	encoder, _ := zstd.NewWriter(nil)
	return out.String(), string(encoder.EncodeAll([]byte(text), nil))
}

func bytesOf(order binary.ByteOrder, values ...any) string {
	var out bytes.Buffer
	for _, v := range values {
		_ = binary.Write(&out, order, v) // they all have a fixed size
	}
	return out.String()
}

func oracle(id uint64, size uint32) string { return bytesOf(little, uint32(0), id, size, int64(-1)) }

func vscsi2(command uint16, block uint64, size uint32) string {
	return bytesOf(little, command, uint16(0x200), uint32(1), size, uint32(1), block, uint64(5), uint64(5))
}

const (
	wal  = "rmgr: Heap len (rec/tot): 1/ 1, tx: 0, lsn: 0/1, desc: UPDATE, blkref #0: rel 1663/5/9 blk 1 FPW, blkref #1: rel 1663/6/9 blk 1\n"
	perf = " postgres 1 [000] 1.0: sdt_postgresql:buffer__read__done: (55) arg1=0 arg2=%d arg3=1663 arg4=5 arg5=9 arg6=%d\n"
)

var traces = []struct{ name, text, flags, want string }{
	{"t", "1\n2\n\n1", "", "ABA"},
	{"t", "My trace\nblock\n1\n2\n1\n", "", "ABA"},
	{"t", "key\n/a b\n\"/c\"\n/a b\n/c\n", "", "ABAB"},
	{"t", "010\n8\n0x8\n10\n8\n", "", "ABCDB"},
	{"t", "18446744073709551616\n18446744073709551617\n0\n18446744073709551616\n", "", "ABCA"},
	{"t", "1\n2\nx\n1\nx\n", "", "ABCAC"},
	{"t", "0\n*\n1\n0\n", "", "ABA"},
	{"t", "5 3 0 0\n6 1 0 1\n", "", "ABCB"},
	{"t.lis", "14 4 0 0\n16 1 0 1\n", "--split 512", "ABB"},
	{"t", "a,b\nc,d\na,b\n", "--as keys", "ABA"},
	{"t", "time,op,size,lbn\n1,2a,512,7\n2,28,512,8\n3,28,512,7\n", "", "A*BA"},
	{"t", "Report of May,,\n\n# by hand\nNote;LBN;Op\n\"two\nlines; one\";7;W\n;;\nx;8;R\ny;7;R\nz;7;R", "", "A*BAA"},
	{"t", "relation\tblock\na\t1\nb\t1\na\t1\n", "", "ABA"},
	{"t", "url,agent\n/a,x\n/b,x\n/a,y\n", "", "ABA"},
	{"t", "1,hm,0,Read,8000,400\n2,hm,1,Write,8192,1\n3,hm,0,Read,8192,0\n4,hm,0,Read,0,8192\n", "--key 3,5 --op 4 --size 6 --split 1", "ABC*A"},
	{"t", "when,what\n1,x\n2,y\n3,x\n", "--key 2", "ABA"},
	{"t", "Attaching 1 probe...\nfork,block,reltablespace,reldatabase,relfilenode\n0,1,1663,5,9\n0,1,1663,6,9\n1,1,1663,5,9\n0,1,1663,5,9\n", "", "ABCA"},
	{"t", "relfilenode,fork,block,op,strategy,kind,hit,repin,\n9,0,1,read,normal,heap,f,f,\n9,0,1,read,normal,heap,t,f,\n", "", "AA"},
	{"t", wal + wal + "rmgr: Heap lsn: 0/2\n\tblkref #0: rel 1663/5/9 fork vm blk 1\n\tblkref #1: rel 1663/5/9 fork main blk 1\n", "", "A*B*A*B*C*A*"},
	{"t", fmt.Sprintf(perf+perf+perf+perf, 1, -1, 7, 3, 2, -1, 1, -1), "", "ABA"},
	{"t", oracle(1, 9) + oracle(2, 0) + oracle(3, 9) + oracle(1, 9), "", "ABA"},
	{"t", vscsi2(0x2a, 15, 1024) + vscsi2(0x28, 16, 512), "--split 512", "A*B*B"},
	{"t.cache2k.gz", bytesOf(binary.BigEndian, uint32(1<<31), uint32(0), uint32(1<<31)), "", "ABA"},
}

// saved gives a file as it might really arrive.
func saved(text string) map[string]string {
	gz, zst := packed(text)
	forms := map[string]string{"plain": text, "gzip": gz, "zstd": zst}
	if !strings.Contains(text, "\x00") {
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		forms["CRLF and a BOM"], forms["CR"] = "\ufeff"+crlf, strings.ReplaceAll(text, "\n", "\r")
		forms["UTF-16"], forms["no last line end"] = bytesOf(little, utf16.Encode([]rune("\ufeff"+crlf))), strings.TrimSuffix(text, "\n")
	}
	return forms
}

func TestTracesAsTheyAreSaved(t *testing.T) {
	for _, c := range traces {
		for form, text := range saved(c.text) {
			if got, err := pattern(c.name, text, c.flags); got != c.want || err != nil {
				t.Errorf("%q, %s: %s, %v; want %s", c.text, form, got, err, c.want)
			}
		}
	}
}

func TestTracesThatAreRefused(t *testing.T) {
	gz, zst := packed(strings.Repeat("12345\n6789\n", 1000))
	_, bomb := packed("1\n" + strings.Repeat(" ", 1<<19) + "\n")
	for _, c := range []struct{ name, text, flags, want string }{
		{"t", "a,b,c\n1,2,3\n", "", "t:1: cannot tell which column"},
		{"t", "1,2,3\n4,5,6\n", "", "give a number from 1 to 3"},
		{"t", "id,block\n1,2\n", "", "choose it with --key"},
		{"t", "lbn,op\n1,R\n2,trim\n", "", `t:3: op is "trim"`},
		{"t", "lbn,size,time\n1,2,3\n4,5,6\n7,8", "", "t:4: the row has 2 fields"},
		{"t", "lbn,note\n1,a\n2,b\n3,\"c\n", "", "t:4: a quote is opened"},
		{"t", "lbn,note\n1,a\n,b\n", "", "t:3: lbn is"},
		{"t", "lbn,note\n1,a\n", "--key page", "the columns are lbn, note"},
		{"t", "lbn,note\n1,a\n", "--split 512", "choose its column with --size"},
		{"t", "lbn,size\n1,999999999999\n", "--split 512", "over the limit"},
		{"t", "relfilenode,block\n1,2\nLost 9 events\n", "", "t:3: the tracer lost events"},
		{"t", "1 2 0 0\n3 4 0 0\n5 6", "", "t:3: an ARC trace has four"},
		{"t", "1 2\n3 4\n", "", "For another table give --key"},
		{"t", "1 999999 0 0\n", "", "over the limit"},
		{"t.lirs", "1\n2\nx\n", "", "t.lirs:3:"},
		{"t", "1\n2\n", "--split 512", "needs requests with lengths"},
		{"t", wal[:len(wal)-8], "", "t:1: a blkref has no"},
		{"t", (oracle(1, 1) + oracle(2, 1))[:30], "", "record 2: it has 6 of its 24 bytes"},
		{"t.oracleGeneral", strings.Repeat("12345\n", 8), "", "holds text"},
		{"t", "\x00\x00\x00\x07\x00\x00\x00\x09", "", "--as cache2k"},
		{"t.vscsi", oracle(1, 1) + oracle(1, 1), "", "not vscsi"},
		{"t", gz[:len(gz)-9], "", "cut short"},
		{"t", zst[:len(zst)-3], "", "cut short"},
		{"t", strings.Repeat(bomb, 190), "", "unpacks to over 500 times"},
		{"t", "1\n", "--as auto", "unknown trace format"},
	} {
		if _, err := pattern(c.name, c.text, c.flags); err == nil || !badinput.IsFault(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q %s: %v; want %s", c.text, c.flags, err, c.want)
		}
	}
}

func TestSnapshotsThatAreRefused(t *testing.T) {
	const header = "bufferid|relfilenode|relforknumber|relblocknumber|isdirty|usagecount\n"
	for text, want := range map[string]string{
		header + "1|5|0|0|t|1\n2|||||\n(3 rows)\n": "s:4: psql wrote 3 rows, but 2 are here",
		header + "1|5|0|0|t|1\n3|||||\n":           "LEFT JOIN",
		header + "1|5|0|0|t|1\n1|5|0|1|t|1\n":      "s:3: buffer 1 comes twice",
		header + "1|5|0|0|t|1\n2|5|0|0|t|1\n":      "add the column reldatabase",
		header + "1|5|0|0|t|6\n2|||||\n":           "s:2: usagecount",
		header + "1|5|0|0|t|1\n2|5|0":              "s:3: the row has 3 fields",
		header + "1000000000|5|0|0|t|1\n":          "one for every buffer",
	} {
		if _, err := ReadSnapshot("s", strings.NewReader(text), new(Relations)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %s", text, err, want)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, c := range traces {
		for _, text := range testenv.Mutants(c.text+" 1", 20)[1:] {
			f.Add(c.name, text, c.flags)
		}
		f.Add(c.name, c.text, c.flags)
	}
	f.Add("s", "1\t5\t1663\t5\t0\t0\tt\t1\t0\n2\t\\N\t\\N\t\\N\t\\N\t\\N\t\\N\t\\N\t\\N\n", "")
	f.Add("s", strings.Repeat("-[ RECORD 1 ]-+-\nbufferid | 1\nrelfilenode | 5\nrelforknumber | 0\nrelblocknumber | 0\nisdirty | t\nusagecount | 1\n", 2), "")
	f.Add("s", "bufferid,relfilenode,fork,block,isdirty,usagecount,relname,relkind\n2,,,,,,,\n1,5,vm,7,t,3,\"a\"\"b\",i\n(2 rows)", "")
	f.Fuzz(func(t *testing.T, name, text, flags string) {
		_, traceErr := pattern(name, text, flags)
		_, snapshotErr := ReadSnapshot(name, strings.NewReader(text), new(Relations))
		for _, err := range []error{traceErr, snapshotErr} {
			if err != nil && !badinput.IsFault(err) {
				t.Fatalf("%v does not blame the input", err)
			}
		}
	})
}
