package testenv

import (
	"os/exec"
	"testing"
)

// Build compiles programs into the folder bin. args are those of `go build`: any flags, then the packages.
func Build(t testing.TB, bin string, args ...string) {
	t.Helper()
	build := exec.CommandContext(t.Context(), "go", append([]string{"build", "-o", bin + "/"}, args...)...)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
}
