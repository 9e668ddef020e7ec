package settings

import (
	"time"

	"github.com/coolclock/coolclock/internal/spec/mode"
)

// writeValues holds the settings of WAL and checkpoints.
type writeValues struct {
	WALLogged         bool
	CheckpointTimeout time.Duration
	CheckpointTarget  float64
}

var writeSettings = []Setting{
	define("wal.logged", "true", Everywhere, boolean(), func(v *Values) *bool { return &v.WALLogged },
		"Whether writes leave WAL to flush. In replay the default is false.").
		needing(anEnginePolicy, writes, lateCommits),
	define("checkpoint.timeout", "5min", Generated, orZero(duration(10*time.Microsecond, 24*time.Hour, time.Second)),
		func(v *Values) *time.Duration { return &v.CheckpointTimeout },
		"Time between checkpoints. 0 turns them off.").
		needing(aClock),
	define("checkpoint.completion_target", "0.9", Generated, number(0, 1), func(v *Values) *float64 { return &v.CheckpointTarget },
		"The share of that time over which a checkpoint spreads its writes.").
		needing(aClock, writes, that("checkpoint.timeout is 0", func(r *Run) bool { return r.Values.CheckpointTimeout > 0 })),
}

var lateCommits = that("each write of a reference string commits at once", func(r *Run) bool { return r.Mode != mode.Reference })
