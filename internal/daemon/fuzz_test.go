package daemon

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
	"evolve/internal/store"
)

// FuzzRequestBody posts any body to any route, of a store that has a plan under
// way. The answer must be JSON and no failure of the daemon's, a refusal must add
// no entry, and whatever is taken must replay.
func FuzzRequestBody(f *testing.F) {
	shared := serve(f, options(testenv.TempDir(f), ""))
	seeds := append(shared.plan(true),
		sent{"/v1/runs", load.Contract("run-other")}, sent{toReceipts, receiptLines(1, 3)}, sent{toReceipts, []byte("[{\n}, {\"a\":\"}\"}\n")},
		sent{inRun + "/candidates", candidateRecord("pattern-0123456789abcdef")}, sent{inRun + "/plans", planRequest()})
	seeds = append(seeds, serve(f, options(testenv.TempDir(f), "")).plan(false)[0])
	seeds = slices.DeleteFunc(seeds, func(seed sent) bool { return seed.body == nil }) // a decision would shut the run
	for route, seed := range seeds {
		f.Add(uint8(route), seed.body)
	}
	f.Fuzz(func(t *testing.T, route uint8, body []byte) {
		s := *shared
		s.t = t
		path, before := seeds[int(route)%len(seeds)].path, s.entries()
		a := s.begin(path, len(body), body).answer()
		added := s.entries() - before
		switch {
		case a.http >= http.StatusInternalServerError, !jsontext.Value(a.text).IsValid(), (a.http == http.StatusOK) != (a.Code == ""):
			t.Errorf("%s: %d %s", path, a.http, a.text)
		case (a.http != http.StatusOK || path == toReceipts) && added != int64(a.Ingested):
			t.Errorf("%s added %d entries, and said %d %s", path, added, a.http, a.text)
		case added > 0:
			s.stored()
		}
	})
}

func (s *served) entries() int64 {
	log, err := store.OpenLog(s.t.Context(), s.root)
	testenv.Check(s.t, err)
	defer log.Close()
	return log.Head().Seq
}

// FuzzRoute holds the matching of paths to that of net/http.
func FuzzRoute(f *testing.F) {
	mux := http.NewServeMux()
	for _, r := range routes() {
		mux.HandleFunc(r.path, func(w http.ResponseWriter, got *http.Request) {
			fmt.Fprint(w, got.Pattern, pathNames{got.PathValue("run"), got.PathValue("candidate"), got.PathValue("skill"), got.PathValue("kind")})
		})
		f.Add(r.path)
		f.Add(r.path + "/")
	}
	f.Add("/v1/runs/%/plans")
	f.Fuzz(func(t *testing.T, path string) {
		want, sent := httptest.NewRecorder(), &url.URL{Path: path}
		mux.ServeHTTP(want, &http.Request{Method: http.MethodGet, URL: sent})
		if want.Code != http.StatusOK && want.Code != http.StatusNotFound {
			return // net/http redirects a path that is not clean
		}
		got := "404 page not found\n"
		for _, r := range routes() {
			if names, ok := r.match(sent.EscapedPath()); ok {
				got = fmt.Sprint(r.path, names)
			}
		}
		if got != want.Body.String() {
			t.Errorf("%q: got %s, want %s", path, got, want.Body)
		}
	})
}
