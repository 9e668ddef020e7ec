package main

import "testing"

func TestStringsAndNamesFromBooksGiveTheBooksAnswers(t *testing.T) {
	for _, c := range []struct {
		policy, settings string
		misses           int64
	}{
		{"clock", "buffers=3 clock.load_bit=true reference=2,3,2,1,5,2,4,5,3,2,5,2", 8},
		{"Second-Chance", "buffers=3 clock.load_bit=true reference=4,1,4,6,2,4,7,2,1,4,2,4,6,1", 10},
		{"fifo", "buffers=3 reference=4,1,4,6,2,4,7,2,1,4,2,4,6,1.", 11},
		{"lru", "buffers=3 reference=4、1、4、6、2、4、7、2、1、4、2、4、6、1", 9},
		{"belady", "buffers=3 reference=4,1,4,6,2,4,7,2,1,4,2,4,6,1", 7},
		{"min", "buffers=1 reference=A,A,B,A,and,A", 3},
	} {
		if got := run(t, "reference", c.policy, c.settings)[0].Misses; got != c.misses {
			t.Errorf("%s with %s missed %d times, want %d", c.policy, c.settings, got, c.misses)
		}
	}
}

func TestOnlyATextbookPolicyCanHaveOneFrame(t *testing.T) {
	trace := tempFile(t, "trace.csv", "relfilenode,block\n1,1\n1,1\n1,2\n")
	if got := results(t, "replay", trace, "--policy", "lru", "--buffers", "1")[0].Misses; got != 2 {
		t.Errorf("replay missed %d times, want 2", got)
	}
	if got := run(t, "uniform", "arc", "buffers=1 accesses=1,000")[0]; got.Buffers != 1 || got.Accesses != 1000 {
		t.Errorf("%+v", got)
	}
	refused(t, "needs at least 2 buffers", "run", "reference", "--policy", "lru,stock", "--set", "buffers=1")
	refused(t, "needs at least 2 buffers", "replay", trace, "--policy", "stock", "--buffers", "1")
}
