//go:build unix

package testenv

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Postgres is a server of the test's own, on loopback. Its superuser, boss, needs no password.
type Postgres struct {
	Port int

	t         testing.TB
	bin, data string
	as        *syscall.Credential // nil unless the test runs as root, which PostgreSQL refuses to be
}

// StartPostgres uses the programs in the folder that COOLCLOCK_POSTGRES names, or else Debian's.
func StartPostgres(t testing.TB, settings ...string) *Postgres {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // the pattern is well formed
	if bin := os.Getenv("COOLCLOCK_POSTGRES"); bin != "" {
		found = []string{bin}
	}
	if found == nil {
		Missing(t, "needs Debian's postgresql, or the folder of PostgreSQL's programs in COOLCLOCK_POSTGRES")
	}
	p := &Postgres{t: t, bin: slices.Max(found)}
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	var err error
	p.data, err = os.MkdirTemp("", "coolclock-postgres")
	must(err)
	t.Cleanup(func() { os.RemoveAll(p.data) })
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		must(err)
		id, _ := strconv.Atoi(nobody.Uid) // it is a number on Unix
		p.as = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
		must(os.Chown(p.data, id, id))
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	_, port, _ := net.SplitHostPort(free.Addr().String())
	p.Port, _ = strconv.Atoi(port)
	free.Close()

	p.Run("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "boss", "-D", p.data)
	settings = append(settings, "port="+port, "listen_addresses='127.0.0.1'", "unix_socket_directories=''", "fsync=off", "autovacuum=off")
	must(os.WriteFile(filepath.Join(p.data, "postgresql.auto.conf"), []byte(strings.Join(settings, "\n")+"\n"), 0o600))
	must(os.WriteFile(filepath.Join(p.data, "pg_hba.conf"), []byte("host all boss 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"), 0o600))
	t.Cleanup(func() { _ = p.Command(context.Background(), "pg_ctl", "stop", "-m", "immediate").Run() }) // it may be stopped already
	p.Start()
	return p
}

// Command is one of PostgreSQL's programs, aimed at this server as its superuser.
func (p *Postgres) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(p.bin, program), args...)
	cmd.Dir, cmd.SysProcAttr = p.data, &syscall.SysProcAttr{Credential: p.as}
	cmd.Env = []string{"PGDATA=" + p.data, "PGHOST=127.0.0.1", fmt.Sprint("PGPORT=", p.Port), "PGUSER=boss", "PGDATABASE=postgres", "PGCLIENTENCODING=UTF8"}
	return cmd
}

// Run returns what a program prints.
func (p *Postgres) Run(program string, args ...string) string {
	p.t.Helper()
	var complaints strings.Builder
	cmd := p.Command(context.Background(), program, args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("%s %v: %v\n%s", program, args, err, &complaints)
	}
	return string(out)
}

// SQL runs a statement, and returns its rows as psql -At prints them.
func (p *Postgres) SQL(statement string) string {
	p.t.Helper()
	return strings.TrimSpace(p.Run("psql", "-XAt", "-c", statement))
}

// Start returns when the server takes connections.
func (p *Postgres) Start() { p.Run("pg_ctl", "start", "-w", "-l", "log") }

// Stop shuts it down.
func (p *Postgres) Stop() { p.Run("pg_ctl", "stop", "-w", "-m", "fast") }
