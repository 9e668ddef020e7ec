package version

import (
	"testing"
	"testing/fstest"
)

func TestOnlySourceThatIsBuiltChangesTheHash(t *testing.T) {
	base := Hash(fstest.MapFS{"a/a.go": {Data: []byte("x")}})
	for name, changes := range map[string]bool{"a/a.go": true, "a/b.go": true, "a/a_test.go": false, "a/testdata/t.csv": false} {
		source := fstest.MapFS{"a/a.go": {Data: []byte("x")}}
		source[name] = &fstest.MapFile{Data: []byte("y")}
		if (Hash(source) != base) != changes {
			t.Errorf("writing %s changes the hash: %v", name, !changes)
		}
	}
}
