package report

import (
	"fmt"
	"math/bits"

	"github.com/coolclock/coolclock/internal/run/state"
)

// Digest hashes a run's state, a word at a time. It tells runs apart, and is no
// defence against someone who wants two to collide.
type Digest uint64

// Add mixes words in.
func (d *Digest) Add(words ...int64) {
	for _, word := range words {
		high, low := bits.Mul64(uint64(*d)^uint64(word)^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
		*d = Digest(high ^ low)
	}
}

func (d Digest) String() string { return fmt.Sprintf("%016x", uint64(d)) }

// AddBuffer mixes in the next buffer. A digest covers buffers and counters but
// neither the policy's name nor any time, so two policies that act alike agree.
func (d *Digest) AddBuffer(b *state.Buffer) {
	d.Add(int64(b.Word), int64(b.Pins)<<16|int64(b.Level)<<8|int64(b.Flags), int64(b.Page))
}
