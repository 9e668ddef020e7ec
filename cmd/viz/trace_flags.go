package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// traceFlags say what a trace does not say of itself.
type traceFlags struct {
	As    string `help:"The trace's format, if its name and contents do not tell: pages, csv, keys, oracleGeneral, vscsi, arc, lirs, cache2k, waldump or perf." placeholder:"FORMAT" group:"Traces"`
	Key   string `help:"The columns that name a page, by name or by number from 1." placeholder:"A,B" group:"Traces"`
	Op    string `help:"The column that tells reads from writes, or none." placeholder:"COLUMN" group:"Traces"`
	Split string `help:"Cut block requests into 8 kB pages. BYTES is the unit of their position: 512 for sectors, or 1." placeholder:"BYTES" group:"Traces"`
	Size  string `help:"With --split, the column of lengths in bytes." placeholder:"COLUMN" group:"Traces"`
}

func (f *traceFlags) traceOptions() (o trace.Options, err error) {
	for name, text := range map[string]string{"as": f.As, "key": f.Key, "op": f.Op, "split": f.Split, "size": f.Size} {
		if text != "" {
			err = errors.Join(err, o.Set(name, text))
		}
	}
	return o, err
}

const standardInput = "standard input"

// inputFile is a file or standard input.
type inputFile struct {
	io.Reader
	name  string
	close func()
}

// open takes - for standard input.
func (c *console) open(what, path string) (*inputFile, error) {
	if path == "-" {
		return &inputFile{c.in, standardInput, func() {}}, nil
	}
	file, err := openInput(what, path)
	return &inputFile{file, path, func() { file.Close() }}, err
}

func openInput(what, path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, badinput.Errorf("the %s %s is a folder; name the file in it", what, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, badinput.Errorf("cannot open the %s %s: %w; check the path", what, path, errors.Unwrap(err))
	}
	return file, nil
}

// rereadable returns the input in a form that can be read again. A pipe is first copied to a temporary file.
func (f *inputFile) rereadable() (*io.SectionReader, error) {
	if file, ok := f.Reader.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(file, 0, info.Size()), nil
		}
	}
	spool, err := os.CreateTemp("", "coolclock")
	if err != nil {
		return nil, fmt.Errorf("%s must be read twice, and no copy can be kept: %w; name a file instead", f.name, err)
	}
	closeInput := f.close
	os.Remove(spool.Name()) // where an open file can lose its name, nothing is left after a kill
	f.close = func() {
		closeInput()
		spool.Close()
		os.Remove(spool.Name())
	}
	size, err := io.Copy(spool, f.Reader)
	if err != nil {
		return nil, fmt.Errorf("keeping a copy of %s: %w; name a file instead, or set TMPDIR", f.name, err)
	}
	return io.NewSectionReader(spool, 0, size), nil
}

func (c *console) readSnapshot(path string, relations *trace.Relations) (*dataset.Snapshot, error) {
	file, err := c.open("snapshot", path)
	if err != nil {
		return nil, err
	}
	defer file.close()
	s, err := trace.ReadSnapshot(file.name, file, relations)
	return &dataset.Snapshot{Snapshot: s, Name: file.name, Relations: relations}, err
}
