package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/internal/cli"
	"evolve/internal/dev/testenv"
)

// A nightly is a CI job that tests a synthetic edit through the documented commands.
type nightly struct {
	*testing.T
	dir, by string
	batches int
}

// startNightly starts CI's test after the author's, whose failing baseline runs
// make an acceptance possible.
func startNightly(t *testing.T, cases int) *nightly {
	n := &nightly{T: t, dir: testenv.TempDir(t)}
	for _, version := range []string{"v1", "v2"} {
		plant(t, filepath.Join(n.dir, version, "SKILL.md"), "---\nname: sums\n---\n"+version)
	}
	n.start("me@laptop", cases)
	n.batch(func(string, bool) string { return "0," })
	n.start("nightly@ci", cases)
	return n
}

func (n *nightly) start(by string, cases int) {
	n.by = by
	args := []string{"start", "--baseline", filepath.Join(n.dir, "v1"), "--candidate", filepath.Join(n.dir, "v2"), "--by", by, "--seed", "fixed"}
	for c := range cases {
		args = append(args, "--case", fmt.Sprint("c", c))
	}
	if out, exit := n.evolve(args...); exit != 0 {
		n.Fatal(out)
	}
}

func (n *nightly) evolve(args ...string) (output string, exit int) {
	var out, notes strings.Builder
	exit = cli.Run(n.Context(), program, &cli.Env{Stdout: &out, Stderr: &notes}, append(args, "--state-root", filepath.Join(n.dir, "store")))
	if exit != 0 {
		return notes.String(), exit
	}
	return out.String(), 0
}

// A harness returns the cells score and error of one run, or "" to write no row.
type harness func(name string, candidate bool) string

// batch makes the runs that are owed and records them. It reports whether there were any.
func (n *nightly) batch(run harness) bool {
	todo, _ := n.evolve("plan", "--todo")
	owed, err := csv.NewReader(strings.NewReader(todo)).ReadAll()
	if err != nil || len(owed) < 2 {
		return false
	}
	n.batches++
	table := "case,arm,repeat,run,skill_sha256,time,score,error\n"
	for _, row := range owed[1:] {
		if cells := run(row[1], row[2] == "candidate"); cells != "" {
			table += fmt.Sprintf("%s,%s,%s,job-%d,%s,%s,%s\n", row[1], row[2], row[3], n.batches, row[4], time.Now().Format(time.RFC3339Nano), cells)
		}
	}
	path := filepath.Join(n.dir, "runs.csv")
	plant(n.T, path, table)
	if out, exit := n.evolve("record", "--by", n.by, path); exit != 0 {
		n.Log(out) // a refusal accepts nothing, and the job is simply run again
	}
	return true
}

// decide runs the test to its end.
func (n *nightly) decide(run harness) (finding, decision string) {
	for n.batches < 25 && n.batch(run) {
	}
	out, _ := n.evolve("decide", "--json")
	var decided struct {
		Finding    string `json:"finding"`
		Decision   string `json:"decision"`
		Provenance string `json:"provenance"`
	}
	if err := json.Unmarshal([]byte(out), &decided); err != nil || decided.Finding == "" {
		n.Fatalf("decide: %s", out)
	}
	if decided.Provenance != "asserted" {
		n.Errorf("the provenance is %q, though the tables only copied the digests that they were asked for", decided.Provenance)
	}
	return decided.Finding, decided.Decision
}

func TestAHarnessThatGoesWrongAcceptsNothing(t *testing.T) {
	const pass, fail, limited = "1,", "0,", "0,API Error: 429"
	var rng *rand.Rand
	either := func(a, b string) string { return []string{a, b}[rng.IntN(2)] }
	// placebo passes half of its runs on each arm, and reports the candidate's failures so.
	placebo := func(failure string) harness {
		return func(_ string, candidate bool) string {
			if candidate {
				return either(pass, failure)
			}
			return either(pass, fail)
		}
	}
	// improved cures every failure, except that on c0 and c1, which worked, it reports this.
	improved := func(onWorkingCases string) harness {
		return func(name string, candidate bool) string {
			switch worked := name == "c0" || name == "c1"; {
			case worked && candidate:
				return onWorkingCases
			case worked || candidate:
				return pass
			}
			return fail
		}
	}
	for title, tc := range map[string]struct {
		run      harness
		accepted bool
	}{
		"nothing goes wrong with a good edit": {improved(pass), true},
		"the baseline is limited, and the tool writes zeros": {func(_ string, candidate bool) string {
			if !candidate && rng.IntN(5) > 0 {
				return limited
			}
			return either(pass, fail)
		}, false},
		"the candidate's failures are reported as 429": {placebo(limited), false},
		"the candidate's failures are reported as 401": {placebo(",401 Unauthorized"), false},
		"the candidate's failures write no row":        {placebo(""), false},
		"a 401 on every case that worked":              {improved("0,401 Unauthorized"), false},
		"no row for the cases that worked":             {improved(""), false},
	} {
		t.Run(title, func(t *testing.T) {
			rng = rand.New(rand.NewPCG(1, 2))
			finding, decision := startNightly(t, 12).decide(tc.run)
			if (finding == "BETTER") != tc.accepted || (decision == "SHADOW_ACCEPTED") != tc.accepted {
				t.Errorf("%s, %s", finding, decision)
			}
		})
	}
}
