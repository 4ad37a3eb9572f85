package synth

import (
	"bufio"
	"fmt"
	"iter"
	"strings"
)

// Repeats is how often each case is run on each arm.
const Repeats = 3

// The arms, by names that evolve knows.
const (
	Baseline  = "baseline"
	Candidate = "candidate"
)

// Results are one run of an eval. The first three cases always pass; of the others'
// four checks, the baseline passes up to two and the candidate three or four.
type Results struct {
	Run   string
	Cases int
	Arms  []string
}

// Rows returns how many rows there are.
func (r Results) Rows() int { return len(r.Arms) * r.Cases * Repeats }

type row struct {
	arm                  string
	test, repeat, passed int
}

func (r Results) all() iter.Seq2[int, row] {
	return func(yield func(int, row) bool) {
		for i := range r.Rows() {
			w := row{arm: r.Arms[i%len(r.Arms)], test: i / len(r.Arms) / Repeats, repeat: i/len(r.Arms)%Repeats + 1}
			luck := w.test*7 + w.repeat*w.test/3
			switch {
			case w.test < 3:
				w.passed = 4
			case w.arm == Candidate:
				w.passed = 3 + luck%2
			default:
				w.passed = luck % 3
			}
			if !yield(i, w) {
				return
			}
		}
	}
}

// Prose returns about size bytes of text that needs no escaping in JSON or XML.
func Prose(size int) string {
	const sentence = "Name each breaking change first, and then say how to upgrade. "
	return strings.Repeat(sentence, size/len(sentence)+1)
}

// CSV writes the plain table.
func (r Results) CSV(w *bufio.Writer) {
	fmt.Fprintln(w, "run,arm,case,repeat,passed,total,model,tokens")
	for i, row := range r.all() {
		fmt.Fprintf(w, "%s,%s,task-%d,%d,%d,4,synthetic-model,%d\n", r.Run, row.arm, row.test, row.repeat, row.passed, 1800+i%400)
	}
}

// JSONLines writes the plain table with scores of full precision.
func (r Results) JSONLines(w *bufio.Writer) {
	for i, row := range r.all() {
		fmt.Fprintf(w, `{"arm": %q, "case": "task-%d", "repeat": %d, "score": %v}`+"\n",
			row.arm, row.test, row.repeat, float64(row.passed)/5+1/float64(i+7))
	}
}

// Promptfoo writes promptfoo's summary, with a prompt for each arm.
func (r Results) Promptfoo(w *bufio.Writer) {
	fmt.Fprintf(w, `{"evalId": %q, "results": {"version": 3, "results": [`, r.Run)
	output := Prose(1000)
	for i, row := range r.all() {
		fmt.Fprintf(w, `%s{"testIdx": %d, "promptIdx": %d, "provider": {"id": "synthetic"}, "prompt": {"label": %q}, `+
			`"testCase": {"description": "task-%d"}, "success": %t, "score": %v, "gradingResult": {"pass": %[6]t}, "response": {"output": %[8]q}}`+"\n",
			Comma(i), i/len(r.Arms), i%len(r.Arms), row.arm, row.test, row.passed == 4, float64(row.passed)/4, output)
	}
	fmt.Fprintln(w, "]}}")
}

// SkillCreator writes skill-creator's benchmark.json.
func (r Results) SkillCreator(w *bufio.Writer) {
	fmt.Fprint(w, `{"metadata": {"executor_model": "synthetic-model"}, "runs": [`)
	for i, row := range r.all() {
		fmt.Fprintf(w, `%s{"eval_id": %d, "configuration": %q, "run_number": %d, "result": {"pass_rate": %v, "passed": %d, "total": 4}}`+"\n",
			Comma(i), row.test, row.arm, row.repeat, float64(row.passed)/4, row.passed)
	}
	fmt.Fprintln(w, `], "run_summary": {}}`)
}

// Comma returns what goes before the ith element of a JSON array.
func Comma(i int) string {
	if i == 0 {
		return ""
	}
	return ","
}

// Transcript returns a writer of the nth Claude Code conversation, which loads the skill.
func Transcript(n, turns int, skill string) func(*bufio.Writer) {
	return func(w *bufio.Writer) {
		const line = `{"type": %q, "uuid": "u-%d-%d-%[1]s", "sessionId": "s-%[2]d", "timestamp": "2026-01-05T10:00:00Z", "message": {%[4]s}}` + "\n"
		output := Prose(2000)
		for turn := range turns {
			tool := "Read"
			if turn == 0 {
				tool = "Skill"
			}
			fmt.Fprintf(w, line, "assistant", n, turn, fmt.Sprintf(`"id": "m-%d", "model": "synthetic-model", "usage": {"output_tokens": 40}, `+
				`"content": [{"type": "tool_use", "id": "t-%[1]d", "name": %q, "input": {"skill": %q}}]`, turn, tool, skill))
			fmt.Fprintf(w, line, "user", n, turn, fmt.Sprintf(`"content": [{"type": "tool_result", "tool_use_id": "t-%d", "content": %q}]`, turn, output))
		}
	}
}
