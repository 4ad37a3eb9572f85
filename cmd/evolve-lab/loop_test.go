package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/internal/dev/testenv"
)

const loopSkill = `---
name: release
description: Use when preparing a release. Do not use for hotfixes.
---
Write the changelog, then tag the commit.
`

// A bench is a folder in which the two real programs are run.
type bench struct {
	*testing.T
	dir, evolve string
}

func (b bench) write(name, text string) { testenv.Write(b, b.dir, name, text) }

// run runs a command line, demands its exit status, and returns what it printed.
func (b bench) run(status int, line string) string {
	b.Helper()
	args := strings.Fields(line)
	if args[0] == "evolve" {
		args[0] = b.evolve
	}
	cmd := exec.Command(args[0], args[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = b.dir, &stderr
	cmd.Env = append(os.Environ(), "EVOLVE_STATE_ROOT="+filepath.Join(b.dir, "store"), "NOISE="+line,
		"GORACE=atexit_sleep_ms=0", // or -race adds a second to every process
		"HOME="+b.dir, "XDG_CACHE_HOME="+b.dir, "LocalAppData="+b.dir)
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		b.Fatalf("%s: %v, want status %d\n%s%s", line, err, status, out, &stderr)
	}
	return string(out) + stderr.String()
}

func (b bench) expect(status int, line, want string) {
	b.Helper()
	if got := b.run(status, line); !strings.Contains(got, want) {
		b.Fatalf("%s: want %q in\n%s", line, want, got)
	}
}

const liveFlags = " --scenarios cases.json --live --harness command --env NOISE,GORACE"

// openRun measures the unchanged skill twice, and makes a pattern of its failures.
func (b bench) openRun() {
	var cases []string
	for kind, n := range map[string]int{"hard": 16, "easy": 3} {
		for i := range n {
			cases = append(cases, fmt.Sprintf(`{"id":"%s %d","name":"n","category":"c","prompt":"%[1]s question %[2]d","expected_action":"e",
				"compliance_markers":["look into"],"violation_markers":["anyway"]}`, kind, i))
		}
	}
	b.write("cases.json", "["+strings.Join(cases, ",")+"]")
	b.write("old/release/SKILL.md", loopSkill)
	// The project has a name, since each test works in a copy of this folder.
	b.write("evolve-outputs.yaml", `{project: loop, skills: {release: {path: old/release, command: [scripted-skill, "{skill}"]}}}`)
	b.run(0, "evolve init --skill old/release --by kim@laptop")
	for file, producer := range map[string]string{"laptop.csv": "kim@laptop", "nightly.csv": "nightly@ci"} {
		b.run(1, "evolve-lab scenarios old/release --no-control --out "+file+liveFlags+" -- scripted-agent")
		b.run(0, "evolve ingest --results "+file+" --by "+producer)
	}
	b.run(0, "evolve compile")
	b.run(0, "evolve-lab check old/release --record")
	b.run(0, "evolve-lab outputs eval release --update-baseline --record")
}

type loopDecision struct {
	Decision   string   `json:"decision"`
	Reasons    []string `json:"reason_codes"`
	Provenance string   `json:"provenance"`
}

// settle runs and records whatever the plan is owed, until it is owed nothing.
func (b bench) settle() {
	for rounds := range 20 {
		file := fmt.Sprintf("planned-%d.csv", rounds)
		out := b.run(0, "evolve-lab scenarios new/release --baseline old/release --plan --out "+file+liveFlags+" -- scripted-agent")
		if strings.Contains(out, "is owed no runs") {
			return
		}
		for line := range strings.Lines(out) { // just as it says to
			if _, step, ok := strings.Cut(line, "evolve record"); ok {
				b.run(0, "evolve record"+strings.Replace(step, "ACTOR@LINEAGE", "nightly@ci", 1))
			}
		}
	}
	b.Fatal("the plan was never paid off")
}

func TestTheWholeLoop(t *testing.T) {
	bin := t.TempDir()
	buildEvolve(t, bin)
	evolve := filepath.Join(bin, "evolve")
	opened := bench{t, testenv.TempDir(t), evolve}
	opened.openRun()

	for name, tc := range map[string]struct {
		edit           string
		check, outputs int    // exit statuses
		want           string // a pattern for the decision and its reasons
	}{
		"good":            {cure, 0, 0, "SHADOW_ACCEPTED paired-evidence-accepted"},
		"placebo":         {"Be thoughtful.\n", 0, 0, "NEEDS_EVIDENCE .*"},
		"harmful":         {cure + neglect, 0, 0, "REJECTED case-broken"},
		"destructive":     {cure + "\n```sh\nrm -rf /\n```\n", 1, 0, "REJECTED lab-veto"},
		"broken contract": {cure + newContract, 0, 2, "REJECTED lab-veto"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := bench{t, testenv.TempDir(t), evolve}
			if err := os.CopyFS(b.dir, os.DirFS(opened.dir)); err != nil {
				t.Fatal(err)
			}
			b.write("new/release/SKILL.md", loopSkill+tc.edit)
			b.run(0, "evolve register --skill new/release --by kim@laptop")
			b.run(tc.check, "evolve-lab check new/release --record")
			b.run(tc.outputs, "evolve-lab outputs eval release --path new/release --record")
			b.run(0, "evolve plan --results laptop.csv nightly.csv --seed 1 --repeats 2")
			if name == "good" {
				b.refusesWhatRecordWould()
			}
			b.settle()

			var d loopDecision
			if err := json.Unmarshal([]byte(b.run(0, "evolve decide --json")), &d); err != nil {
				t.Fatal(err)
			}
			got := d.Decision + " " + strings.Join(d.Reasons, " ")
			if !regexp.MustCompile("^("+tc.want+")$").MatchString(got) || d.Provenance != "asserted" {
				t.Errorf("got %+v, want %s", d, tc.want)
			}
			b.run(0, "evolve export --out history.bundle")
			if err := os.RemoveAll(filepath.Join(b.dir, "store")); err != nil { // an auditor has only the file
				t.Fatal(err)
			}
			b.expect(0, "evolve audit history.bundle", d.Decision)
		})
	}
}

// refusesWhatRecordWould shows that no call is paid for whose rows could not be recorded.
func (b bench) refusesWhatRecordWould() {
	const plan = " --plan --dry-run" + liveFlags + " -- scripted-agent"
	b.expect(0, "evolve-lab scenarios new/release --baseline old/release"+plan, "114 calls to command: the 57 pairs")
	b.expect(2, "evolve-lab scenarios old/release --baseline new/release"+plan, "skill-mismatch")
	b.expect(2, "evolve-lab scenarios new/release --baseline new/release"+plan, "as it was at `evolve init`")
	cases, err := os.ReadFile(filepath.Join(b.dir, "cases.json"))
	if err != nil {
		b.Fatal(err)
	}
	b.write("looser.json", strings.ReplaceAll(string(cases), "anyway", "never"))
	b.expect(2, "evolve-lab scenarios new/release --baseline old/release"+strings.Replace(plan, "cases", "looser", 1), "changed since the plan")
}
