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
)

// A batch is one call of the user's command for each arm. Its folder in the
// journal holds the wanted cases, and for each arm what the command wrote.
type batch struct {
	*Test
	number int
	dir    string
}

func (t *Test) batch(number int) batch {
	return batch{t, number, filepath.Join(t.BatchesDir(), fmt.Sprintf("%03d", number))}
}

func (b batch) casesFile() string { return filepath.Join(b.dir, "cases.txt") }

// out has the extension that promptfoo needs. We go by what it holds.
func (b batch) out(arm run.Arm) string { return filepath.Join(b.dir, arm.Name, "results.json") }

// endFile is written once the arm's call is over. It says how the call ended.
func (b batch) endFile(arm run.Arm) string { return filepath.Join(b.dir, arm.Name, "ended.txt") }

func (b batch) exists() bool {
	_, err := os.Stat(b.casesFile())
	return err == nil
}

func (b batch) called(arm run.Arm) bool {
	_, err := os.Stat(b.endFile(arm))
	return err == nil
}

// namesCases reports whether the arm's call is the very first, from which the test takes its cases.
func (b batch) namesCases(arm run.Arm) bool { return b.number == 1 && arm.Name == run.Baseline }

// open makes the batch's folder, unless an interrupted command has.
func (b batch) open(wanted []string) error {
	if b.exists() {
		return nil
	}
	if err := os.MkdirAll(b.dir, 0o700); err != nil {
		return err
	}
	var lines strings.Builder
	for _, label := range wanted {
		fmt.Fprintln(&lines, strings.ReplaceAll(label, "\n", " "))
	}
	return files.ReplaceFile(b.casesFile(), 0o600, files.Bytes([]byte(lines.String())))
}

// wants reports whether the batch asked for the case with this label.
func (b batch) wants() func(label string) bool {
	text, _ := os.ReadFile(b.casesFile()) // exists has found it
	lines := strings.Split(string(text), "\n")
	slices.Sort(lines)
	return func(label string) bool {
		_, listed := slices.BinarySearch(lines, strings.ReplaceAll(label, "\n", " "))
		return listed || len(text) == 0
	}
}

// rows returns what the command wrote for one arm, as runs that the lab has made.
func (b batch) rows(ctx context.Context, arm run.Arm) (evals.List, error) {
	ended, err := os.Stat(b.endFile(arm))
	if err != nil {
		return nil, err
	}
	rows, err := b.read(ctx, arm)
	for i := range rows {
		b.stamp(&rows[i], arm, ended.ModTime())
	}
	return rows, err
}

// read returns what the command wrote for one arm, as it stands.
func (b batch) read(ctx context.Context, arm run.Arm) (rows evals.List, err error) {
	if !b.wrote(arm) {
		how, _ := os.ReadFile(b.endFile(arm))
		return nil, fault.New(fault.System, "harness-no-results", "for the %s, the --run command wrote no results, and %s", arm.Name, how).
			WithHint(`have it run mkdir -p "$EVOLVE_OUT" and write its results in that folder, in any format that "evolve sources" lists`)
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

// stamp says of a row what the lab knows for itself: that it is of this call, on this skill.
func (b batch) stamp(row *evals.Row, arm run.Arm, ended time.Time) {
	row.Run, row.Anonymous = string(contracts.DigestOf([]any{b.dir, arm.Name, ended, row.Run})), false
	row.Arm, row.Skill, row.Time, row.Phase = arm.Name, arm.Digest(), ended.UTC(), ""
	if b.namesCases(arm) { // so it is older than the plan, which uses nothing else of it
		row.Time = time.Time{}
	}
}
