package runner

import "testing"

func TestEveryAllocationHasOneSource(t *testing.T) {
	for _, r := range results(t, Sim, "flood", "pg18,kapila,stock,partitioned", "warmup=0 in_turns=true") {
		s := r.BySource
		hasFreelist := r.Policy == "pg18" || r.Policy == "kapila"
		if s.Ring+s.Freelist+s.Sweep != r.Misses || s.Ring == 0 || s.Sweep == 0 || (s.Freelist > 0) != hasFreelist {
			t.Errorf("%s: %+v for %d misses", r.Policy, s, r.Misses)
		}
	}
}

func TestTheOtherDesignsRepeatExactly(t *testing.T) {
	const designs, settings = "pg92,kapila,counter64,partitioned", "buffers=256 accesses=20000 cores=4 storage.depth=2 table=dynahash"
	again, other := results(t, Sim, "dropping", designs, settings), results(t, Sim, "dropping", designs, settings+" seed=2")
	for i, r := range results(t, Sim, "dropping", designs, settings) {
		if r.Digest != again[i].Digest || r.Seconds != again[i].Seconds || r.Digest == other[i].Digest {
			t.Errorf("%s: %s, then %s, and with another seed %s", r.Policy, r.Digest, again[i].Digest, other[i].Digest)
		}
	}
	if both := results(t, Sim, "wide-hand", "stock,counter64", "workload=tpcb accesses=50000"); both[0].Digest != both[1].Digest {
		t.Error("counter64 and stock differ on one sequence")
	}
}
