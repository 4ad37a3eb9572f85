package formats

import (
	"flag"
	"fmt"
	"iter"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
)

var update = flag.Bool("update", false, "rewrite what the fixtures in testdata expect")

func fixtures(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[testenv.Must(filepath.Abs(path))] = archive
	}
	return all
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	testenv.Write(t, "", path, content)
	return path
}

// TestFormats runs each "read" line of the fixtures, all of which are synthetic.
func TestFormats(t *testing.T) {
	for path, archive := range fixtures(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, f := range archive.Files {
				if !strings.HasPrefix(f.Name, "read ") {
					write(t, f.Name, strings.TrimSuffix(string(f.Data), "\n"))
				}
			}
			for i, f := range archive.Files {
				if line, ok := strings.CutPrefix(f.Name, "read "); ok {
					got := strings.ReplaceAll(describe(t, strings.Fields(line)), string(filepath.Separator), "/")
					archive.Files[i].Data = []byte(got)
					if got != string(f.Data) && !*update {
						t.Errorf("%s:\n%swant:\n%s", f.Name, got, f.Data)
					}
				}
			}
			if *update {
				write(t, path, string(txtar.Format(archive)))
			}
		})
	}
}

// loadArgs takes paths and flags as the commands do.
func loadArgs(t *testing.T, args []string) (*evals.Set, []evals.Filter, error) {
	var opt Options
	var paths []string
	var where []evals.Filter
	for i := 0; i < len(args); i++ {
		switch args[i] {
		case "--scorer":
			opt.Scorer = args[i+1]
		case "--model":
			opt.Model = args[i+1]
		case "--from":
			opt.From = args[i+1]
		case "--scale":
			testenv.Check(t, opt.Scale.Set(args[i+1]))
		case "--column":
			testenv.Check(t, opt.OwnNames.Set(args[i+1]))
		case "--where":
			where = append(where, testenv.Must(evals.ParseFilter(args[i+1])))
			opt.Columns = append(opt.Columns, where[len(where)-1].Column)
		default:
			paths = append(paths, args[i])
			continue
		}
		i++
	}
	set, err := Load(t.Context(), paths, opt)
	return set, where, err
}

func spellRefusal(err error) string {
	f := fault.From(err)
	return strings.TrimSuffix(fmt.Sprintf("%s: %v\nhint: %s", f.Code, f, f.Hint), "\nhint: ") + "\n"
}

func describe(t *testing.T, args []string) string {
	set, where, err := loadArgs(t, args)
	var rows iter.Seq[evals.Row]
	if err == nil {
		rows, err = set.Kept(where)
	}
	if err != nil {
		return spellRefusal(err)
	}
	text := set.Format + "\n"
	for r := range rows {
		text += spell(r) + "\n"
	}
	for _, warning := range set.Warnings {
		text += "warning: " + warning + "\n"
	}
	return text
}

func spell(r evals.Row) string {
	text := fmt.Sprintf("%s | %s #%d |", r.Case[:min(len(r.Case), 23)], r.Arm, r.Repeat)
	say := func(when bool, format string, value any) {
		if when {
			text += fmt.Sprintf(" "+format, value)
		}
	}
	say(r.Scored, "%v", r.Score)
	say(r.Passes(evals.PassMark{}), "%s", "pass")
	say(!r.Scored, "%s", "unscored")
	say(r.Cached, "%s", "cached")
	say(r.Label != r.Case, "label=%q", r.Label)
	say(!r.Time.IsZero(), "time=%s", r.Time.Format(time.RFC3339))
	for i, value := range []string{string(r.Error), r.Model, r.Runtime, r.Symptom, r.Phase, r.Skill.Short(), r.CaseDigest.Short()} {
		say(value != "", []string{"error", "model", "runtime", "symptom", "phase", "skill", "content"}[i]+"=%s", value)
	}
	say(r.Reply != 0, "%s", "reply")
	for _, check := range r.Checks {
		text += fmt.Sprintf(" [%s %s]", check.Name, map[evals.Verdict]string{evals.Pass: "yes", evals.Fail: "no"}[check.Verdict])
	}
	for i, value := range []*float64{r.Tokens, r.Cost, r.Seconds} {
		if value != nil {
			say(true, []string{"tokens", "cost", "seconds"}[i]+"=%g", *value)
		}
	}
	return text
}
