//go:build linux

package main

import (
	"os"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/dev/standin"
	"evolve/internal/dev/testenv"
	"evolve/internal/files"
	"evolve/schemas"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

// The rulings of a judge that grades both answers as good, and prefers one.
const (
	prefersFirst  = `{"passed": [true,true,true,false,true,false, true,true,true,false,false,false]}`
	prefersSecond = `{"passed": [true,true,true,false,false,false, true,true,true,false,true,false]}`
)

// enterTrial enters a folder with packet.json, and returns what resolves evaluation.json.
func enterTrial(t *testing.T, spec *blind.Spec) (resolve func() *blind.Resolution) {
	packet, sealed, err := blind.Seal(spec, blind.Salt{1}, contracts.DefaultAlpha(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(testenv.Folder(t, "packet.json", string(schemas.Canonical(packet))))
	return func() *blind.Resolution {
		evaluation := testenv.Must(files.Parse("evaluation.json", blind.MaxSpecBytes, blind.ReadEvaluation))
		result, _, err := blindtest.Resolve(packet, sealed, evaluation)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

func wantReview(t *testing.T, status int, says string, args ...string) {
	t.Helper()
	var out strings.Builder
	got := cli.Run(t.Context(), program, &cli.Env{Stdout: &out, Stderr: &out}, append([]string{"review", "packet.json"}, args...))
	if got != status || !strings.Contains(out.String(), says) {
		t.Fatalf("%q: exit status %d, want %d and %q:\n%s", args, got, status, says, &out)
	}
}

func TestReviewByACommand(t *testing.T) {
	resolve := enterTrial(t, blindtest.Spec(4))
	testenv.Write(t, ".", "judge.sh", `echo >>asked; case $(cat) in
*'new 3'*) test -e up || exit 1; echo '`+prefersFirst+`';;
*'first_answer\":\"new'*) echo '`+prefersFirst+`';;
*) echo '`+prefersSecond+`';;
esac`)
	args := []string{"--judge-run", "sh judge.sh", "--jobs", "1", "--out", "evaluation.json"}
	wantReview(t, 3, "2 of 4 cases are judged and kept", args...)
	testenv.Write(t, ".", "up", "")
	wantReview(t, 0, "judge@command reviewed 4 cases of trial-1, and abstained in 1", args...)
	wantReview(t, 0, "finished already", args...)
	if asked := len(testenv.Must(os.ReadFile("asked"))); asked != 9 {
		t.Errorf("the judge was asked %d times, want twice a case and once in vain", asked)
	}
	if r := resolve(); r.Wins != 3 || !r.Cases[2].Abstained {
		t.Errorf("got %+v", r)
	}
	wantReview(t, 2, "output-exists", append(args, "--by", "another@judge")...)
	wantReview(t, 2, "output-exists", "--judge-run", "sh judge.sh", "--out", "packet.json")
	wantReview(t, 2, "needs --judge claude|codex")
	wantReview(t, 2, "needs a judge", "--judge", "other")
}

func TestReviewRefusesBeforeSpending(t *testing.T) {
	enterTrial(t, blindtest.OutcomeSpec(1))
	wantReview(t, 2, "outcome-trial", "--judge-run", "false")
	spec := blindtest.Spec(1)
	spec.Panel = blindtest.Panel(2)
	enterTrial(t, spec)
	wantReview(t, 2, "not-on-panel", "--judge-run", "false")
	wantReview(t, 0, ".judge-2@vendor-2.evaluation.json", "--judge-run", "echo '"+prefersFirst+"'", "--by", "judge-2@vendor-2")
}

// The agents are real, and their model is a stand-in.
func TestReviewByRealAgents(t *testing.T) {
	for judge, key := range map[string]string{"claude": "ANTHROPIC_API_KEY", "codex": "CODEX_API_KEY"} {
		t.Run(judge, func(t *testing.T) {
			_, codexArgs := standin.Serve(t, func(r standin.Request) standin.Step {
				if strings.Index(r.Text, "new 1") < strings.Index(r.Text, "old 1") {
					return standin.Step{Say: prefersFirst}
				}
				return standin.Step{Say: prefersSecond}
			})
			t.Setenv(key, standin.Key)
			resolve := enterTrial(t, blindtest.Spec(1))
			args := []string{"--judge", judge, "--out", "evaluation.json"}
			if judge == "codex" {
				args = append(append(args, "--"), codexArgs...)
			}
			wantReview(t, 0, "abstained in 0", args...)
			if r := resolve(); r.Wins != 1 || r.Evaluator.ID != judge {
				t.Errorf("got %+v", r)
			}
		})
	}
}
