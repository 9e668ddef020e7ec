package pagestore

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine"
)

var extents = Extents{1: 10, 2: 3}

func TestEveryKindOfDamageIsCaught(t *testing.T) {
	fixed, grown := engine.PageOf(1, 7), engine.PageOf(6, 123456)
	for _, c := range []struct {
		name, want string
		damage     func(s *Store, disk Memory, page engine.Page, at int64)
	}{
		{"nothing", "", func(*Store, Memory, engine.Page, int64) {}},
		{"a flipped bit", "checksum", func(_ *Store, disk Memory, _ engine.Page, at int64) { disk[at+5000] ^= 1 }},
		{"another page", "in place of", func(s *Store, disk Memory, _ engine.Page, at int64) {
			copy(disk[at:], disk[s.first[2]*PageBytes:][:PageBytes])
		}},
		{"a lost write", "a change was lost", func(s *Store, disk Memory, page engine.Page, at int64) {
			old := string(disk[at:][:PageBytes])
			s.Modify(0, page)
			_ = s.Write(0, page)
			copy(disk[at:], old)
		}},
	} {
		for _, page := range []engine.Page{fixed, grown} {
			disk := make(Memory, extents.Slots()*PageBytes)
			s, _ := New(make([]byte, 2*PageBytes), disk, extents, nil)
			if err := s.Read(0, page); err != nil {
				t.Fatal(err)
			}
			s.Modify(0, page)
			_ = s.Write(0, page)
			slot, _ := s.slot(page)
			c.damage(s, disk, page, slot*PageBytes)
			if err := s.Read(1, page); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s in block %d: %v", c.name, page.Block(), err)
			}
		}
	}

	s, _ := New(make([]byte, 2*PageBytes), make(Memory, extents.Slots()*PageBytes), extents, nil)
	_ = s.Read(0, fixed)
	s.Modify(0, fixed)
	if s.Read(1, fixed) == nil {
		t.Error("a dirty page was dropped unnoticed")
	}
	s.Visit(0, fixed)
	if s.Err() != nil {
		t.Error(s.Err())
	}
	s.Visit(0, fixed+1)
	if s.Err() == nil {
		t.Error("a visit to the wrong page went unnoticed")
	}
}

func TestScratchFiles(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux's /dev/full")
	}
	folder := t.TempDir()
	scratch, err := OpenScratch(folder, extents.Slots()*PageBytes, false)
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%s would outlive a kill", left[0].Name())
	}
	scratch.Close()
	if scratch.File, err = os.OpenFile("/dev/full", os.O_RDWR, 0); err != nil {
		t.Fatal(err)
	}
	defer scratch.Close()
	_, whileFilling := New(make([]byte, 2*PageBytes), scratch, extents, nil)
	_, beforehand := OpenScratch(folder, 1<<60, false)
	for _, err := range []error{whileFilling, beforehand} {
		if err == nil || !strings.Contains(err.Error(), "too full") || !strings.Contains(err.Error(), "--scratch") {
			t.Errorf("a full disk gives %v", err)
		}
	}
}
