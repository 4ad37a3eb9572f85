package try

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/formats"
	"evolve/internal/files"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/batches"
)

// A batch is a call of the user's command for one arm, or for each. Its folder in the journal
// holds the cases that each arm was asked for, and what the command then wrote.
type batch struct {
	*Test
	number int
	dir    string
}

// naming is the number of the baseline's very first call, from which the test takes its cases.
const naming = 0

func (t *Test) batch(number int) batch {
	return batch{t, number, filepath.Join(t.BatchesDir(), fmt.Sprintf("%03d", number))}
}

// casesFile lists what an arm is asked for. An arm without one is not called.
func (b batch) casesFile(arm run.Arm) string { return filepath.Join(b.dir, arm.Name+"-cases.txt") }

// out has the extension that promptfoo needs. We go by what it holds.
func (b batch) out(arm run.Arm) string { return filepath.Join(b.dir, arm.Name, "results.json") }

// endFile is written once the arm's call is over. It says how the call ended.
func (b batch) endFile(arm run.Arm) string { return filepath.Join(b.dir, arm.Name, "ended.txt") }

func (b batch) asks(arm run.Arm) bool   { return exists(b.casesFile(arm)) }
func (b batch) called(arm run.Arm) bool { return exists(b.endFile(arm)) }

// opened goes by the candidate's list, which is written last.
func (b batch) opened() bool { return b.asks(b.Runner.Arms[1]) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (b batch) open(plan batches.Batch) error {
	err := os.RemoveAll(b.dir) // a command may have been killed halfway through this
	if err == nil && len(plan.Baseline) > 0 {
		err = b.ask(b.Runner.Arms[0], plan.Baseline)
	}
	if err != nil {
		return err
	}
	return b.ask(b.Runner.Arms[1], plan.Candidate)
}

// ask writes an arm's list. An empty one asks for all the cases.
func (b batch) ask(arm run.Arm, ids []string) error {
	if err := os.MkdirAll(b.dir, 0o700); err != nil {
		return err
	}
	var lines strings.Builder
	for _, id := range ids {
		fmt.Fprintln(&lines, b.lineOf(id))
	}
	return files.ReplaceFile(b.casesFile(arm), 0o600, files.Bytes([]byte(lines.String())))
}

// lineOf returns a case's label, fit for a line of a file and for a variable.
func (b batch) lineOf(id string) string { return oneLine.Replace(b.Label(id)) }

var oneLine = strings.NewReplacer("\n", " ", "\x00", " ")

// wanted returns the lines of an arm's list.
func (b batch) wanted(arm run.Arm) []string {
	text, _ := os.ReadFile(b.casesFile(arm)) // with no list, there are none
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// read returns what the command wrote for one arm, as it stands.
func (b batch) read(ctx context.Context, arm run.Arm) (rows evals.List, err error) {
	if !b.wrote(arm) {
		how, _ := os.ReadFile(b.endFile(arm))
		return nil, fault.New(fault.System, "harness-no-results", "for the %s, the --run command wrote no results, and %s", arm.Name, how).
			WithHint(`have it run mkdir -p "$EVOLVE_OUT" and write its results in that folder, in any format that "evolve results --help" lists`)
	}
	set, err := formats.Load(ctx, []string{b.out(arm)}, formats.Options{Model: arm.Model})
	if err != nil {
		return nil, err
	}
	for row := range set.All() {
		switch {
		case row.Cached:
			return nil, fault.Refuse("cached-result", "the --run command replayed an answer from its cache, which is no new run").
				WithHint("turn its cache off, as promptfoo's --no-cache does")
		case len(rows) > 0 && row.Arm != rows[0].Arm:
			return nil, fault.Refuse("arm-needed", "the --run command wrote more than one arm, such as %q and %q", rows[0].Arm, row.Arm).
				WithHint("have it run only the skill in $EVOLVE_SKILL_DIR: one prompt and provider for promptfoo, --ablation none for claude plugin eval")
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// stamped returns an arm's rows with what the lab knows for itself: that they are of this call, on this skill.
func (b batch) stamped(arm run.Arm, rows evals.List) evals.List {
	var ended time.Time
	if info, err := os.Stat(b.endFile(arm)); err == nil { // an arm that was not called has no rows
		ended = info.ModTime()
	}
	rows = slices.Clone(rows)
	for i := range rows {
		row := &rows[i]
		row.Run, row.Anonymous = string(contracts.DigestOf([]any{b.dir, arm.Name, ended, row.Run})), false
		row.Arm, row.Skill, row.Time, row.Phase = arm.Name, arm.Digest(), ended.UTC(), ""
		if b.number == naming { // so it is older than the plan, which uses nothing else of it
			row.Time = time.Time{}
		}
	}
	return rows
}
