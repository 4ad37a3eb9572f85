package wide

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"evolve/internal/dev/testenv"
)

var (
	size     = flag.Int("size", 3<<20, "bytes in each wide file")
	programs = flag.String("programs", "", "a folder with the two programs, in place of those built from this tree")
)

const (
	// A program may take startBytes, and timesInput for each byte of the file.
	startBytes = 48 << 20
	timesInput = 24
	// The system ends a program that takes far more, or whose time grows by the square.
	limits = "ulimit -d 2000000; ulimit -t 20"
)

func TestEveryReaderBearsWideInput(t *testing.T) {
	bin := build(t)
	for _, r := range readers() {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			dir := testenv.TempDir(t)
			writeFiles(t, dir, r)
			if strings.Contains(r.command, "wide.bundle") {
				bundleUp(t, dir, r.file)
			}
			if r.before != "" {
				if out, err := shell(bin, dir, r.before).CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", r.before, err, out)
				}
			}
			r.check(t, shell(bin, dir, limits+"; exec "+r.command+" > stdout"))
		})
	}
}

func (r reader) check(t *testing.T, program *exec.Cmd) {
	var stderr firstBytes
	program.Stderr = &stderr
	_ = program.Run() // its status is looked at below
	state := program.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss << 10
	said, _, _ := bytes.Cut(stderr, []byte("\n"))
	t.Logf("%d MB, %v of processor time, %v: %.150s", peak>>20, state.UserTime()+state.SystemTime(), state, said)
	// A crash exits with 2, like a refusal. A wrong command or a missing file means that nothing was read.
	failed := regexp.MustCompile(`fatal error|panic|\[usage]`).Match(stderr)
	if failed || !slices.Contains([]int{0, 1, 2, 4}, state.ExitCode()) {
		t.Errorf("%s neither answered nor refused", r.command)
	}
	if most := int64(startBytes + timesInput**size); peak > most {
		t.Errorf("%s took more than %d MB", r.command, most>>20)
	}
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), 4096-len(*b))]...)
	return len(p), nil
}

func build(t *testing.T) string {
	if *programs != "" {
		return *programs
	}
	bin := t.TempDir()
	testenv.Build(t, bin, "evolve/cmd/...")
	return bin
}

func shell(bin, dir, script string) *exec.Cmd {
	sh := exec.Command("sh", "-ec", script)
	sh.Dir = dir
	sh.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "EVOLVE_STATE_ROOT="+filepath.Join(dir, "store"), "GOMAXPROCS=2")
	return sh
}
