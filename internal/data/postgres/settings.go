package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

const connectTimeout = 10 * time.Second

// libpqOnly is the keywords of libpq that pgconn does not know, and would send to
// the server as settings. Each has the environment variable that can also give it.
var libpqOnly = map[string]string{
	"hostaddr": "PGHOSTADDR", "fallback_application_name": "", "client_encoding": "",
	"keepalives": "", "keepalives_idle": "", "keepalives_interval": "", "keepalives_count": "", "tcp_user_timeout": "",
	"ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION", "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
	"sslcrl": "PGSSLCRL", "sslcrldir": "PGSSLCRLDIR", "sslcompression": "PGSSLCOMPRESSION", "sslkeylogfile": "",
	"requiressl": "PGREQUIRESSL", "requirepeer": "PGREQUIREPEER",
	"gssencmode": "PGGSSENCMODE", "gsslib": "PGGSSLIB", "gssdelegation": "PGGSSDELEGATION",
	"load_balance_hosts": "PGLOADBALANCEHOSTS", "replication": "",
	"oauth_issuer": "", "oauth_client_id": "", "oauth_client_secret": "", "oauth_scope": "", "scram_client_key": "", "scram_server_key": "",
}

// unsupported is the keywords that cannot be honoured, with the values that ask for nothing.
// One that protects the connection, or is needed to make it, is refused. The others get a warning.
var unsupported = []struct {
	keywords []string
	harmless []string
	refused  bool
	why      string
}{
	{[]string{"sslcrl", "sslcrldir"}, nil, true, "revoked certificates are not checked; leave it out, or connect through a tunnel"},
	{[]string{"requirepeer"}, nil, true, "the owner of the server's socket is not checked; leave it out, or use sslmode=verify-full over TCP"},
	{[]string{"requiressl"}, []string{"0"}, true, "it is obsolete; use sslmode=require"},
	{[]string{"gssencmode"}, []string{"disable", "prefer"}, true,
		"there is no GSSAPI encryption; use gssencmode=disable with sslmode=verify-full"},
	{[]string{"replication"}, []string{"0", "off", "false", "no"}, true, "polling needs an ordinary connection; leave it out"},
	{
		[]string{"oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope", "scram_client_key", "scram_server_key"},
		nil, true, "that way of logging in is missing; use a password or a client certificate",
	},
	{[]string{"gsslib", "gssdelegation"}, []string{"0"}, false, "there is no GSSAPI"},
	{[]string{"sslcompression", "sslkeylogfile"}, []string{"0"}, false, "TLS is neither compressed nor logged"},
	{[]string{"tcp_user_timeout"}, []string{"0"}, false, "a poll that gets no answer times out by itself"},
	{[]string{"load_balance_hosts"}, []string{"disable"}, false, "the hosts are tried in order, so that one pool is watched"},
}

// keywords is the values of the libpqOnly keywords that were given.
type keywords map[string]string

// parseSettings reads a URL or key=value pairs as libpq does, with the PG variables and the password file for the rest.
func parseSettings(dsn string) (config *pgconn.Config, warnings []string, err error) {
	config, given, err := parseDSN(dsn)
	if err == nil && given["hostaddr"] != "" && isSocket(config.Host) {
		// With no host, the address is the host. It is read again, since there is no TLS on a socket.
		config, given, err = parseDSN(withHost(dsn, given["hostaddr"]))
	}
	if err != nil {
		return nil, nil, err
	}
	if warnings, err = given.check(config); err != nil {
		return nil, nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	parameters := config.RuntimeParams
	parameters["application_name"] = cmp.Or(parameters["application_name"], given["fallback_application_name"], "coolclock")
	parameters["client_encoding"] = "UTF8" // It is what viz prints, whatever the database holds.
	return config, warnings, cmp.Or(given.applyAddresses(config), given.applyKeepalives(config), given.applyTLSVersions(config))
}

func parseDSN(dsn string) (*pgconn.Config, keywords, error) {
	config, err := pgconn.ParseConfig(dsn)
	// No part of a string that is misread may be shown, since any of it could be the password.
	if err != nil || strings.Contains(dsn, "://") && strings.Contains(config.Host+config.Database, "@") {
		return nil, nil, badinput.Errorf("the connection string, a PG variable or a file that they name cannot be read; write it as " +
			"postgres://user@host:5432/database or as 'host=… user=… dbname=…', and put the password in ~/.pgpass or PGPASSWORD, " +
			"or escape its @ / ? and # with %%")
	}
	given := keywords{}
	for keyword, variable := range libpqOnly {
		value, inString := config.RuntimeParams[keyword]
		if !inString {
			value = os.Getenv(variable)
		}
		given[keyword] = value
	}
	maps.DeleteFunc(config.RuntimeParams, func(keyword, _ string) bool {
		_, ours := libpqOnly[keyword]
		return ours
	})
	return config, given, nil
}

func isSocket(host string) bool {
	network, _ := pgconn.NetworkAddress(host, 0)
	return network == "unix"
}

func withHost(dsn, host string) string {
	switch {
	case !strings.Contains(dsn, "://"):
		return dsn + " host='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(host) + "'"
	case strings.Contains(dsn, "?"):
		return dsn + "&host=" + url.QueryEscape(host)
	}
	return dsn + "?host=" + url.QueryEscape(host)
}

// attempts lists each try that a connection may make: every host, with TLS and without as sslmode says.
func attempts(config *pgconn.Config) []*pgconn.FallbackConfig {
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	return append([]*pgconn.FallbackConfig{first}, config.Fallbacks...)
}

// places lists the hosts and their ports, once each.
func places(config *pgconn.Config) []*pgconn.FallbackConfig {
	return slices.CompactFunc(attempts(config), func(a, b *pgconn.FallbackConfig) bool { return a.Host == b.Host && a.Port == b.Port })
}

func (given keywords) check(config *pgconn.Config) (warnings []string, err error) {
	for _, u := range unsupported {
		for _, keyword := range u.keywords {
			if given[keyword] == "" || slices.Contains(u.harmless, given[keyword]) {
				continue
			}
			name := keyword
			if variable := libpqOnly[keyword]; os.Getenv(variable) == given[keyword] {
				name += " (from " + variable + ")"
			}
			if u.refused {
				return nil, badinput.Errorf("%s cannot be honoured: %s", name, u.why)
			}
			warnings = append(warnings, fmt.Sprintf("%s is not used: %s", name, u.why))
		}
	}

	// libpq reads this list of revoked certificates without being asked to.
	home, _ := os.UserHomeDir() // With no home there is no such file.
	revoked := filepath.Join(home, ".postgresql", "root.crl")
	verifies := config.TLSConfig != nil && config.TLSConfig.RootCAs != nil
	if _, err := os.Stat(revoked); err == nil && verifies {
		warnings = append(warnings, revoked+" is not used: revoked certificates are not checked")
	}
	return warnings, nil
}

// applyAddresses connects to hostaddr, and keeps host for the certificate and the password file.
func (given keywords) applyAddresses(config *pgconn.Config) error {
	if given["hostaddr"] == "" {
		return nil
	}
	addresses, hosts := strings.Split(given["hostaddr"], ","), places(config)
	if len(addresses) != len(hosts) {
		return badinput.Errorf("hostaddr has %d addresses for %d hosts; give one for each", len(addresses), len(hosts))
	}
	byHost := map[string][]string{}
	for i, address := range addresses {
		if address == "" {
			continue
		}
		if net.ParseIP(address) == nil {
			return badinput.Errorf("hostaddr cannot be %s; use a numeric address, and host for a name", usertext.Quote(address))
		}
		byHost[hosts[i].Host] = append(byHost[hosts[i].Host], address)
	}
	lookUp := config.LookupFunc
	config.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		if known := byHost[host]; known != nil {
			return known, nil
		}
		return lookUp(ctx, host)
	}
	return nil
}

func (given keywords) applyKeepalives(config *pgconn.Config) error {
	numbers := map[string]int{}
	for _, keyword := range []string{"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"} {
		n, err := strconv.ParseUint(cmp.Or(given[keyword], "0"), 10, 31)
		if err != nil {
			return badinput.Errorf("%s cannot be %s; use a whole number", keyword, usertext.Quote(given[keyword]))
		}
		numbers[keyword] = int(n)
	}
	dialer := net.Dialer{KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable:   given["keepalives"] == "" || numbers["keepalives"] != 0,
		Idle:     time.Duration(numbers["keepalives_idle"]) * time.Second,
		Interval: time.Duration(numbers["keepalives_interval"]) * time.Second,
		Count:    numbers["keepalives_count"],
	}}
	config.DialFunc = dialer.DialContext
	return nil
}

func (given keywords) applyTLSVersions(config *pgconn.Config) error {
	versions := map[string]uint16{
		"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
	}
	var bounds [2]uint16
	for i, keyword := range []string{"ssl_min_protocol_version", "ssl_max_protocol_version"} {
		version, known := versions[strings.ToLower(given[keyword])]
		if !known {
			return badinput.Errorf("%s cannot be %s; use TLSv1.2 or TLSv1.3", keyword, usertext.Quote(given[keyword]))
		}
		bounds[i] = version
	}
	for _, attempt := range attempts(config) {
		if attempt.TLSConfig != nil {
			attempt.TLSConfig.MinVersion, attempt.TLSConfig.MaxVersion = bounds[0], bounds[1]
		}
	}
	return nil
}
