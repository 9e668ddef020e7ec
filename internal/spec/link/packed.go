package link

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"io"
	"strings"

	"github.com/coolclock/coolclock/internal/spec/tomlfile"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Packed is a file as a link carries it: compressed with zlib, whose checksum
// shows any damage, and then in base64url.
type Packed string

// Pack packs a document. One of the greatest length that a TOML reader takes still fits in a link.
func Pack(document string) Packed {
	// None of these can fail: the level is valid, and the output is in memory.
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, zlib.BestCompression)
	_, _ = io.WriteString(w, document)
	_ = w.Close()
	return Packed(base64.RawURLEncoding.EncodeToString(out.Bytes()))
}

// Unpack gives the document back. It reads no further than a TOML reader would.
func (p Packed) Unpack() (string, error) {
	damaged := badinput.Errorf("the file inside it is damaged; was the link cut short?")
	r, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(string(p))))
	if err != nil {
		return "", damaged
	}
	document, err := io.ReadAll(io.LimitReader(r, tomlfile.MaxBytes+1))
	switch {
	case err != nil:
		return "", damaged
	case len(document) > tomlfile.MaxBytes:
		return "", badinput.Errorf("the file inside it is over the limit of %d kB", tomlfile.MaxBytes>>10)
	}
	return string(document), nil
}
