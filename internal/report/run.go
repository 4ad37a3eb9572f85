package report

import (
	"cmp"
	"slices"

	"evolve/internal/state"
	"evolve/ledger"
	"evolve/trials"
)

// A Run is what a report on one run is made from.
type Run struct {
	state.RunView // its Candidates have the most recently active first
	Head          ledger.Head
	// Labels, if set, has the user's own names for cases and checks that are stored as digests.
	Labels       map[string]string
	firstReceipt ledger.Ref
	lastReceipt  ledger.Ref
	lateVetoes   map[string][]trials.Veto // by candidate: those recorded after its final decision
}

// Gather reads a run from the state. It reads no receipt, so their number makes
// no difference to it.
func Gather(s *state.State, run state.Run, head ledger.Head) Run {
	r := Run{RunView: s.View(run), Head: head, lateVetoes: map[string][]trials.Veto{}}
	r.firstReceipt, r.lastReceipt, _ = s.ReceiptSpan(run.Run)
	for _, c := range r.Candidates {
		r.lateVetoes[c.ID] = s.LateVetoes(c.Candidate)
	}
	active := func(c state.CandidateView) int64 {
		return max(c.Stamp.Seq, c.LatestPlan().Entry.Seq, c.Latest.Seq)
	}
	slices.SortFunc(r.Candidates, func(a, b state.CandidateView) int { return cmp.Compare(active(b), active(a)) })
	return r
}

// maxExplained is how many candidates get their verdict explained in full.
const maxExplained = 3

// Document explains the run: its verdicts first, then what they rest on. If
// only names a candidate, no other is explained in full.
func (r Run) Document(only string) Document {
	d := Document{title: say("evolve report on %v, run %v", name(r.Contract.Skill), name(r.Run.Run))}
	explained, _ := first(slices.DeleteFunc(slices.Clone(r.Candidates), func(c state.CandidateView) bool {
		return only != "" && c.ID != only
	}), maxExplained)
	for _, c := range explained {
		d.body = append(d.body, r.explain(c)...)
	}
	if len(explained) == 0 {
		d.body = append(d.body, banner{
			tone: neutral, verdict: "NO CANDIDATE", subject: name(r.Contract.Skill),
			summary: say(
				"The run has %v and %v. No change is registered yet.", count(int(r.Drawn), "receipt"), count(r.PatternCount, "pattern")),
		})
	}
	for _, s := range []section{
		r.fixes(explained), r.otherCandidates(explained), r.trials(explained), r.patterns(), r.attempts(), r.attested(explained), r.hashes(explained), r.timeline(),
	} {
		if len(s.blocks) > 0 {
			d.body = append(d.body, s)
		}
	}
	d.footer = []block{
		aside(say("Run %v, as of ledger entry %v, whose hash is the head: %v", name(r.Run.Run), number(int(r.Head.Seq)), name(r.Head.Hash.String()))),
		aside(say("%v recomputes every pattern, plan and decision. Nothing here permits a release: %v", command("evolve validate"), noAuthority())),
	}
	return d
}

func (r Run) explain(c state.CandidateView) []block {
	a := c.Assessment.Relabel(r.Labels)
	verdict := verdictBanner(a)
	if !c.Recorded {
		verdict.tone, verdict.verdict = neutral, undecided
		verdict.summary = say("As things stand, %v would say %v. %v", command("evolve decide"), a.Verdict, verdict.summary)
	}
	if len(r.lateVetoes[c.ID]) > 0 {
		verdict.tone, verdict.summary = bad, say("%v A veto has been recorded since.", verdict.summary)
	}
	blocks := explanation(a, say("%v of %v", name(c.ID), name(c.Skill)), verdict, r.warnings(c))
	if means := trials.CaseMeans(a.Cases); len(means) > 0 {
		blocks = append(blocks, figures{a.Vote, trials.MeanPair(means).Gain().Float(), a.Interval}, caseChart(a))
	}
	return blocks
}

// undecided stands in for a verdict that is not on record.
const undecided = "UNDECIDED"

// warnings are what the ledger holds against a candidate outside its decision.
func (r Run) warnings(c state.CandidateView) (found list) {
	for _, veto := range r.lateVetoes[c.ID] {
		found = append(found, item{bad, say("veto since the decision: %v", vetoWords(c.Assessment, veto))})
	}
	for _, a := range r.Attempts {
		if d := a.Decision; d.Outcome.Verdict == trials.Rejected && d.Run != r.Run.Run && a.Candidate.Digest == c.Digest {
			found = append(found, item{unclear, say("this very version was REJECTED in %v: %v", name(d.Run), names(d.Outcome.Reasons))})
		}
	}
	if plan := c.LatestPlan(); plan.State == state.PlanDeficient {
		found = append(found, item{unclear, say("its latest plan lacks tests: %v", names(plan.Lacks))})
	}
	return found
}

// casesInTerminal is how many cases of one group a terminal shows.
const casesInTerminal = 20

// caseChart plots each group's cases, the worst first.
func caseChart(a trials.Assessment) (all chart) {
	for _, group := range a.Groups {
		s := series{title: group.Title, inTerminal: casesInTerminal}
		for _, c := range group.Cases {
			pt := newPoint(c.ID, trials.MeanPair(c.Pairs), c.Pairs)
			pt.remark = remark(c)
			s.points = append(s.points, pt)
		}
		slices.SortStableFunc(s.points, func(a, b point) int { return cmp.Compare(a.gain, b.gain) })
		if len(s.points) > 0 {
			all = append(all, s)
		}
	}
	return all
}

func remark(c trials.CaseScores) string {
	switch {
	case c.Broken:
		return "veto"
	case len(c.Pairs) == 0 && c.Unscored > 0:
		return "no score"
	case len(c.Pairs) == 0:
		return "not run"
	case c.Suspected:
		return "suspected"
	}
	return ""
}
