package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/data/activity"
)

// Counters are the server's own totals, as it gives them.
type Counters struct {
	Version   string    `json:"server_version"`
	Started   time.Time `json:"server_started"`
	Hits      int64     `json:"blks_hit"`
	Reads     int64     `json:"blks_read"`
	Allocated int64     `json:"buffers_alloc"`
	Evictions *int64    `json:"evictions,omitempty"` // from version 16
}

const findTotals = `SELECT split_part(current_setting('server_version'), ' ', 1),
  (extract(epoch FROM pg_postmaster_start_time()) * 1e6)::bigint, (extract(epoch FROM max(stats_reset)) * 1e6)::bigint,
  sum(blks_hit), sum(blks_read), (SELECT buffers_alloc FROM pg_stat_bgwriter), %s
FROM pg_stat_database`

// findRelations asks the functions behind pg_statio, which take no lock on a table. Nor does relpages, as pg_relation_size would.
const findRelations = `SELECT c.oid, coalesce(nullif(c.reltablespace, 0), d.dattablespace), d.oid, c.relfilenode, ` + relationName + `,
  c.relkind, c.relpages, pg_stat_get_blocks_hit(c.oid), pg_stat_get_blocks_fetched(c.oid)
FROM pg_class c JOIN pg_namespace s ON s.oid = c.relnamespace JOIN pg_database d ON d.datname = current_database()
WHERE c.oid >= 16384 AND c.relfilenode <> 0 AND c.relpersistence <> 't' AND pg_stat_get_blocks_fetched(c.oid) > 0`

func (s *Server) readCounters(ctx context.Context) (Counters, *activity.Reading, error) {
	const firstWithEvictions = 160000
	evictions := "NULL"
	if s.view.version >= firstWithEvictions {
		evictions = "(SELECT sum(evictions) FROM pg_stat_io WHERE object = 'relation')"
	}
	reported := s.own // The server will count this query only after it.
	reading := &activity.Reading{At: time.Now()}
	results, err := s.query(ctx, fmt.Sprintf(findTotals, evictions), findRelations)
	if err != nil {
		return Counters{}, nil, err
	}

	totals := results[0][0]
	c := Counters{
		Version: totals.text(0), Started: totals.moment(1),
		Hits: totals.number(3), Reads: totals.number(4), Allocated: totals.number(5),
	}
	if totals[6] != nil {
		c.Evictions = new(totals.number(6))
	}
	reading.Started, reading.Reset = c.Started, totals.moment(2)
	reading.Counts = activity.Counts{Hits: c.Hits, Reads: c.Reads}.Minus(reported)
	for _, r := range results[1] {
		reading.Relations = append(reading.Relations, relationOf(r))
	}
	return c, reading, nil
}

func relationOf(r row) activity.Relation {
	relation := activity.Relation{
		OID:    activity.OID(r.number(0)),
		File:   trace.File{Tablespace: uint32(r.number(1)), Database: uint32(r.number(2)), Relfilenode: uint32(r.number(3))},
		Name:   r.text(4),
		Kind:   engine.Heap,
		Pages:  r.number(6),
		Counts: activity.Counts{Hits: r.number(7), Reads: r.number(8) - r.number(7)},
	}
	if r.text(5) == "i" {
		relation.Kind = engine.Index
	}
	return relation
}
