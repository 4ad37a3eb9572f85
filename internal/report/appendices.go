package report

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/internal/state"
)

// attested lists what came from outside, and on whose word.
func (r RunReport) attested(candidates []state.CandidateView) section {
	t := table{head: []string{"what", "said by"}}
	actor := func(a contracts.Actor) line { return name(a.String()) }
	t.add(say("the contract of %v", name(r.Run.Run)), actor(r.Contract.CreatedBy))
	if r.Receipts > 0 {
		t.add(say("%v", count(int(r.Receipts), "receipt")), say("their producers"))
	}
	labRows(&t, say("the baseline"), r.Lab)
	for _, c := range candidates {
		t.add(say("%v, as a change of %v", name(c.ID), name(c.Skill)), actor(c.Proposer))
		for _, b := range Stretches(c.Batches) {
			where := say("in entry %v", b.Seq)
			if b.Entries > 1 {
				where = say("in %v entries up to entry %v", b.Entries, b.Seq)
			}
			t.add(say("%v, %v", DescribeBatch(b.Batch), where), actor(b.By))
		}
		for _, trial := range c.Trials {
			if trial.Result != nil {
				for _, reviewer := range trial.Reviewers() {
					t.add(say("the scores of trial %v", name(trial.TrialID)), actor(reviewer))
				}
			}
		}
		labRows(&t, name(c.ID), c.Lab)
	}
	return tabled("Attested, not proved", t, aside(say("The ledger shows that these were recorded and have not changed since. "+
		"It cannot show that they are true, or who an actor really is. Verdicts, plans and patterns are computed from them.")))
}

func labRows(t *table, subject line, records []state.LabRecord) {
	for _, record := range records {
		findings, blocking := 0, []string{}
		for _, f := range record.Request.Findings {
			findings += f.Count
			if f.Blocking && !slices.Contains(blocking, f.RuleID) {
				blocking = append(blocking, f.RuleID)
			}
		}
		what := say("lab verdict %v on %v, with %v", name(record.Request.Verdict), subject, count(findings, "finding"))
		if len(blocking) > 0 {
			what = say("%v; blocking: %v", what, names(blocking))
		}
		t.add(what, name("evolve-lab "+record.Request.Tool))
	}
}

func (r RunReport) hashes(candidates []state.CandidateView) section {
	t := table{head: []string{"content", "SHA-256"}}
	add := func(what line, digest contracts.Digest) {
		if digest != "" {
			t.add(what, name(digest))
		}
	}
	add(say("contract"), r.Digest)
	add(say("baseline skill"), r.Contract.Baseline)
	for _, c := range candidates {
		add(name(c.ID), c.Digest)
		add(say("its plan"), cmp.Or(c.Assessment.Plan.Digest, c.LatestPlan().Digest))
		for _, trial := range c.Trials {
			add(say("packet of %v", name(trial.TrialID)), trial.Seal.Request.Commitment)
		}
	}
	return tabled("Content hashes", t)
}
