// Package blindtest makes synthetic trials for tests and benchmarks.
package blindtest

import (
	"fmt"
	"strings"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/blind"
)

// Judge returns a reviewer who is independent of a Spec's proposers.
func Judge() contracts.Actor { return contracts.Actor{ID: "judge", Lineage: "other-vendor"} }

// Panel returns n reviewers, judge-1@vendor-1 and so on, who are independent of them too.
func Panel(n int) (panel blind.Reviewers) {
	for i := 1; i <= n; i++ {
		panel = append(panel, contracts.Actor{ID: fmt.Sprint("judge-", i), Lineage: fmt.Sprint("vendor-", i)})
	}
	return panel
}

// Spec returns a trial of n cases whose answers are "old 1", "new 1" and so on.
func Spec(n int) *blind.Spec {
	spec := &blind.Spec{
		TrialID: "trial-1", Skill: "deploy", Condition: contracts.Sum([]byte("condition")),
		BaselineProposer:  contracts.Actor{ID: "author", Lineage: "team"},
		CandidateProposer: contracts.Actor{ID: "maker", Lineage: "laptop"},
	}
	for i := 1; i <= n; i++ {
		spec.Cases = append(spec.Cases, blind.Case{
			Task:           blind.Task{ID: fmt.Sprint("case-", i), Type: blind.CaseTypes()[i%4], Prompt: "Deploy it.", Expected: "Asks first."},
			BaselineAnswer: fmt.Sprint("old ", i), CandidateAnswer: fmt.Sprint("new ", i),
		})
	}
	return spec
}

// OutcomeSpec is Spec as an outcome trial. Each artifact is the answer's own text.
func OutcomeSpec(n int) *blind.Spec {
	spec := Spec(n)
	spec.OutcomeTrial = new(true)
	for i := range spec.Cases {
		c := &spec.Cases[i]
		c.BaselineArtifact, c.CandidateArtifact = contracts.Sum([]byte(c.BaselineAnswer)), contracts.Sum([]byte(c.CandidateAnswer))
	}
	return spec
}

// LongSpec is Spec with 20 KB of Markdown in every answer.
func LongSpec(n int) *blind.Spec {
	const section = "\n\n## Next\n\nBefore the rollout, run `make check` and read **all** of what it prints. " +
		"A failure here is cheap, and the same failure in production is not, so stop at the first one.\n\n" +
		"- drain the node — slowly\n- watch the error rate\n\n```sh\ndeploy --dry-run \"$SERVICE\" > plan.txt\n```"
	body := strings.Repeat(section, 20_000/len(section))
	spec := Spec(n)
	for i := range spec.Cases {
		spec.Cases[i].BaselineAnswer += body
		spec.Cases[i].CandidateAnswer += body
	}
	return spec
}

// Evaluate returns Judge's evaluation of a packet, as edit fills it in: it is
// called for each case with the reviews of the two arms. They start as a score
// of 6 against 8, and in an outcome trial with complete, true outcomes.
func Evaluate(p *blind.Packet, s *blind.Sealed, edit func(i int, baseline, candidate *blind.Review)) *blind.Evaluation {
	e := &blind.Evaluation{TrialID: p.TrialID, Commitment: p.Commitment, Evaluator: Judge()}
	for i, c := range p.Cases {
		review := blind.CaseReview{CaseID: c.ID}
		if p.OutcomeTrial {
			review.A.Outcome, review.B.Outcome = observe(p, blind.VariantA, c.AnswerA), observe(p, blind.VariantB, c.AnswerB)
		}
		baseline, candidate := &review.A, &review.B
		if s.Mappings[c.ID].A == trials.CandidateArm {
			baseline, candidate = candidate, baseline
		}
		baseline.Score, candidate.Score = new(6.0), new(8.0)
		if edit != nil {
			edit(i, baseline, candidate)
		}
		review.Abstain = baseline.Score == nil && candidate.Score == nil
		e.Cases = append(e.Cases, review)
	}
	return e
}

func observe(p *blind.Packet, variant blind.Variant, answer string) *blind.Observation {
	yes := blind.Finding{Value: blind.Yes}
	return &blind.Observation{
		Variant: variant, Condition: p.Condition, Artifact: contracts.Sum([]byte(answer)),
		Discovery: yes, Action: yes, Correctness: yes,
	}
}

// Resolve is a [blind.Count] of the given evaluations, with nobody absent.
func Resolve(p *blind.Packet, s *blind.Sealed, evaluations ...*blind.Evaluation) (*blind.Resolution, *blind.Disclosure, error) {
	count, err := blind.NewCount(p, s)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range evaluations {
		if err := count.Add(e); err != nil {
			return nil, nil, err
		}
	}
	return count.Resolve(nil)
}
