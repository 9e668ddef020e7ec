package engine_test

import (
	"fmt"
	"log"

	"github.com/coolclock/coolclock/engine"
)

// A page that is asked for twice outlives one that is asked for once.
func Example() {
	pool, err := engine.New(engine.Config{Buffers: 2, Policy: engine.PolicyNamed("in-place")})
	if err != nil {
		log.Fatal(err)
	}
	backend := pool.NewBackend(engine.Driver{})
	for _, block := range []uint32{1, 2, 1, 3} {
		buf, hit, err := backend.Pin(engine.Request{Page: engine.PageOf(1, block)})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("block", block, "buffer", buf, "hit", hit)
		backend.Unpin(buf)
	}
	// Output:
	// block 1 buffer 0 hit false
	// block 2 buffer 1 hit false
	// block 1 buffer 0 hit true
	// block 3 buffer 1 hit false
}
