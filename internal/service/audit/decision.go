package audit

import (
	"cmp"
	"slices"
	"time"

	"evolve/contracts"
	"evolve/internal/report"
	"evolve/internal/state"
	"evolve/internal/text/plain"
	"evolve/patterns"
	"evolve/trials"
)

// A Decision is one that was recomputed, with the evidence as it stood then.
type Decision struct {
	Entry  int64            `json:"entry"`
	Time   time.Time        `json:"time"`
	RunID  string           `json:"run_id"`
	Skill  string           `json:"target_skill"`
	Digest contracts.Digest `json:"candidate_sha256"`
	report.DecisionJSON
	// LateVetoes were recorded after the decision became final.
	LateVetoes []trials.Veto `json:"late_vetoes,omitempty"`
	Recomputed struct {
		Patterns  []patterns.Pattern `json:"patterns"` // that the candidate cites, or else the one that its acceptance rests on
		Plan      contracts.Digest   `json:"plan_sha256,omitzero"`
		PlanEntry int64              `json:"plan_entry,omitzero"`
	} `json:"recomputed"`
	Attested []Attestation `json:"attested"`

	Assessment trials.Assessment `json:"-"`
}

// An Attestation is evidence that came from outside. A replay shows that it was
// recorded, not that it is true.
type Attestation struct {
	Entry int64  `json:"entry"` // of receipts, or a stretch of a test's pairs, the last
	Kind  string `json:"kind"`
	What  string `json:"what"`
	By    string `json:"by"`
}

// decisionOf explains the decision that state has just taken in.
func decisionOf(st *state.State, c state.Candidate, r state.DecisionRecord) Decision {
	a := st.Assess(c)
	d := Decision{
		Entry: r.Seq, Time: r.Time, RunID: r.Run, Skill: c.Skill, Digest: c.Digest,
		DecisionJSON: report.NewDecisionJSON(a), Assessment: a, Attested: attested(st, c),
	}
	d.Recomputed.Patterns = st.Cited(c)
	plan := st.LeadingPlan(c)
	if len(d.Recomputed.Patterns) == 0 && d.Verdict == trials.ShadowAccepted {
		support, _ := st.Support(c, plan)
		d.Recomputed.Patterns = []patterns.Pattern{support}
	}
	d.Recomputed.Plan, d.Recomputed.PlanEntry = plan.Digest, plan.Entry.Seq
	return d
}

func (d *Decision) addLateVetoes(st *state.State) {
	if c, err := st.Candidate(d.RunID, d.CandidateID); err == nil && d.Final() {
		d.LateVetoes = st.LateVetoes(c)
	}
}

// restingOn returns the plan and the candidate's other sequential tests, whose
// baseline runs may have made its pattern.
func restingOn(c state.Candidate, plan state.Plan) []state.Plan {
	return slices.DeleteFunc(slices.Clone(c.Plans), func(p state.Plan) bool { return p.Entry.Seq != plan.Entry.Seq && !p.Sequential })
}

// attested lists what the candidate's current plan and decision rest on.
func attested(st *state.State, c state.Candidate) (all []Attestation) {
	add := func(s state.Stamp, what, by string) {
		all = append(all, Attestation{Entry: s.Seq, Kind: s.Kind, What: what, By: by})
	}
	add(c.Run.Stamp, "the contract", c.Run.Contract.CreatedBy.String())
	for _, span := range st.Evidence(c.Run).Spans {
		add(state.Stamp{Ref: span.Last, Kind: state.ReceiptKind}, plain.Count(span.Count, "receipt")+", ending here", "their producers")
	}
	add(c.Stamp, "the change, with the digest "+c.Digest.Short(), c.Proposer.String())
	plan := st.LeadingPlan(c)
	if plan.State != state.NoPlan {
		add(plan.Entry, "the cases that the plan was chosen from", "whoever asked for it")
	}
	for _, b := range report.Stretches(st.Batches(restingOn(c, plan)...)) {
		what := report.DescribeBatch(b.Batch)
		if b.Entries > 1 {
			what += ", ending here"
		}
		add(b.Stamp, what, b.By.String())
	}
	for _, t := range st.TrialsOf(c.Digest) {
		if r := t.Result; r != nil {
			add(r.Stamp, "the scores of trial "+t.TrialID+", which come to "+string(r.Outcome.Decision), t.Reviewers().String())
		}
	}
	for digest, subject := range map[contracts.Digest]string{c.Run.Contract.Baseline: "the baseline", c.Digest: "the change"} {
		for _, r := range st.LabRecords(digest) {
			add(r.Stamp, "lab verdict "+r.Request.Verdict+" on "+subject, "evolve-lab "+r.Request.Tool)
		}
	}
	slices.SortFunc(all, func(a, b Attestation) int { return cmp.Compare(a.Entry, b.Entry) })
	return all
}
