package formats

import (
	"cmp"

	"evolve/internal/evals"
)

// An iterationSheet takes the runs of one iteration, from its folders or its benchmark.json.
type iterationSheet struct {
	*sheet
	// prompts are by case. One that differs between a case's runs says where the skill
	// is, and not only what the task is. It is then zero.
	prompts map[string]evals.Fingerprint
}

func newIterationSheet(s *sheet) iterationSheet {
	return iterationSheet{s, map[string]evals.Fingerprint{}}
}

// add takes a run. Its case gets its content in describe, once all the runs have shown theirs.
func (s iterationSheet) add(e *evals.Entry) error {
	if e.Content != (evals.Fingerprint{}) {
		if earlier, seen := s.prompts[e.Name]; seen && earlier != e.Content {
			e.Content = evals.Fingerprint{}
		}
		s.prompts[e.Name], e.Content = e.Content, evals.Fingerprint{}
	}
	return s.Add(e)
}

// describe adds what the runs' benchmark knows, which may be nil. A workspace and its
// benchmark.json then identify the same runs alike.
func (s iterationSheet) describe(benchmark *node) {
	for name, prompt := range s.prompts {
		s.SetContent(name, prompt)
	}
	metadata := benchmark.object("metadata")
	s.Model = cmp.Or(modelIn(metadata), modelIn(benchmark))
	s.When = cmp.Or(momentIn(metadata, "timestamp"), momentIn(benchmark, "timestamp"))
	s.skill = cmp.Or(metadata.word("skill_name"), benchmark.word("skill_name"))
	if s.skill == "<skill-name>" { // what skill-creator writes if it is not told
		s.skill = ""
	}
	s.IdentifyByTime()
}
