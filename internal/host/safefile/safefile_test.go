//go:build unix

package safefile

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAndAGoodOneItsLinkAndMode(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("real", []byte("old"), 0o600), os.Symlink("real", "link")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"real", "link", "new"} {
		err := Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, strings.Repeat("half", 1<<16))
			return errors.Join(err, io.ErrShortWrite)
		})
		left, _ := os.ReadDir(".")
		if text, _ := os.ReadFile("real"); !errors.Is(err, io.ErrShortWrite) || string(text) != "old" || len(left) != 2 {
			t.Errorf("%s: %v, %.9q, %v", path, err, text, left)
		}
	}
	err := WriteBytes("link", []byte("whole"))
	text, _ := os.ReadFile("real")
	if info, _ := os.Stat("real"); err != nil || string(text) != "whole" || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %q, %v", err, text, info.Mode())
	}
	if Check("link", "real") == nil || Check("new", "real") != nil || Unused("real") != "real-2" {
		t.Error("a link to an input must be refused, and a new name not")
	}
}
