package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/coolclock/coolclock/engine/trace"
)

type naming struct{ relation, relkind, database string }

// A relfilenode can be resolved only in the current database and the shared catalogs.
const findNames = `SELECT f.n::int - 1, coalesce(CASE WHEN s.nspname IN ('public', 'pg_catalog') THEN '' ELSE s.nspname || '.' END || c.relname, ''),
  coalesce(c.relkind::text, ''), coalesce(d.datname::text, '')
FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) WITH ORDINALITY f(tablespace, database, filenode, n)
LEFT JOIN pg_database d ON d.oid = f.database::oid
LEFT JOIN pg_class c ON c.oid = CASE WHEN f.database = 0 OR d.datname = current_database() THEN pg_filenode_relation(f.tablespace::oid, f.filenode::oid) END
LEFT JOIN pg_namespace s ON s.oid = c.relnamespace`

// name asks only for the relations that it has not lately met.
func (s *Server) name(ctx context.Context, tx pgx.Tx, relations []trace.Relation) error {
	if s.names == nil || time.Since(s.namedAt) > namesLast {
		s.names, s.namedAt = map[trace.File]naming{}, time.Now()
	}
	var unknown []trace.File
	var tablespaces, databases, filenodes []int64
	for _, r := range relations {
		if _, known := s.names[r.File]; !known {
			unknown, tablespaces = append(unknown, r.File), append(tablespaces, int64(r.Tablespace))
			databases, filenodes = append(databases, int64(r.File.Database)), append(filenodes, int64(r.Relfilenode))
		}
	}
	if unknown != nil {
		var i int
		var found naming
		rows, _ := tx.Query(ctx, findNames, tablespaces, databases, filenodes) // ForEachRow reports its error
		_, err := pgx.ForEachRow(rows, []any{&i, &found.relation, &found.relkind, &found.database}, func() error {
			if i >= 0 && i < len(unknown) {
				s.names[unknown[i]] = found
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for i := range relations {
		r, found := &relations[i], s.names[relations[i].File]
		if r.Name, r.Database = found.relation, found.database; found.relkind != "" {
			r.SetKind(found.relkind[0])
		}
	}
	return nil
}
