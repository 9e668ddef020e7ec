package attach

import (
	"testing"
	"time"
)

func TestACostlyPollIsFollowedByALongRest(t *testing.T) {
	const ms = time.Millisecond
	for took, want := range map[time.Duration]time.Duration{10 * ms: 990 * ms, 100 * ms: 900 * ms, 3000 * ms: 27000 * ms} {
		if got := rest(time.Second, took); got != want {
			t.Errorf("after %v it rests %v", took, got)
		}
	}
}
