package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
)

func run(t *testing.T, r *Repo, args ...string) {
	t.Helper()
	if _, err := r.Run(t.Context(), args...); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, r *Repo, name string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(r.Root, name), []byte(name), 0o666); err != nil {
		t.Fatal(err)
	}
}

func commit(t *testing.T, r *Repo, name string) {
	t.Helper()
	write(t, r, name)
	run(t, r, "add", ".")
	run(t, r, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "add "+name)
}

// forked returns a repository on the branch topic, which main has moved on from.
func forked(t *testing.T) *Repo {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r := &Repo{Root: testenv.TempDir(t)}
	run(t, r, "init", "-b", "main")
	commit(t, r, "first")
	run(t, r, "branch", "topic")
	commit(t, r, "on main")
	run(t, r, "checkout", "topic")
	commit(t, r, "on topic é")
	return r
}

func wantChanged(t *testing.T, r *Repo, ref string, wantExact bool, want ...string) {
	t.Helper()
	base, exact, err := r.Base(t.Context(), ref)
	if err != nil {
		t.Fatal(err)
	}
	got, err := r.Changed(t.Context(), base)
	for i := range want {
		want[i] = filepath.Join(r.Root, want[i])
	}
	if err != nil || exact != wantExact || !slices.Equal(got, want) {
		t.Errorf("changed %q, exact %v, %v; want %q, %v", got, exact, err, want, wantExact)
	}
}

func TestChangedIsWhatTheBranchDid(t *testing.T) {
	r := forked(t)
	write(t, r, "untracked")
	run(t, r, "mv", "first", "moved")
	wantChanged(t, r, "main", true, "first", "moved", "on topic é", "untracked")
}

func TestAShallowCloneIsToldWhatToFetch(t *testing.T) {
	origin := forked(t)
	for _, ref := range []string{"origin/main", "main"} {
		clone := &Repo{Root: testenv.TempDir(t)}
		run(t, clone, "clone", "--depth=1", "file://"+filepath.ToSlash(origin.Root), ".")
		_, _, err := clone.Base(t.Context(), ref)
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok || !fault.Is(err, "unknown-ref") {
			t.Fatalf("%s: %v", ref, err)
		}
		_, command, _ := strings.Cut(refusal.Hint, ": git ")
		run(t, clone, strings.Fields(command)...)
		wantChanged(t, clone, ref, false, "on main", "on topic é")
	}
}

func TestRefusals(t *testing.T) {
	if _, err := forked(t).Commit(t.Context(), "--all"); !fault.Is(err, "unknown-ref") {
		t.Errorf("an option as a ref: %v", err)
	}
	if _, err := Open(t.Context(), t.TempDir()); !fault.Is(err, "not-a-repository") {
		t.Errorf("outside a repository: %v", err)
	}
}
