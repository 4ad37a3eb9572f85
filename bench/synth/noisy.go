package synth

import (
	"bufio"
	"fmt"
	"iter"
	"math/rand/v2"

	"evolve/contracts"
	"evolve/trials/stats"
)

// Noisy is one run of an eval whose outcomes are drawn, as an agent's are. Cases differ
// in how hard they are and in how many checks they have, and the arms are alike.
type Noisy struct {
	Run            int // seeds the draws
	Cases, Repeats int
	Arms           []string
}

// Rows returns how many runs there are.
func (n Noisy) Rows() int { return len(n.Arms) * n.Cases * n.Repeats }

// CaseName returns the name of the ith case.
func CaseName(i int) string { return fmt.Sprint("task-", i) }

type outcome struct {
	arm                  string
	test, repeat, tokens int
	checks               []bool
	passed               int
}

func (n Noisy) all() iter.Seq2[int, outcome] {
	return func(yield func(int, outcome) bool) {
		random := rand.New(rand.NewPCG(uint64(n.Run), 0))
		for i := range n.Rows() {
			d := outcome{arm: n.Arms[i%len(n.Arms)], test: i / len(n.Arms) / n.Repeats, repeat: i/len(n.Arms)%n.Repeats + 1}
			d.tokens = 1000 + random.IntN(9000)
			for check := range 3 + d.test%7 {
				passes := random.IntN(10) < 3+(d.test+check)%8
				d.checks = append(d.checks, passes)
				if passes {
					d.passed++
				}
			}
			if !yield(i, d) {
				return
			}
		}
	}
}

// CSV writes the plain table.
func (n Noisy) CSV(w *bufio.Writer) {
	fmt.Fprintln(w, "run,arm,case,repeat,passed,total,tokens")
	for _, d := range n.all() {
		fmt.Fprintf(w, "run-%d,%s,%s,%d,%d,%d,%d\n", n.Run, d.arm, CaseName(d.test), d.repeat, d.passed, len(d.checks), d.tokens)
	}
}

// SkillCreator writes skill-creator's benchmark.json, with each check in words.
func (n Noisy) SkillCreator(w *bufio.Writer) {
	fmt.Fprint(w, `{"metadata": {"executor_model": "synthetic-model"}, "runs": [`)
	for i, d := range n.all() {
		fmt.Fprintf(w, `%s{"eval_id": %d, "configuration": %q, "run_number": %d, "result": {"pass_rate": %.2f, "passed": %d, "total": %d, "tokens": %d}, `,
			Comma(i), d.test, d.arm, d.repeat, float64(d.passed)/float64(len(d.checks)), d.passed, len(d.checks), d.tokens)
		fmt.Fprint(w, `"expectations": [`)
		for check, passes := range d.checks {
			fmt.Fprintf(w, `%s{"text": "The notes name change %d of release %d", "passed": %t, "evidence": %q}`, Comma(check), check, d.test, passes, Prose(60))
		}
		fmt.Fprintln(w, "]}")
	}
	fmt.Fprintln(w, `], "run_summary": {}}`)
}

// Measurement returns a batch for the daemon, with Repeats pairs of each case. It has
// the same score on both arms, so that a test takes any number of batches.
func (n Noisy) Measurement(candidateID string, by contracts.Actor) []byte {
	n.Arms = []string{Baseline}
	text := fmt.Appendf(nil, `{"schema_version": 1, "result_id": "batch-%d", "candidate_id": %q, `+
		`"reviewer": {"actor_id": %q, "provider_lineage": %q}, "pairs": [`, n.Run, candidateID, by.ID, by.Lineage)
	for i, d := range n.all() {
		score := stats.NewRatio(int64(d.passed), int64(len(d.checks)))
		row := func(arm int) string {
			return fmt.Sprintf(`{"row": "%016x%015x%d", "score": "%s", "tokens": %d}`, n.Run, i, arm, score, d.tokens+arm)
		}
		text = fmt.Appendf(text, `%s{"test_id": %q, "baseline": %s, "candidate": %s}`, Comma(i), CaseName(d.test), row(0), row(1))
	}
	return append(text, "]}"...)
}
