package trace

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine"
)

func TestAReaderSaysWhatItUsedAndWhatItLeftOut(t *testing.T) {
	const text = "Monday\nlun,offset,size,who\n1,0,512,me\n# lunch\n1,0,0,me\n2,0,512,you\nlun,offset,size,who\nTime: 3 ms\n"
	r, err := Open("t", strings.NewReader(text), new(Relations), Options{Split: 1, Where: []string{"lun=1"}})
	for err == nil {
		_, err = r.Next()
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	if want := `a table, key "lun", key "offset", size "size", only rows with "1" in "lun"`; r.String() != want {
		t.Errorf("it is read as %s", r)
	}
	want := []string{
		"columns not used: who",
		"left out 1 line above the data",
		"left out 1 line of comment",
		"left out 1 line of psql's messages",
		"left out 1 line with the header again",
		"left out 1 line that --where does not match",
		"left out 1 line with a size or a count of 0",
	}
	if !slices.Equal(r.Notes(), want) {
		t.Errorf("the notes are %q", r.Notes())
	}
}

func TestMisuseIsAnError(t *testing.T) {
	const pages = "relfilenode,block\n1,2\n"
	pool, err := engine.New(engine.Config{Buffers: 4, Policy: engine.Policies()[0]})
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := pool.NewBackend(engine.Driver{}).Pin(engine.Request{Page: engine.PageOf(7, 1)}); err != nil {
		t.Fatal(err)
	}
	faults := map[string]error{
		"a pool filled by hand": WriteSnapshot(io.Discard, pool, new(Relations)),
		"no pool":               WriteSnapshot(io.Discard, nil, new(Relations)),
		"a dump's relations":    WriteSnapshot(io.Discard, pool, nil),
	}
	_, faults["a trace's relations"] = NewReader("t", strings.NewReader(pages), nil)
	_, faults["a snapshot's relations"] = ReadSnapshot("t", strings.NewReader(pages), nil)
	_, faults["no file"] = NewReader("t", nil, new(Relations))
	_, faults["an empty key"] = Open("t", strings.NewReader(pages), new(Relations), Options{Key: []string{}})
	for what, err := range faults {
		if err == nil {
			t.Errorf("%s is accepted", what)
		}
	}
}
