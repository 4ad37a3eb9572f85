package report

import (
	"cmp"
	"fmt"
	"slices"

	"evolve/contracts"
	"evolve/internal/state"
)

// tabled returns a section that holds a table and its notes, or nothing if the
// table is empty.
func tabled(title string, t table, notes ...block) section {
	if len(t.rows) == 0 {
		return section{}
	}
	return section{title, append([]block{t}, notes...)}
}

func (t *table) add(cells ...line) { t.rows = append(t.rows, cells) }

func (r Run) otherCandidates(explained []state.CandidateView) section {
	t := table{head: []string{"candidate", "version", "verdict", "reasons"}}
	for _, c := range r.Candidates {
		if slices.ContainsFunc(explained, func(e state.CandidateView) bool { return e.ID == c.ID }) {
			continue
		}
		if c.Recorded {
			t.add(name(c.ID), name(c.Digest.Short()), say("%v", c.Assessment.Verdict), names(c.Assessment.Reasons))
		} else {
			t.add(name(c.ID), name(c.Digest.Short()), say(undecided), nil)
		}
	}
	return tabled("Other candidates in this run", t, aside(say("%v explains one of them.", command("evolve report --candidate-id ID"))))
}

func (r Run) trials(candidates []state.CandidateView) section {
	t := table{head: []string{"trial", "candidate", "verdict", "vote", "score of 10"}}
	notes := []block{aside(say("A trial can veto a candidate. It does not replace the test."))}
	for _, c := range candidates {
		for _, trial := range c.Trials {
			id := name(trial.TrialID)
			if trial.Seal.Run != r.Run.Run {
				id = say("%v in %v", id, name(trial.Seal.Run))
			}
			if trial.Result == nil {
				t.add(id, name(c.ID), say("sealed, not resolved"), nil, nil)
				continue
			}
			v := trial.Result.Outcome
			if v.Panel != nil {
				notes = append(notes, aside(say("The panel of %v: %v.", id, v.Panel.Agreement.String())))
			}
			t.add(id, name(c.ID), say("%v: %v", v.Decision, names(v.Reasons)), say("%v; %v", Tally(v.Vote), Chance(v.P)),
				say("%v", fmt.Sprintf("%.1f → %.1f", v.Means.Baseline.Float(), v.Means.Candidate.Float())))
		}
	}
	return tabled("Blind trials", t, notes...)
}

func (r Run) attempts() section {
	t := table{head: []string{"attempt", "goal", "candidate", "run", "runs by", "bar", "outcome"}}
	for _, a := range slices.Backward(r.Attempts) {
		t.add(say("%v", a.Plan.Attempt), say("%v", a.Goal), name(a.Candidate.ID), name(a.Entry.Run), runner(a.Plan.Plan),
			say("%v", evidence(a.Limit.Inverse().Float())), attemptOutcome(a))
	}
	return tabled("Every attempt on this skill", t, aside(say("Newest first, from any run. Each retry must meet a higher bar, until a change proves better.")))
}

func attemptOutcome(a state.AttemptView) line {
	outcome := say(undecided)
	switch d := a.Decision.Outcome; {
	case len(d.Vetoes) > 0:
		outcome = say("%v: %v", d.Verdict, names(d.Reasons))
	case d.Verdict != "":
		outcome = say("%v: %v", d.Verdict, Tally(d.Vote))
	}
	if a.Finding != "" {
		return say("%v; %v", a.Finding, outcome)
	}
	return outcome
}

// attested lists what came from outside, and on whose word.
func (r Run) attested(candidates []state.CandidateView) section {
	t := table{head: []string{"what", "said by"}}
	actor := func(a contracts.Actor) line { return name(a.String()) }
	t.add(say("the contract of %v", name(r.Run.Run)), actor(r.Contract.CreatedBy))
	t.add(say("%v", count(int(r.Receipts), "receipt")), say("their producers"))
	labRows(&t, say("the baseline"), r.Lab)
	for _, c := range candidates {
		t.add(say("%v, as a change of %v", name(c.ID), name(c.Skill)), actor(c.Proposer))
		for _, b := range c.Batches {
			t.add(say("%v, in entry %v", DescribeBatch(b), b.Seq), actor(b.By))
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

func (r Run) hashes(candidates []state.CandidateView) section {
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

func (r Run) timeline() section {
	t := table{head: []string{"entry", "time (UTC)", "kind", "about", "hash"}}
	about, receipts := r.subjects(), r.Receipts > 0
	for _, e := range slices.Backward(r.Timeline) {
		if receipts && e.Seq < r.lastReceipt.Seq {
			receipts = false
			t.add(say("%v–%v", r.firstReceipt.Seq, r.lastReceipt.Seq), nil, say(state.ReceiptKind),
				say("%v; the hash is the last one's", count(int(r.Receipts), "receipt")), name(r.lastReceipt.Hash.Short()))
		}
		t.add(say("%v", e.Seq), say("%v", e.Time.UTC().Format("2006-01-02 15:04:05")), say("%v", e.Kind), about[e.Seq], name(e.Hash.Short()))
	}
	return tabled("Timeline", t)
}

// subjects says what each entry is about, by its number.
func (r Run) subjects() map[int64]line {
	about := map[int64]line{r.Seq: name(r.Run.Run)}
	for _, c := range r.Candidates {
		about[c.Stamp.Seq] = name(c.ID)
		for _, plan := range c.Plans {
			about[plan.Entry.Seq] = say("%v: %v", name(c.ID), plan.Status())
		}
		for _, b := range c.Batches {
			about[b.Seq] = say("%v: %v", name(c.ID), count(b.Pairs, "pair"))
		}
		for _, d := range c.Decisions {
			about[d.Seq] = say("%v: %v", name(c.ID), d.Outcome.Verdict)
		}
		for _, trial := range c.Trials {
			about[trial.Seal.Seq] = name(trial.TrialID)
			if trial.Result != nil {
				about[trial.Result.Seq] = say("%v: %v", name(trial.TrialID), trial.Result.Outcome.Decision)
			}
		}
	}
	return about
}
