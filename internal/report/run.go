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
	// Labels, if set, has the user's own names for cases that are stored as digests.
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
		plan, _ := c.Plan()
		decision, _ := c.Decision()
		return max(c.Stamp.Seq, plan.Seq, decision.Seq)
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
				"The run has %v and %v. No change is registered yet.", count(int(r.Receipts), "receipt"), count(len(r.Patterns), "pattern")),
		})
	}
	for _, s := range []section{
		r.otherCandidates(explained), r.trials(explained), r.patterns(), r.attempts(), r.attested(explained), r.hashes(explained), r.timeline(),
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
	a := relabel(c.Assessment, r.Labels)
	top := verdictBanner(a)
	top.subject = say("%v of %v", name(c.ID), name(c.Skill))
	if !c.Recorded {
		top.tone, top.verdict = neutral, undecided
		top.summary = say("%v As things stand, %v would say %v.", top.summary, command("evolve decide"), a.Verdict)
	}
	if len(r.lateVetoes[c.ID]) > 0 {
		top.tone, top.summary = bad, say("%v A veto has been recorded since.", top.summary)
	}
	blocks := []block{top, slices.Concat(r.warnings(c), reasons(a)), figures{a.Vote, a.MeanGain.Float(), a.Interval}, decisionFacts(a)}
	if _, cases := meanScores(a); cases > 0 {
		blocks = append(blocks, phaseChart(a))
	}
	return blocks
}

// relabel returns a copy of a in which the cases go by their labels. A label
// that is taken already would mix two cases up, so that case keeps its id.
func relabel(a trials.Assessment, labels map[string]string) trials.Assessment {
	a.Cases, a.Owed, a.Vetoes = slices.Clone(a.Cases), slices.Clone(a.Owed), slices.Clone(a.Vetoes)
	shown, taken := map[string]string{}, map[string]bool{}
	for i, c := range a.Cases {
		if label := labels[c.ID]; label != "" && !taken[label] {
			a.Cases[i].ID, shown[c.ID], taken[label] = label, label, true
		}
	}
	for i, o := range a.Owed {
		a.Owed[i].TestID = cmp.Or(shown[o.TestID], o.TestID)
	}
	for i, v := range a.Vetoes {
		a.Vetoes[i].Subject = cmp.Or(shown[v.Subject], v.Subject)
	}
	return a
}

// undecided stands in for a verdict that is not on record.
const undecided = "UNDECIDED"

// warnings are what the ledger holds against a candidate outside its decision.
func (r Run) warnings(c state.CandidateView) (found list) {
	for _, veto := range r.lateVetoes[c.ID] {
		found = append(found, item{bad, say("veto since the decision: %v", vetoWords(c.Assessment, veto))})
	}
	for _, a := range r.Attempts {
		if d := a.Decision; d != nil && d.Outcome.Verdict == trials.Rejected && d.Run != r.Run.Run && a.Candidate.Digest == c.Digest {
			found = append(found, item{unclear, say("this very version was REJECTED in %v: %v", name(d.Run), names(d.Outcome.Reasons))})
		}
	}
	if plan, planned := c.Plan(); planned && !plan.Outcome.Ready() {
		found = append(found, item{unclear, say("its latest plan lacks tests: %v", names(plan.Outcome.Reasons))})
	}
	return found
}

// phaseChart plots each phase's cases, the worst first.
func phaseChart(a trials.Assessment) (all chart) {
	add := func(title string, pairsOf func(trials.CaseResult) (pairs []trials.Pair, belongs bool)) {
		s := series{title: title, inTerminal: trials.MaxDefaultCases}
		for _, c := range a.Cases {
			if pairs, belongs := pairsOf(c); belongs {
				pt := newPoint(c.ID, trials.MeanPair(pairs), pairs)
				pt.remark = remark(a, c, pairs)
				s.points = append(s.points, pt)
			}
		}
		slices.SortStableFunc(s.points, func(a, b point) int { return cmp.Compare(a.gain, b.gain) })
		if len(s.points) > 0 {
			all = append(all, s)
		}
	}
	planned := func(title string, phase trials.Phase, kind trials.Kind) {
		add(title, func(c trials.CaseResult) ([]trials.Pair, bool) { return c.Pairs[phase], c.Kind == kind })
	}
	planned("Initial phase: targeted", trials.InitialPhase, trials.Targeted)
	planned("Initial phase: preservation", trials.InitialPhase, trials.Preservation)
	planned("Confirmation phase: fresh", trials.ConfirmationPhase, trials.Confirmation)
	planned("Confirmation phase: preservation", trials.ConfirmationPhase, trials.Preservation)
	add("Extra pairs, to check a fall", func(c trials.CaseResult) ([]trials.Pair, bool) { return c.Extra, len(c.Extra) > 0 })
	return all
}

func remark(a trials.Assessment, c trials.CaseResult, pairs []trials.Pair) string {
	vetoes := func(reason string) bool { return slices.Contains(a.Vetoes, trials.Veto{Reason: reason, Subject: c.ID}) }
	switch {
	case len(pairs) == 0:
		return "not run"
	case vetoes(trials.AttributableRegression) || vetoes(trials.PreservationRegression):
		return "veto"
	case c.Suspected:
		return "suspected"
	}
	return ""
}
