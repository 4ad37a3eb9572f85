//go:build unix

package ledgerbranch

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
)

// serve puts origin behind git's own HTTP server. Anyone may read, and one token may write.
func (m team) serve() (url string) {
	backend := &cgi.Handler{
		Path: testenv.Must(exec.LookPath("git")), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + m.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=job"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tokens := r.Header.Values("Authorization")
		switch {
		case !strings.Contains(r.URL.String(), "git-receive-pack"), slices.Equal(tokens, []string{"writer"}):
			backend.ServeHTTP(w, r)
		case len(tokens) == 0:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	m.Cleanup(server.Close)
	return server.URL + "/origin"
}

func TestWriteAccessOverHTTP(t *testing.T) {
	m := newTeam(t)
	m.sh("git -C work remote set-url origin " + m.serve())
	for _, step := range []struct {
		signIn   string
		readOnly bool
	}{
		{"true", true},
		{"git -C work config http.extraHeader 'Authorization: reader'", true},
		{"git -C work config http.extraHeader 'Authorization: writer'", false},
		{"git -C work config --unset http.extraHeader && git config --global http.extraHeader 'Authorization: writer'", false},
	} {
		m.sh(step.signIn)
		j := m.job(nil)
		m.must(j.start(step.signIn))
		if j.branch.ReadOnly() != step.readOnly {
			t.Errorf("after %s, read-only is %v", step.signIn, !step.readOnly)
		}
	}
}
