package state

import (
	"slices"
	"testing"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/data/naming"
)

func TestABufferShowsWhatTheEngineHasInIt(t *testing.T) {
	pool, err := engine.New(engine.Config{Buffers: 4, Policy: engine.PolicyNamed("stock")})
	if err != nil {
		t.Fatal(err)
	}
	backend := pool.NewBackend(engine.Driver{})
	buf, _, err := backend.Pin(engine.Request{Page: engine.PageOf(1, 7), Kind: engine.Index})
	if err != nil {
		t.Fatal(err)
	}
	backend.Update(buf)

	b := BufferOf(pool.Header(buf))
	if b.Flags != Used|Dirty || b.Pins != 1 || b.Level != 1 || b.Kind != engine.Index || b.Token(naming.Tables{}) != "+7*" {
		t.Errorf("the buffer is %+v", b)
	}
	if empty := BufferOf(pool.Header(buf + 1)); empty != (Buffer{}) || empty.Token(naming.Tables{}) != "" {
		t.Errorf("an empty buffer is %+v", empty)
	}
}

func TestTheLeadIsHowFarTheBgWriterIsAheadOfEachHand(t *testing.T) {
	pool, err := engine.New(engine.Config{Buffers: 40, Policy: engine.PolicyNamed("partitioned")})
	if err != nil {
		t.Fatal(err)
	}
	var v View
	v.SetHands(pool, []engine.BgWriterView{{Started: true, Cursor: 3}, {Started: true, Cursor: 12, Pass: 1}, {}})
	var leads []int
	for _, part := range v.Parts {
		leads = append(leads, part.Lead)
	}
	if !slices.Equal(leads, []int{3, 10, 0, 0}) || v.Lead != 3 || v.HandNode != -1 {
		t.Errorf("the view is %+v", v)
	}
}
