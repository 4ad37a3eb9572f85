package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"evolve/internal/dev/testenv"
	"evolve/internal/lab/check/rules"
)

// tree is a tree to write: content by path. Content that starts with "-> "
// makes a symbolic link.
type tree map[string]string

const goodDescription = "Tidies CSV files. Use when a table has ragged rows."

// skill returns a sound SKILL.md for the folder tidy, with a body.
func skill(body string) string { return named("tidy") + body }

func named(name string) string { return front("name: " + name + "\ndescription: " + goodDescription) }

// front returns a SKILL.md of that frontmatter and a title.
func front(yaml string) string { return "---\n" + yaml + "\n---\n# Tidy\n" }

func described(value string) string { return front("name: tidy\ndescription: " + value) }

func withKeys(yaml string) string { return described(goodDescription + "\n" + yaml) }

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func (fs tree) write(t testing.TB) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range fs {
		name = filepath.Join(root, filepath.FromSlash(name))
		testenv.Check(t, os.MkdirAll(filepath.Dir(name), 0o777))
		if target, ok := strings.CutPrefix(content, "-> "); !ok {
			testenv.Check(t, os.WriteFile(name, []byte(content), 0o666))
		} else if err := os.Symlink(filepath.FromSlash(target), name); err != nil {
			t.Skip("cannot make links here:", err)
		}
	}
	return root
}

func defaults() Options {
	return Options{MaxIterations: DefaultMaxIterations, Timeout: DefaultTimeout}
}

func check(t testing.TB, o Options, paths ...string) []*Result {
	t.Helper()
	scope, err := Discover(t.Context(), paths, o)
	testenv.Check(t, err)
	results, err := Run(t.Context(), scope.Targets, o, func() {})
	testenv.Check(t, err)
	return results
}

// tidy audits the skill in the folder tidy, whose files are given from there.
func tidy(t testing.TB, fs tree) *Result {
	t.Helper()
	return check(t, defaults(), writeTidy(t, fs))[0]
}

func writeTidy(t testing.TB, fs tree) string {
	t.Helper()
	inside := tree{}
	for name, content := range fs {
		inside["skills/tidy/"+name] = content
	}
	return filepath.Join(inside.write(t), "skills", "tidy")
}

// ids lists the rule of each place that has an error or a warning, sorted.
func ids(results ...*Result) string {
	var all []string
	for _, r := range results {
		for _, f := range rules.Ungroup(r.Findings) {
			if f.Severity != rules.Info {
				all = append(all, string(f.RuleID))
			}
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func has(r *Result, id rules.ID) bool {
	return slices.ContainsFunc(r.Findings, func(f rules.Finding) bool { return f.RuleID == id })
}

func wantIDs(t *testing.T, want string, results ...*Result) {
	t.Helper()
	if got := ids(results...); got != want {
		t.Errorf("rules = %q, want %q", got, want)
		for _, r := range results {
			for _, f := range rules.Ungroup(r.Findings) {
				t.Logf("%s:%d: %s %s", f.File, f.Line, f.RuleID, f.Message)
			}
		}
	}
}

func loadsOf(r *Result) string {
	return fmt.Sprint(r.Loads.Spec, " ", r.Loads.Claude, " ", r.Loads.Codex)
}
