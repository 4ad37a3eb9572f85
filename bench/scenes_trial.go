//go:build unix

package main

import (
	"bufio"
	"fmt"

	"evolve/bench/synth"
)

func trial(s *stage, n int) {
	kinds, text := []string{"comprehension", "persistence", "stop", "topic-switch"}, synth.Prose(2000)
	for i := range n {
		name := fmt.Sprintf("%s-%d.md", kinds[i%len(kinds)], i)
		s.writef("prompts/"+name, "Write the notes of release %d.", i)
		s.writef("old/"+name, "- %s", text)
		s.writef("new/"+name, "+ %s", text)
	}
	s.note("trial create-packet --html", s.run("evolve trial create-packet --prompts prompts --baseline old --candidate new --target-skill %s "+
		"--candidate-proposer maker@laptop --packet-out packet.json --sealed-out sealed.json --html review.html", theSkill))
	s.review()
	s.note("trial resolve", s.run("evolve trial resolve --packet packet.json --sealed sealed.json --evaluation evaluation.json --json"))
	expect(s.bench, "wins in the trial", s.reply().Wins, n)
}

// A mark is the score of an answer: high if it starts with a plus.
type mark int

func (m *mark) UnmarshalText(answer []byte) error {
	*m = 5
	if len(answer) > 0 && answer[0] == '+' {
		*m = 9
	}
	return nil
}

// review evaluates packet.json from its answers alone.
func (s *stage) review() {
	var packet struct {
		Trial      string `json:"trial_id"`
		Commitment string `json:"packet_sha256"`
		Cases      []struct {
			ID string `json:"case_id"`
			A  mark   `json:"variant_a_answer"`
			B  mark   `json:"variant_b_answer"`
		} `json:"cases"`
	}
	s.decode("packet.json", &packet)
	s.write("evaluation.json", func(w *bufio.Writer) {
		fmt.Fprintf(w, `{"trial_id": %q, "packet_sha256": %q, "evaluator": {"actor_id": "judge", "provider_lineage": "synthetic"}, "case_evaluations": [`,
			packet.Trial, packet.Commitment)
		for i, c := range packet.Cases {
			fmt.Fprintf(w, `%s{"case_id": %q, "variant_a": {"score": %d}, "variant_b": {"score": %d}}`, synth.Comma(i), c.ID, c.A, c.B)
		}
		fmt.Fprint(w, "]}")
	})
}
