package check

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/check/evaluators"
	"evolve/internal/lab/check/rules"
	"evolve/schemas"
)

func TestScoreGatesAndVerdict(t *testing.T) {
	for _, c := range []struct {
		text    string
		score   int
		verdict Verdict
		failed  []rules.Gate
	}{
		{skill(""), 100, Accept, nil},
		{described("Tables."), 97, Accept, nil},
		{described("Tables.") + "$1", 94, Revise, []rules.Gate{rules.QualityGate}},
		{skill("/home/quill/a"), 97, Revise, []rules.Gate{rules.SafetyGate}},
		{described("Tables.\nversion: 1\nallowed-tools: [Read]") + "[a](#b)" + strings.Repeat("more words\n", 2000), 95, Accept, nil},
		{skill(strings.Repeat("more words\n", 2000)), 97, Accept, nil},
		{named("x"), 90, Revise, []rules.Gate{rules.SpecGate, rules.QualityGate}},
		{skill("[a](a.md)"), 85, Revise, []rules.Gate{rules.LinkGate, rules.QualityGate}},
		{skill(strings.Repeat("[a](a.md)\n", 9)), 85, Revise, []rules.Gate{rules.LinkGate, rules.QualityGate}},
	} {
		r := tidy(t, tree{"SKILL.md": c.text})
		var failed []rules.Gate
		for _, g := range r.Gates {
			if !g.Passed {
				failed = append(failed, g.Gate)
			}
		}
		if r.Score != c.score || r.Verdict != c.verdict || !slices.Equal(failed, c.failed) || len(r.Gates) != 5 || len(r.Evaluators) != 7 {
			t.Errorf("%q: %d %s %v, want %d %s %v", c.text, r.Score, r.Verdict, failed, c.score, c.verdict, c.failed)
		}
	}
	o := defaults()
	o.MaxIterations = 1
	if r := check(t, o, writeTidy(t, tree{"SKILL.md": skill("[a](a.md)")}))[0]; r.Verdict != Escalate {
		t.Errorf("out of rounds: %s", r.Verdict)
	}
}

func TestAFailedEvaluatorFailsClosed(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for status, run := range map[NodeStatus]func(*evaluators.Subject) evaluators.Evidence{
		Crashed:  func(*evaluators.Subject) evaluators.Evidence { panic("a bug") },
		TimedOut: func(*evaluators.Subject) evaluators.Evidence { <-release; return evaluators.Evidence{} },
	} {
		o := applying()
		o.TargetScore, o.Timeout, o.graph = new(0), 300*time.Millisecond, evaluators.Graph()
		o.graph[0].Run = run
		r := check(t, o, writeTidy(t, tree{"SKILL.md": "\ufeff" + skill("<!-- evolve-lab-disable RUN-001 -->")}))[0]
		if r.Verdict != Escalate || r.Passes(rules.IntegrityGate) || !r.Fails(false) || len(r.Repairs) > 0 || r.Loads.Codex != "unknown" {
			t.Errorf("%s: %+v", status, r)
		}
		if r.Evaluators[0].Status != status || r.Evaluators[5] != (NodeResult{rules.Routing, Skipped}) {
			t.Errorf("%s: %v", status, r.Evaluators)
		}
	}
}

func TestTurningRulesOff(t *testing.T) {
	root := tree{
		".git/HEAD":                 "",
		ConfigFile:                  "\ufeffdisable: [route-001]\r\nexclude: tests/fixtures\r\ntarget_score: 80\r\n",
		"tests/fixtures/a/SKILL.md": "",
		"skills/tidy/SKILL.md": described("Tables.") + "<!-- evolve-lab-disable-next-line LINK-001 -->\n[a](a.md)\n[b](b.md)\n" +
			"$1\n```\n<!-- evolve-lab-disable ARG-001 -->\n```\n",
		"skills/tidy/run.sh": "rm -rf ~ # evolve-lab-disable-line SAFE-001, PRIV-001\n",
	}.write(t)
	results := check(t, defaults(), root)
	wantIDs(t, "ARG-001 LINK-001", results...)
	r := results[0]
	var off []string
	for _, d := range r.Disabled {
		off = append(off, fmt.Sprint(d.RuleID, " ", filepath.Base(d.By), " ", d.Findings))
	}
	if want := []string{"ROUTE-001 .evolve-lab.yaml:1 1", "LINK-001 SKILL.md:6 1", "SAFE-001 run.sh:1 1"}; !slices.Equal(off, want) || r.TargetScore != 80 {
		t.Errorf("turned off %q, target %d", off, r.TargetScore)
	}
	if findings := r.LabReport().Findings; len(findings) != 3 || findings[1].Count != 2 || !findings[2].Blocking {
		t.Errorf("the record must keep what the skill itself turned off: %+v", findings)
	}
}

func TestBadConfigurationIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"disable:\n  - NOPE-1": `:2: disable: there is no rule "NOPE-1"`, "disable: RUN-002": "cannot be turned off", "disabel: [SPEC-001]": "disabel: is not a known key",
		"target_score: 101": "0 to 100", "exclude: '['": "not a valid pattern", "- a": "is a list", "a: [": "not valid YAML",
	} {
		_, err := Discover(t.Context(), []string{writeTidy(t, tree{"SKILL.md": skill(""), ConfigFile: text})}, defaults())
		if !fault.Is(err, "config-invalid") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestReceiptExposesEveryChange(t *testing.T) {
	o := defaults()
	o.Digest = true
	r := check(t, o, writeTidy(t, tree{"SKILL.md": named("x")}))[0]
	testenv.Check(t, WriteReceipt(t.TempDir(), r, o))
	good := contentOf(t, "", r.Receipt)
	intact := func(text string) bool {
		testenv.Check(t, os.WriteFile(r.Receipt, []byte(text), 0o666))
		_, intact, _ := ReadReceipt(r.Receipt)
		return intact
	}
	if !intact(good) || !intact(utf16(strings.ReplaceAll(good, "\n  ", "\r\n"))) {
		t.Fatal("a receipt must survive being saved again")
	}
	if intact(strings.Replace(good, "{", `{"extra": 1,`, 1)) {
		t.Error("an added member went unnoticed")
	}
	for i := range len(good) {
		if bad := []byte(good); bad[i] != ' ' && bad[i] != '\n' {
			bad[i] ^= 1
			if intact(string(bad)) {
				t.Errorf("a change at byte %d went unnoticed", i)
			}
		}
	}
}

func realSkills(t testing.TB) string {
	archive, err := os.Open(testenv.Shared(t, "samples/skills.tar.gz"))
	testenv.Check(t, err)
	defer archive.Close()
	unzipped, err := gzip.NewReader(archive)
	testenv.Check(t, err)
	tree := tree{}
	for r := tar.NewReader(unzipped); ; {
		header, err := r.Next()
		if err == io.EOF {
			return tree.write(t)
		}
		testenv.Check(t, err)
		if header.Typeflag == tar.TypeReg && filepath.IsLocal(header.Name) {
			data, err := io.ReadAll(r)
			testenv.Check(t, err)
			tree[header.Name] = string(data)
		}
	}
}

// Every one of these errors was read, and is real.
func TestRealSkills(t *testing.T) {
	root := realSkills(t)
	results := check(t, defaults(), root)
	errors := map[rules.ID]int{}
	for _, r := range results {
		isRefused := strings.Contains(r.Path, "pptx-deck-creation") // its manifest names a folder as an agent
		if (r.Loads.Claude != "ok") != isRefused || r.Loads.Codex != "ok" {
			t.Errorf("%s: %v", r.Path, r.Loads)
		}
		for _, f := range r.Findings {
			if f.Severity == rules.Error {
				errors[f.RuleID] += f.Count
			}
		}
	}
	if got, want := fmt.Sprint(len(results), errors), "195 map[HARN-003:5 LINK-001:8 SPEC-006:1 SYN-002:2]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if schemas.Hash(results) != schemas.Hash(check(t, defaults(), root)) {
		t.Error("two runs differ")
	}
}

func BenchmarkRealSkills(b *testing.B) {
	root := realSkills(b)
	for b.Loop() {
		check(b, defaults(), root)
	}
}
