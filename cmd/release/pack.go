package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/coolclock/coolclock/internal/host/safefile"
)

// pack publishes the scratch folder of that name, which holds one more of the same.
func (r *release) pack(name string, asZip bool) (err error) {
	var out bytes.Buffer
	files := os.DirFS(filepath.Join(r.scratch, name))
	if asZip {
		w := zip.NewWriter(&out)
		name, err = name+".zip", errors.Join(w.AddFS(files), w.Close())
	} else {
		compressed := gzip.NewWriter(&out)
		w := tar.NewWriter(compressed)
		name, err = name+".tar.gz", errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	}
	if err != nil {
		return err
	}
	return r.publish(name, out.Bytes(), 0o644)
}

func (r *release) publish(name string, data []byte, mode os.FileMode) error {
	path := filepath.Join(r.Out, name)
	if err := safefile.WriteBytes(path, data); err != nil {
		return err
	}
	r.sums = fmt.Appendf(r.sums, "%x  %s\n", sha256.Sum256(data), name)
	fmt.Println(path)
	return os.Chmod(path, mode)
}
