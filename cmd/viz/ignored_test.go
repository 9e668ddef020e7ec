package main

import (
	"strings"
	"testing"
)

func TestEachCommandWarnsOfASettingThatHasNoEffect(t *testing.T) {
	t.Chdir(t.TempDir())
	const small = " --set buffers=128 --set accesses=1000 --set warmup=0"
	trace := tempFile(t, "t.csv", "relfilenode,fork,block,op\n1,0,1,read\n1,0,2,write\n")
	named := tempFile(t, "named.toml", "[[group]]\nworkload = 'tpcb'")
	file := tempFile(t, "s.toml", "[live]\npages = 'memory'")
	for line, want := range map[string]string{
		"run read-ahead --set backends=200" + small:                  "backends",
		"run read-ahead --set backends=16" + small:                   "backends",
		"run " + named + " --set workload=zipf" + small:              "workload",
		"run uniform --policy lru --set cost.read=1ms" + small:       "cost.read",
		"run uniform --driver live --set line.scale=2" + small:       "line.scale",
		"run reference --set accesses=5":                             "accesses",
		"run " + file + small:                                        "live.pages",
		"sweep read-ahead --repeat 1 --vary backends=16,200" + small: "backends",
		"replay " + trace + " --policy stock --set ring.vacuum=4":    "ring.vacuum",
		"check evict --policy stock --preemptions 0 --set ratio=3":   "ratio",
		"study cap --set cost.read=1ms" + small:                      "cost.read",
		"hunt --policy lru,arc --tries 2 --set usage_cap=2" + small:  "usage_cap",

		"run uniform --policy stock --set usage_cap=2" + small:                                  "",
		"sweep uniform --repeat 1 --set usage_cap=2 --vary policy=cooling,stock" + small:        "",
		"sweep uniform --repeat 1 --set time_slice=1ms --vary cores=0,2" + small:                "",
		"run #scenario=zipf&policy=lru,cliff&buffers=128&accesses=4000&warmup=0&seed=1&model=1": "",
	} {
		out := viz(strings.Fields(line)...)
		warnings := strings.Count(out.stderr, "has no effect")
		if out.status != exitOK || warnings != min(len(want), 1) || want != "" && !strings.Contains(out.stderr, want+" has no effect, since") {
			t.Errorf("viz %s should warn of %q, and gave %d: %s", line, want, out.status, out.stderr)
		}
		// The table is what gets pasted into an email, so it must carry the warning.
		if strings.HasPrefix(line, "sweep") && strings.Contains(out.stdout, "has no effect") != (want != "") {
			t.Errorf("viz %s printed\n%s", line, out.stdout)
		}
	}
}
