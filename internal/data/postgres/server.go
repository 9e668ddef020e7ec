// Package postgres polls a running PostgreSQL for its pool. It only reads.
package postgres

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/data/census"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

const (
	connectTimeout = 10 * time.Second
	pollTimeout    = 5 * time.Minute
	// namesLast is how long a relation's name is trusted.
	namesLast = time.Minute
)

// Server is a PostgreSQL, and the connection to it if there is one. It belongs to one goroutine.
type Server struct {
	config *pgx.ConnConfig
	conn   *pgx.Conn

	names   map[trace.File]naming
	namedAt time.Time
}

// Reading is one poll.
type Reading struct {
	*census.Census
	Counters
	At   time.Time
	Took time.Duration
}

// Counters are the server's own totals.
type Counters struct {
	Version   string    `json:"server_version"`
	Started   time.Time `json:"server_started"`
	Hits      int64     `json:"blks_hit"`
	Reads     int64     `json:"blks_read"`
	Allocated int64     `json:"buffers_alloc"`
	Evictions *int64    `json:"evictions,omitempty"` // from version 16
}

// New reads a URL or key=value pairs as libpq does, with the PG variables and the password file for the rest.
func New(dsn string) (*Server, error) {
	config, err := pgx.ParseConfig(dsn)
	// No part of a string that is misread may be shown, since any of it could be the password.
	if err != nil || strings.Contains(dsn, "://") && strings.Contains(config.Host+config.Database, "@") {
		return nil, badinput.Errorf("the connection string, or a PG variable, cannot be read; write it as postgres://user@host:5432/database or as " +
			"'host=… user=… dbname=…', and put the password in ~/.pgpass or PGPASSWORD, or escape its @ / ? and # with %%")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "coolclock")
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // it prepares nothing, so a pooler may stand between
	return &Server{config: config}, nil
}

// Name says which server it is.
func (s *Server) Name() string {
	host := s.config.Host
	if strings.HasPrefix(host, "/") {
		host = "local"
	}
	return cmp.Or(s.config.Database, s.config.User) + " on " + net.JoinHostPort(host, strconv.Itoa(int(s.config.Port)))
}

// Close ends the connection.
func (s *Server) Close() {
	if s.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = s.conn.Close(ctx) // it may be broken already
		s.conn, s.names = nil, nil
	}
}

// Poll connects if it must, and reads the pool. After an error it is no longer connected.
func (s *Server) Poll(ctx context.Context) (r Reading, err error) {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	if s.conn == nil {
		if s.conn, err = pgx.ConnectConfig(ctx, s.config); err != nil {
			return r, s.unreachable(err)
		}
	}
	r.At = time.Now()
	err = pgx.BeginTxFunc(ctx, s.conn, pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error { return s.read(ctx, tx, &r) })
	if r.Took = time.Since(r.At); err != nil {
		s.Close()
	}
	return r, err
}

func (s *Server) unreachable(err error) error {
	reason, way := "nothing answers there", "check the host and the port"
	var refusal *pgconn.PgError
	if lookup := new(net.DNSError); errors.As(err, &refusal) {
		reason, way = refusal.Message, "check the user, the database and the password, which may be in PGPASSWORD or ~/.pgpass"
	} else if errors.As(err, &lookup) {
		reason = "there is no such host"
	} else if dial := new(net.OpError); !errors.As(err, &dial) {
		reason, way = cmp.Or(errors.Unwrap(err), err).Error(), "check sslmode and the other settings"
	}
	return fmt.Errorf("cannot connect to %s: %s; %s", s.Name(), reason, way)
}

const findView = `SELECT current_user::text, current_database()::text, current_setting('server_version_num')::int, n.nspname::text,
  has_schema_privilege(n.oid, 'USAGE')
FROM (SELECT) one LEFT JOIN pg_extension e ON e.extname = 'pg_buffercache' LEFT JOIN pg_namespace n ON n.oid = e.extnamespace`

func (s *Server) read(ctx context.Context, tx pgx.Tx, r *Reading) error {
	const firstWithEvictions, notPermitted = 160000, "42501"
	var role, database string
	var schema *string
	var usable *bool
	var version int
	// Nothing that a user of the database has put in a schema can stand in for the catalogs.
	if _, err := tx.Exec(ctx, "SET LOCAL search_path = pg_catalog, pg_temp"); err != nil {
		return err
	}
	if err := tx.QueryRow(ctx, findView).Scan(&role, &database, &version, &schema, &usable); err != nil {
		return err
	}
	quoted := func(name string) string { return pgx.Identifier{name}.Sanitize() }
	fix := func(fault, sql string) error {
		return fmt.Errorf("%s; as a superuser, in database %s, run:\n  %s", fault, quoted(database), sql)
	}
	switch {
	case schema == nil:
		return fix("the extension pg_buffercache is not installed", "CREATE EXTENSION pg_buffercache;")
	case !*usable:
		return fix("this role may not use the extension's schema", fmt.Sprintf("GRANT USAGE ON SCHEMA %s TO %s;", quoted(*schema), quoted(role)))
	}
	snapshot, err := s.copyView(ctx, quoted(*schema))
	if refusal := new(pgconn.PgError); errors.As(err, &refusal) && refusal.Code == notPermitted {
		return fix("this role may not read pg_buffercache", fmt.Sprintf("GRANT pg_monitor TO %s;", quoted(role)))
	}
	if err != nil {
		return err
	}
	evictions := "NULL::bigint"
	if version >= firstWithEvictions {
		evictions = "(SELECT sum(evictions)::bigint FROM pg_stat_io WHERE object = 'relation')"
	}
	c := &r.Counters
	err = tx.QueryRow(ctx, `SELECT split_part(current_setting('server_version'), ' ', 1), pg_postmaster_start_time(), sum(blks_hit)::bigint, sum(blks_read)::bigint,
  (SELECT buffers_alloc FROM pg_stat_bgwriter), `+evictions+` FROM pg_stat_database`).Scan(&c.Version, &c.Started, &c.Hits, &c.Reads, &c.Allocated, &c.Evictions)
	if err == nil {
		err = s.name(ctx, tx, snapshot.Relations.All())
	}
	if err == nil {
		r.Census, err = census.Take(nil, snapshot)
	}
	return err
}

// copyView streams the view into the reader that files go through.
func (s *Server) copyView(ctx context.Context, schema string) (*dataset.Snapshot, error) {
	rows, sink := io.Pipe()
	copied := make(chan error, 1)
	go func() {
		buffered := bufio.NewWriterSize(sink, 64<<10)
		_, err := s.conn.PgConn().CopyTo(ctx, buffered, "COPY (SELECT * FROM "+schema+".pg_buffercache) TO STDOUT (FORMAT csv, HEADER)")
		_ = sink.CloseWithError(cmp.Or(err, buffered.Flush())) // it never fails
		copied <- err
	}()
	snapshot := &dataset.Snapshot{Name: s.Name(), Relations: new(trace.Relations)}
	var err error
	snapshot.Snapshot, err = trace.ReadSnapshot("pg_buffercache", rows, snapshot.Relations)
	_ = rows.CloseWithError(err)
	return snapshot, cmp.Or(<-copied, err)
}
