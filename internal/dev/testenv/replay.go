package testenv

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A Replay runs the console blocks of a page, in one shell and with a store of its own.
//
// A command starts with "$ " and goes on after "> ". It must print the lines shown
// under it, in order, where "…" stands for any text. It must exit 0, or as a closing
// comment such as "# exits 1" says.
type Replay struct {
	Page      string
	Dir       string // where the shell starts; by default an empty folder
	Setup     string // shell commands that come first
	AnyNumber bool   // the figures differ from run to run
}

type example struct {
	command string
	shown   []string
}

var (
	statedExit = regexp.MustCompile(`# exits (\d)`)
	number     = regexp.MustCompile(`\d+`)
)

// Run fails the test at the first command that does otherwise than the page says.
func (r Replay) Run(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	const separator = "\n=== exit "
	examples := r.examples(t)
	script := "exec 2>&1\n" + r.Setup + "\n"
	for _, e := range examples {
		script += e.command + "printf '" + separator + "%s\\n' $?\n"
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", script)
	shell.Dir = cmp.Or(r.Dir, TempDir(t))
	shell.Env = append(shell.Environ(), "EVOLVE_STATE_ROOT="+filepath.Join(TempDir(t), "store"), "EVOLVE_CACHE_DIR="+TempDir(t))
	out, err := shell.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	rest := string(out)
	for _, e := range examples {
		var printed, status string
		printed, rest, _ = strings.Cut(rest, separator)
		status, rest, _ = strings.Cut(rest, "\n")
		want := "0"
		if stated := statedExit.FindStringSubmatch(e.command); stated != nil {
			want = stated[1]
		}
		if status != want || !r.pattern(e.shown).MatchString(printed) {
			t.Fatalf("$ %sexited %s and printed\n%s\n%s says %s and\n%s", e.command, status, printed, r.Page, want, strings.Join(e.shown, "\n"))
		}
	}
}

func (r Replay) examples(t *testing.T) (all []example) {
	for _, block := range Blocks() {
		if block.Page != r.Page || block.Language != "console" {
			continue
		}
		for line := range strings.Lines(block.Text) {
			last := len(all) - 1
			switch {
			case strings.HasPrefix(line, "$ "):
				all = append(all, example{command: line[2:]})
			case strings.HasPrefix(line, "> "):
				all[last].command += line[2:]
			default:
				all[last].shown = append(all[last].shown, strings.TrimSuffix(line, "\n"))
			}
		}
	}
	if len(all) == 0 {
		t.Fatalf("%s has no console block", r.Page)
	}
	return all
}

func (r Replay) pattern(shown []string) *regexp.Regexp {
	pattern := "(?ms)"
	for _, line := range shown {
		quoted := regexp.QuoteMeta(line)
		if r.AnyNumber {
			quoted = strings.ReplaceAll(number.ReplaceAllString(quoted, `\d+`), "  ", " +")
		}
		pattern += "^" + strings.ReplaceAll(quoted, "…", "[^\n]*") + "$.*"
	}
	return regexp.MustCompile(pattern)
}
