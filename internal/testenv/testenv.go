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

// Data is the path of a file or folder among the recordings and public traces.
func Data(t testing.TB, path ...string) string {
	t.Helper()
	root := os.Getenv("COOLCLOCK_DATA")
	if root == "" {
		root = filepath.Join(Root(), "..", "shared")
	}
	full := filepath.Join(append([]string{root}, path...)...)
	if _, err := os.Stat(full); err != nil {
		Missing(t, "needs "+filepath.Join(path...)+" in the folder that COOLCLOCK_DATA names")
	}
	return full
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
