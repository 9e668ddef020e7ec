package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/data/census"
	"github.com/coolclock/coolclock/internal/run/report"
)

type output struct {
	status         int
	stdout, stderr string
}

func viz(args ...string) output { return vizUntil(context.Background(), args...) }

// vizUntil takes the end of a context as Ctrl-C.
func vizUntil(ctx context.Context, args ...string) output {
	var stdout, stderr strings.Builder
	status := execute(args, &console{in: strings.NewReader(""), out: &stdout, err: &stderr, ctx: ctx})
	return output{status, stdout.String(), stderr.String()}
}

// results runs a command that must succeed, and decodes its JSON.
func results(t *testing.T, args ...string) []report.Result {
	t.Helper()
	out := viz(append(args, "--format", "json")...)
	if out.status != exitOK {
		t.Fatalf("viz %v: exit %d: %s", args, out.status, out.stderr)
	}
	var all []report.Result
	if err := json.Unmarshal([]byte(out.stdout), &all); err != nil {
		t.Fatal(err)
	}
	return all
}

// run is viz run with settings given as "key=value key=value".
func run(t *testing.T, scenario, policies, settings string, more ...string) []report.Result {
	t.Helper()
	args := append([]string{"run", scenario, "--policy", policies}, more...)
	for setting := range strings.FieldsSeq(settings) {
		args = append(args, "--set", setting)
	}
	return results(t, args...)
}

func tempFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func summaryOf(t *testing.T, args ...string) (s census.Summary) {
	t.Helper()
	if out := viz(append(args, "--format", "json")...); json.Unmarshal([]byte(out.stdout), &s) != nil {
		t.Fatalf("viz %v: %+v", args, out)
	}
	return s
}
