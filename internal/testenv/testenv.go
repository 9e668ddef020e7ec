// Package testenv finds what some tests need from outside the repository. Such a
// test skips on a machine that lacks it, and fails under COOLCLOCK_NO_SKIP=1.
package testenv

import (
	"cmp"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// Main runs a package's tests with a fixed seed for the property tests, which
// -rapid.seed overrides.
func Main(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the flag is absent only if no test uses it
	os.Exit(m.Run())
}

// A test starts in its package's folder, and may leave it later.
var start, _ = os.Getwd()

// Root is the top of the checkout.
func Root() string {
	for folder := start; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
	}
	return start
}

// Missing skips the test for a reason, or fails it where nothing may be skipped.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("COOLCLOCK_NO_SKIP") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Slow skips a test that takes ten seconds or so, except where nothing may be skipped.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv("COOLCLOCK_NO_SKIP") == "" {
		t.Skip("is slow, so it runs only with COOLCLOCK_NO_SKIP=1")
	}
}

// Data is the path of a file or folder under testdata at the top of the checkout.
func Data(t testing.TB, path ...string) string {
	t.Helper()
	full := filepath.Join(Root(), "testdata", filepath.Join(path...))
	if _, err := os.Stat(full); err != nil {
		t.Fatal(err)
	}
	return full
}

// PublicTrace is the path of one of the public traces, which others own and the
// repository does not hold. A test skips where there are none at all, even
// under COOLCLOCK_NO_SKIP, unless COOLCLOCK_DATA says where they should be.
func PublicTrace(t testing.TB, name string) string {
	t.Helper()
	const reason = "needs the public traces, in a folder traces inside the one that COOLCLOCK_DATA names"
	named := os.Getenv("COOLCLOCK_DATA")
	folder := filepath.Join(cmp.Or(named, filepath.Join(Root(), "..", "shared")), "traces")
	if _, err := os.Stat(folder); err != nil && named == "" {
		t.Skip(reason)
	}
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, reason+": "+err.Error())
	}
	return path
}

// Program is the path of the first of these programs that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, "needs "+names[0]+" on the PATH")
	return ""
}

// Release builds the static binary for a processor, and returns its path.
func Release(t testing.TB, arch string) string {
	t.Helper()
	folder := t.TempDir()
	cmd := exec.Command("go", "run", "./cmd/release", "--only", "static", "--arch", arch, "--out", folder)
	cmd.Dir = Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return filepath.Join(folder, "viz-linux-"+arch)
}

// Soak is how many times longer than usual a soak test runs: COOLCLOCK_SOAK, or 1.
func Soak(t testing.TB) int {
	t.Helper()
	times, err := strconv.Atoi(cmp.Or(os.Getenv("COOLCLOCK_SOAK"), "1"))
	if err != nil || times < 1 {
		t.Fatal("COOLCLOCK_SOAK must be a whole number from 1")
	}
	return times
}
