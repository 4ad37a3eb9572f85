package report

import (
	"cmp"
	"slices"

	"evolve/internal/state"
	"evolve/trials"
)

// maxExplained is how many candidates get their verdict explained in full.
const maxExplained = 3

// reported returns the candidates that the report is about, the most recently active first.
func (r RunReport) reported() []state.CandidateView {
	return slices.DeleteFunc(slices.Clone(r.Candidates), func(c state.CandidateView) bool { return r.Only != "" && c.ID != r.Only })
}

// ranked puts final decisions first, acceptances before rejections, and undecided candidates last.
func (r RunReport) ranked() []state.CandidateView {
	rank := func(c state.CandidateView) int {
		if !c.Recorded {
			return 3
		}
		return slices.Index([]trials.Verdict{trials.ShadowAccepted, trials.Rejected, trials.NeedsEvidence}, c.Assessment.Verdict)
	}
	all := r.reported()
	slices.SortStableFunc(all, func(a, b state.CandidateView) int { return cmp.Compare(rank(a), rank(b)) })
	return all
}

// explained returns the first few candidates, and the one that is being worked on.
func (r RunReport) explained() (some []state.CandidateView) {
	for i, c := range r.ranked() {
		if i < maxExplained || c.ID == r.Candidates[0].ID {
			some = append(some, c)
		}
	}
	return some
}

func (r RunReport) overview(explained []state.CandidateView) []block {
	t := table{head: []string{"candidate", "decision", "why", "mean score"}}
	for _, c := range r.ranked() {
		s := r.standing(c)
		verdict, tone := s.verdict()
		var mean line
		if means := trials.CaseMeans(s.Cases); len(means) > 0 {
			mean = name(scores(trials.MeanPair(means)))
		}
		t.add(name(c.ID), verdictWord(verdict, tone), s.banner().summary, mean)
	}
	blocks := []block{heading("Every candidate, decided ones first"), t}
	if len(explained) < len(r.Candidates) {
		blocks = append(blocks, aside(say("%v of them are explained below; %v explains any.", len(explained), command("evolve report --candidate-id ID"))))
	}
	return blocks
}
