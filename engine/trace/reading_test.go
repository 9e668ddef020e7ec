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
	{"t", "1,hm,0,Read,8000,400\n2,hm,1,Write,8192,1\n" +
		"3,hm,0,Read,8192,0\n4,hm,0,Read,0,8192\n", "--key 3,5 --op 4 --size 6 --split 1", "ABC*A"},
	{"t", "when,what\n1,x\n2,y\n3,x\n", "--key 2", "ABA"},
	{"t", "Attaching 1 probe...\nfork,block,reltablespace,reldatabase,relfilenode\n" +
		"0,1,1663,5,9\n0,1,1663,6,9\n1,1,1663,5,9\n0,1,1663,5,9\n", "", "ABCA"},
	{"t", "relfilenode,fork,block,op,strategy,kind,hit,repin,\n" +
		"9,0,1,read,normal,heap,f,f,\n9,0,1,read,normal,heap,t,f,\n", "", "AA"},
	{"t", wal + wal + "rmgr: Heap lsn: 0/2\n\tblkref #0: rel 1663/5/9 fork vm blk 1\n" +
		"\tblkref #1: rel 1663/5/9 fork main blk 1\n", "", "A*B*A*B*C*A*"},
	{"t", fmt.Sprintf(perf+perf+perf+perf, 1, -1, 7, 3, 2, -1, 1, -1), "", "ABA"},
	{"t", oracle(1, 9) + oracle(2, 0) + oracle(3, 9) + oracle(1, 9), "", "ABA"},
	{"t", vscsi2(0x2a, 15, 1024) + vscsi2(0x28, 16, 512), "--split 512", "A*B*B"},
	{"t", bytesOf(little, uint64(1<<40), uint64(7), uint64(1<<40)), "--as u64le", "ABA"},
	{"t", bytesOf(binary.BigEndian, uint64(9), uint64(7), uint64(9)), "--as u64be", "ABA"},

	// A header is one only on evidence.
	{"t", "home\ncart\npage\nhome\n", "", "ABCA"},
	{"t", "page\nhome\npage\n", "", "ABA"},
	{"t", "page\nhome\ncart\nhome\n", "--as keys", "ABCB"},
	{"t", "key\napple\npear\napple\n", "", "ABA"},
	{"t", "bfffffff\n08040000\n08040001\n", "", "ABC"},
	{"t", "-11,get\n7,put\n-11,get\n", "--key 1", "ABA"},
	{"t", "0.5,a\n1,b\n2,a\n", "--key 2", "ABA"},
	{"t", "none,get\n7,put\n8,get\n", "--key 1", "ABC"},
	{"t", "a,x\nb,y\nb,z\n", "--key 1 --header yes", "AA"},
	{"t", "key,x\n1,2\n1,3\n", "--key 1 --header no", "ABB"},
	{"t", "# time,key,op\n1,a,get\n2,b,set\n3,a,get\n", "", "AB*A"},
	{"t", "Rows,3\nkey,size\na,1\nb,1\na,1\n", "--key key", "ABA"},
	{"t", "time,lba\ns,sectors\n1,7\n2,8\n3,7\n", "", "ABA"},
	{"t", "block\n1\n2\nblock\n1\n", "", "ABA"},
	{"t", "# keys are relfilenode and block\n1\n2\n1\n", "", "ABA"},
	{"t", "1,,\n2,,\n1,,\n", "", "ABA"},

	// Spaces part columns, and one line is a reference string.
	{"t", "  time   block  rw\n 1   7 R\n 2   8 W\n 3   7 R\n", "", "AB*A"},
	{"t", "R 3 19\nW 0 8\nR 3 20\n", "--key 2 --op 1", "AB*A"},
	{"t", "relfilenode block\n9 1\n8 1\n9 1\n", "", "ABA"},
	{"t", "7 0 1 7\n", "", "ABCA"},
	{"t", "# From the book\nA, B*, C, A.\n", "", "AB*CA"},
	{"t", "1 2\n3 1\n", "--as reference", "ABCA"},
	{"t", "1 1 0 0\n2 1 0 0\n1 1 0 0\n", "", "ABA"},

	// The options that reach other tables.
	{"t", "a,get\nb,put\nc,del\na,GET\n", "--key 1 --where 2=get --where=2=del", "ABA"},
	{"t", " L 1000,8\nI  1fff,2\n S 2000,4\n", "--separators , --key 2 --op 1 --hex --split 1 --size 3 --page-size 4kB", "AABB*"},
	{"t", "0x1000\n0x2000\n0x1fff\n", "--split 1 --size none --page-size 4096", "ABA"},
	{"t", "sector,len\n0,32\n16,1\n", "--split 512 --size-unit 512", "ABB"},
	{"t", "key,op_count\n1,2\n2,0\n3,1\n", "", "AAB"},
	{"t", "1,2\n3,1\n", "--key 1 --count 2", "AAB"},
	{"t", "offset;size\n8.192;8.192\n0;16 384\n", "--split 1", "ABA"},
	{"t", "Volume ID,offset\n1,0\n2,0\n1,0\n", "", "ABA"},
	{"t", "key,type\n1,GET_LEASE\n2,REST.PUT.OBJECT\n", "", "AB*"},
	{"t", "key,type\n1,0\n2,1\n", "", "AB"},
	{"t", "page,is_read\n1,True\n2,False\n", "", "AB*"},
	{"t", "relfilenode,block,w\n8,1,t\n9,1,f\n", "--op w", "A*B"},

	// What psql prints around a table is no data.
	{"t", "Timing is on.\n block\n-------\n 1\n 2\n 1\n(3 rows)\n\nTime: 0.4 ms\n", "", "ABA"},
	{"t", "SET\nrelfilenode,block\n9,1\n9,2\n(2개 행)\nZeit: 3,5 ms\n", "", "AB"},
	{"t", "url\n/a\n/b\n（2 行记录）\nВремя: 1234,5 мс (00:01,234)\n", "", "AB"},

	// Block 4294967295 is a new page, which follows the highest so far.
	{"t", fmt.Sprintf(perf+perf+perf+perf, 4, -1, uint32(newBlock), -1, uint32(newBlock), -1, 5, -1), "", "ABCB"},
	{"t.cache2k.gz", bytesOf(binary.BigEndian, uint32(1<<31), uint32(0), uint32(1<<31)), "", "ABA"},
}

// saved gives a file as it might really arrive.
func saved(text string) map[string]string {
	gz, zst := packed(text)
	forms := map[string]string{"plain": text, "gzip": gz, "zstd": zst}
	if !strings.Contains(text, "\x00") {
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		forms["CRLF and a BOM"], forms["CR"] = "\ufeff"+crlf, strings.ReplaceAll(text, "\n", "\r")
		forms["UTF-16"] = bytesOf(little, utf16.Encode([]rune("\ufeff"+crlf)))
		forms["no last line end"] = strings.TrimSuffix(text, "\n")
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
	for _, c := range []struct{ name, text, flags, want string }{
		{"t", "a,b,c\n1,2,3\n", "", "t: cannot tell which column"},
		{"t", "1,2,3\n4,5,6\n", "", "[1]  [2]  [3]\n   1    2    3"},
		{"t", "id,block\n1,2\n", "", "--key N"},
		{"t", "lbn,op\n1,R\n2,trim\n", "", `t:3: op is "trim"`},
		{"t", "lbn,size,time\n1,2,3\n4,5,6\n7,8", "", "t:4: the row has 2 fields"},
		{"t", "lbn,note\n1,a\n2,b\n3,\"c\n", "", "t:4: a quote is opened"},
		{"t", "lbn,note\n1,a\n,b\n", "", "t:3: lbn is"},
		{"t", "lbn,note\n1,a\n", "--key page", `--key "page" is no column`},
		{"t", "lbn,note\n1,a\n", "--split 512", "--split needs the length"},
		{"t", "lbn,size\n1,999999999999\n", "--split 512", "over the limit"},
		{"t", "relfilenode,block\n1,2\nLost 9 events\n", "", "t:3: the tracer lost events"},
		{"t", "1 2 0 0\n3 4 0 1\n5 6", "", "t:3: an ARC trace has four"},
		{"t", "1 2\n3 4\n", "", "cannot tell which column"},
		{"t.lis", "1 999999 0 0\n", "", "over the limit"},
		{"t.lirs", "1\n2\nx\n", "", "t.lirs:3:"},
		{"t", "1\n2\n", "--split 512", "needs requests with lengths"},
		{"t", wal[:len(wal)-8], "", "t:1: a blkref has no"},
		{"t", (oracle(1, 1) + oracle(2, 1))[:30], "", "record 2: it has 6 of its 24 bytes"},
		{"t.oracleGeneral", strings.Repeat("12345\n", 8), "", "holds text"},
		{"t", "\x00\x00\x00\x07\x00\x00\x00\x09", "", "is not text"},
		{"t.vscsi", oracle(1, 1) + oracle(1, 1), "", "not vscsi"},
		{"t", gz[:len(gz)-9], "", "cut short"},
		{"t", zst[:len(zst)-3], "", "cut short"},
		{"t", "0 1 9 0\n1 2 40 1\n2 8 226 2\n", "", "cannot tell which column"},
		{"t", "GET /a\nGET /b\n", "", "cannot tell which column"},
		{"t", "My key trace\n1 2 3\n4 5 6\n", "", "cannot tell which column"},
		{"t", "# when, op [a, b], object id\n1,0,x\n2,1,y\n", "", "cannot tell which column"},
		{"t", "id,x\n1,a\n2,a\n3,a\n4,a\n5,a\n6,a\n7,a\n8,a\n9,a\n10,a\n", "", "cannot tell which column"},
		{"t", "1 7 R\n2 R\n3 8 R\n4 9 W\n", "--key 2", "t:2: the row has 2 fields"},
		{"t", "1\n2\n3 4\n5\n", "", "t:3: \"3 4\" has several fields"},
		{"t", "lba,size\n1,2\n3,4\nTotal,6\n", "", "t:4: \"Total\" is no key"},
		{"t", "key,x\n1.28E+17,a\n", "", "has been rounded"},
		{"t", "key,repeats\n1,1000001\n", "", "from 0 to 1000000"},
		{"t", "key,op\n1,get\n", "--where op", "has no value"},
		{"t", "key,size\n1,2\n", "--page-size 4kB", "add --split"},
		{"t", "time,op,size,lbn\n", "", "no accesses"},
		{"t", " \n\n", "", "is empty"},
		{"t", "Hello\n", "", "only the word"},
		{"t", "ERROR:  relation \"pg_buffercache\" does not exist\nLINE 1: SELECT\n", "", "holds an error message"},
		{"t", "FEHLER:  Syntaxfehler\n", "--as keys", "holds an error message"},
		{"t", "404: Not Found", "", "holds an error message"},
		{"t", "<!DOCTYPE html>\n<html>\n", "--as keys", "is an HTML"},
		{"t", "coolclock recording 1\n\x00\x01", "", "is a recording"},
		{"t", `{"error": "gone"}`, "", "is JSON"},
		{"t", strings.Repeat(bytesOf(little, uint64(900), uint64(800), uint64(700)), 9), "", "is not text"},
		{"t", fmt.Sprintf(perf, 1, -1) + " postgres 1 [000] 1.0: PERF_RECORD_LOST lost 9\n", "", "t:2: perf lost events"},
		{"t", "1\n", "--as auto", "unknown trace format"},
	} {
		_, err := pattern(c.name, c.text, c.flags)
		if err == nil || !badinput.IsFault(err) || !strings.Contains(err.Error(), c.want) {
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
		for _, text := range testenv.Mutants(c.text+" 1", 12)[1:] {
			f.Add(c.name, text, c.flags)
		}
		f.Add(c.name, c.text, c.flags)
	}
	f.Add("s", "1\t5\t1663\t5\t0\t0\tt\t1\t0\n2\t\\N\t\\N\t\\N\t\\N\t\\N\t\\N\t\\N\t\\N\n", "")
	f.Add("s", strings.Repeat("-[ RECORD 1 ]-+-\nbufferid | 1\nrelfilenode | 5\n"+
		"relforknumber | 0\nrelblocknumber | 0\nisdirty | t\nusagecount | 1\n", 2), "")
	f.Add("s", "bufferid,relfilenode,fork,block,isdirty,usagecount,relname,relkind\n"+
		"2,,,,,,,\n1,5,vm,7,t,3,\"a\"\"b\",i\n(2 rows)", "")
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
