package daemon

import (
	"net/http"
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
	must(s.t, err)
	defer log.Close()
	return log.Head().Seq
}
