package site

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestOnlyTheSitesFilesAreServedAndTheProgramIsCompressed(t *testing.T) {
	handler := Site{"index.html": []byte(`data-served="false"`), program: []byte("program")}.Served().Handler()
	get := func(path string) *httptest.ResponseRecorder {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil)
		request.Header.Set("Accept-Encoding", "gzip")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response
	}
	if page := get("/").Body.String(); page != `data-served="true"` {
		t.Errorf("the page is %q", page)
	}
	if code := get("/go.mod").Code; code != http.StatusNotFound {
		t.Errorf("another file gives status %d", code)
	}
	unzipped, err := gzip.NewReader(get("/" + program).Body)
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := io.ReadAll(unzipped); string(data) != "program" {
		t.Errorf("the program is %q", data)
	}
}
