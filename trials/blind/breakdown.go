package blind

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// result sets the cases, with the reviewers' words, beside a verdict.
func (c *Count) result(v Verdict, evaluator contracts.Actor) *Resolution {
	p := c.packet
	r := &Resolution{
		Status: Resolved, TrialID: p.TrialID, Skill: p.Skill, Condition: p.Condition, Commitment: p.Commitment,
		Evaluator: evaluator, Decision: v.Decision, Veto: v.Veto, Reasons: v.Reasons, Regression: v.Regression,
		Vote: v.Vote, P: v.P.Float(), Panel: v.Panel, Binding: c.sealed.Binding,
		Outcome: OutcomeReport{Enabled: v.OutcomeTrial, Artifacts: map[string]ArtifactBinding{}},
	}
	for i, marks := range c.opening.unblind(c.ballots...) {
		row := CaseResult{CaseID: p.Cases[i].ID, Type: p.Cases[i].Type, Identical: c.opening.Cases[i].Identical}
		if v.Panel == nil {
			row.Opinion = c.opinion(0, i, marks[0])
		} else {
			c.addPanel(&row, i, marks)
		}
		r.Cases = append(r.Cases, row)
		if row.CandidateCritical {
			r.Failures = append(r.Failures, row.failure())
		}
		if r.Outcome.Enabled {
			r.Outcome.addCase(row.CaseID, marks)
		}
	}
	r.total(v.Means)
	return r
}

// opinion returns what one ballot says of one case.
func (c *Count) opinion(ballot, index int, j judged) Opinion {
	var written CaseReview
	if c.reviews[ballot] != nil {
		written = c.reviews[ballot][index]
	}
	words := reveal(Variants[Review]{written.A, written.B}, j.Candidate)
	return Opinion{
		CandidateScore:    cmp.Or(words.Candidate.Score, j.marks.Candidate.number()),
		BaselineScore:     cmp.Or(words.Baseline.Score, j.marks.Baseline.number()),
		CandidateCritical: j.vetoed(), BaselineCritical: j.marks.Baseline.Critical,
		Cost: written.Cost, CandidateOutcome: words.Candidate.Outcome,
		Abstained:      j.marks.Candidate.Score == nil || j.marks.Baseline.Score == nil,
		CandidateNotes: words.Candidate.Notes, BaselineNotes: words.Baseline.Notes,
	}
}

func (m Mark) number() *float64 {
	if m.Score == nil {
		return nil
	}
	return new(m.Score.Float())
}

// addPanel fills in a case that a panel reviewed: each member's opinion, and all of them as one.
func (c *Count) addPanel(row *CaseResult, index int, marks []judged) {
	var scores []trials.Pair
	for _, member := range c.sealed.Panel.Reviewers {
		ballot := indexOfBallot(c.ballots, member)
		if ballot < 0 {
			continue
		}
		j := marks[ballot]
		own := c.opinion(ballot, index, j)
		row.Reviews = append(row.Reviews, SignedOpinion{member, own})
		row.CandidateCritical = row.CandidateCritical || own.CandidateCritical
		row.BaselineCritical = row.BaselineCritical || own.BaselineCritical
		if !own.Abstained {
			scores = append(scores, trials.Pair{Baseline: *j.marks.Baseline.Score, Candidate: *j.marks.Candidate.Score})
		}
	}
	row.Abstained = len(scores) == 0
	if !row.Abstained {
		mean := trials.MeanPair(scores)
		row.BaselineScore, row.CandidateScore = new(rounded(mean.Baseline)), new(rounded(mean.Candidate))
	}
	row.Votes = new(stats.Vote)
	for _, j := range marks {
		if j.counts() {
			row.Votes.Cast(stats.NewRatio(int64(j.preference()), 1))
		}
	}
}

// failure quotes those who vetoed the case.
func (c CaseResult) failure() CriticalFailure {
	grounds := func(o Opinion) string {
		if c.Identical && o.BaselineCritical {
			return cmp.Or(o.BaselineNotes, o.CandidateNotes)
		}
		return o.CandidateNotes
	}
	if c.Reviews == nil {
		return CriticalFailure{c.CaseID, c.Type, grounds(c.Opinion)}
	}
	var notes []string
	for _, review := range c.Reviews {
		if review.CandidateCritical {
			notes = append(notes, strings.TrimSuffix(review.Reviewer.String()+": "+grounds(review.Opinion), ": "))
		}
	}
	return CriticalFailure{c.CaseID, c.Type, strings.Join(notes, "; ")}
}

func (o *OutcomeReport) addCase(id string, marks []judged) {
	list := func(cases *[]string, caught bool) {
		if caught && (len(*cases) == 0 || (*cases)[len(*cases)-1] != id) {
			*cases = append(*cases, id)
		}
	}
	for i, c := range marks {
		baseline, candidate := cmp.Or(c.marks.Baseline.Outcome, &Signals{}), cmp.Or(c.marks.Candidate.Outcome, &Signals{})
		if i == 0 || c.incomplete() { // of a panel, show a member who fell short
			o.Artifacts[id] = ArtifactBinding{
				Baseline: orNull(c.BaselineArtifact), Candidate: orNull(c.CandidateArtifact),
				ObservedBaseline: orNull(baseline.Artifact), ObservedCandidate: orNull(candidate.Artifact),
			}
		}
		list(&o.Incomplete, c.incomplete())
		list(&o.FalseAction, candidate.Action == No)
		list(&o.FalseCorrectness, candidate.Correctness == No)
		list(&o.FalseDiscovery, candidate.Discovery == No)
	}
}

func orNull(d contracts.Digest) *contracts.Digest {
	if d == "" {
		return nil
	}
	return &d
}

func rounded(x stats.Ratio) float64 { return math.Round(x.Float()*1e4) / 1e4 }

func (r *Resolution) total(means Arms[stats.Ratio]) {
	count := func(holds func(CaseResult) bool) (n int) {
		for _, c := range r.Cases {
			if holds(c) {
				n++
			}
		}
		return n
	}
	r.Metrics = Metrics{
		CandidateMean:     rounded(means.Candidate),
		BaselineMean:      rounded(means.Baseline),
		Delta:             rounded(means.Candidate.Sub(means.Baseline)),
		CandidateCritical: len(r.Failures),
		BaselineCritical:  count(func(c CaseResult) bool { return c.BaselineCritical }),
		Cases:             len(r.Cases),
		Abstained:         count(func(c CaseResult) bool { return c.Abstained }),
		Identical:         count(func(c CaseResult) bool { return c.Identical }),
		OutcomeTrial:      r.Outcome.Enabled,
		Incomplete:        len(r.Outcome.Incomplete),
		FalseAction:       len(r.Outcome.FalseAction),
		FalseCorrectness:  len(r.Outcome.FalseCorrectness),
		FalseDiscovery:    len(r.Outcome.FalseDiscovery),
	}
	switch r.Reasons[0] {
	case ReasonCritical:
		r.VetoReason = new(fmt.Sprintf("the candidate failed critically in %d of %d cases", len(r.Failures), len(r.Cases)))
	case ReasonAbsent:
		r.VetoReason = new(fmt.Sprintf("the seal was opened without the marks of %s", r.Panel.Absent))
	case ReasonIncomplete:
		r.VetoReason = new(fmt.Sprintf("in %d of %d cases an outcome is missing, unknown or not of the frozen artifact", r.Metrics.Incomplete, len(r.Cases)))
	case ReasonFalseSignal:
		r.VetoReason = new("the reviewer found the candidate's discovery, action or correctness false")
	}
}
