package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"maps"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".wasm": "application/wasm",
}

// Handler serves the site, with the program compressed for browsers that accept it.
func (s Site) Handler() http.Handler {
	compressed := sync.OnceValue(func() []byte { return s.Compressed() })
	go compressed()

	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
		data, found := s[name]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Vary", "Accept-Encoding")
		if name == program && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			w.Header().Set("Content-Encoding", "gzip")
			data = compressed()
		}
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	})
	return mux
}

// Compressed is the program as gzip.
func (s Site) Compressed() []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(s[program]) // writing to memory cannot fail
	_ = w.Close()
	return out.Bytes()
}

// Served is the site with a page that watches the server it came from.
func (s Site) Served() Site {
	served := maps.Clone(s)
	served["index.html"] = bytes.Replace(s["index.html"], []byte(`data-served="false"`), []byte(`data-served="true"`), 1)
	return served
}
