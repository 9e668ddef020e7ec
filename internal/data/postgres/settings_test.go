package postgres

import (
	"crypto/tls"
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

func TestLibpqsOwnKeywordsNeverReachTheServer(t *testing.T) {
	config, warnings, err := parseSettings("host=localhost keepalives=1 keepalives_idle=30 gssencmode=prefer client_encoding=LATIN1 " +
		"fallback_application_name=watcher ssl_min_protocol_version=TLSv1.3 tcp_user_timeout=9000 statement_timeout=5s")
	if err != nil {
		t.Fatal(err)
	}
	for keyword := range config.RuntimeParams {
		if !slices.Contains([]string{"application_name", "client_encoding", "statement_timeout"}, keyword) {
			t.Errorf("%s is sent to the server", keyword)
		}
	}
	if config.RuntimeParams["application_name"] != "watcher" || config.TLSConfig.MinVersion != tls.VersionTLS13 {
		t.Errorf("%+v", config)
	}
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "tcp_user_timeout is not used") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestAProtectionThatCannotBeGivenIsRefused(t *testing.T) {
	for dsn, want := range map[string]string{
		"sslcrl=revoked.pem":                        "sslcrl cannot be honoured",
		"postgres://localhost/x?gssencmode=require": "gssencmode cannot be honoured",
		"requirepeer=postgres":                      "requirepeer cannot be honoured",
		"requiressl=1":                              "sslmode=require",
		"keepalives_idle=soon":                      "use a whole number",
		"host=a,b hostaddr=127.0.0.1":               "1 addresses for 2 hosts",
		"host=a hostaddr=b":                         "use a numeric address",
		"ssl_min_protocol_version=SSLv3":            "use TLSv1.2",
	} {
		if _, err := New(dsn); !badinput.IsFault(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, which should say %q", dsn, err, want)
		}
	}
	t.Setenv("PGSSLCRLDIR", "revoked")
	if _, err := New("host=localhost"); err == nil || !strings.Contains(err.Error(), "(from PGSSLCRLDIR)") {
		t.Errorf("the variable gave %v", err)
	}
}

func TestAnAddressWithNoHostKeepsItsTLS(t *testing.T) {
	for _, dsn := range []string{"hostaddr=127.0.0.1 sslmode=require", "postgres:///shop?hostaddr=127.0.0.1&sslmode=require"} {
		config, _, err := parseSettings(dsn)
		if err != nil || config.TLSConfig == nil || len(config.Fallbacks) != 0 {
			t.Errorf("%s gave %+v: %v", dsn, config, err)
		}
	}
}
