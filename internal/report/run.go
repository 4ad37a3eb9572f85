package report

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/internal/evals/words"
	"evolve/internal/state"
	"evolve/internal/state/lineage"
	"evolve/ledger"
	"evolve/trials"
)

// A RunReport is what a report on one run is made from.
type RunReport struct {
	state.RunView // its Candidates have the most recently active first
	Head          ledger.Head
	// Only, if set, is the one candidate to report on.
	Only string
	// Labels, if set, has the user's own names for cases and checks that are stored as digests.
	Labels      words.Book
	ownReceipts state.Span
	since       map[string]objections // by candidate
}

// objections are what the ledger has learnt against a candidate's content since its final decision.
type objections struct {
	vetoes     []trials.Veto
	rejectedIn []string // other runs
}

// Gather reads a run from the state. It reads no receipt, so their number makes
// no difference to it.
func Gather(s *state.State, run state.Run, head ledger.Head) RunReport {
	r := RunReport{RunView: s.View(run), Head: head, ownReceipts: s.ReceiptSpan(run.Run), since: map[string]objections{}}
	for _, c := range r.Candidates {
		r.since[c.ID] = objections{s.LateVetoes(c.Candidate), rejectedSince(s, c.Candidate)}
	}
	active := func(c state.CandidateView) int64 {
		return max(c.Stamp.Seq, c.LatestPlan().Entry.Seq, c.Latest.Seq)
	}
	slices.SortFunc(r.Candidates, func(a, b state.CandidateView) int { return cmp.Compare(active(b), active(a)) })
	return r
}

// Document explains the run: its verdicts first, then what they rest on.
func (r RunReport) Document() Document {
	explained := r.explained()
	var d Document
	d.title, d.intro = r.opening(explained)
	if r.Only == "" && len(r.Candidates) > 1 {
		d.body = r.overview(explained)
	}
	for _, c := range explained {
		d.body = append(d.body, r.standing(c).page(r.versions(c))...)
	}
	if len(explained) == 0 {
		summary := say("The run has %v and %v. No change is registered yet.", count(int(r.Drawn), "receipt"), count(r.PatternCount, "pattern"))
		d.body = append(d.body, banner{tone: neutral, verdict: "NO CANDIDATE", subject: name(r.Contract.Skill), summary: summary})
	}
	sections := []section{r.fixes(explained), r.trials(explained), r.attempts()}
	appendices := []section{r.patterns(), r.attested(explained), r.hashes(explained), r.timeline()}
	if len(explained) == 0 { // then the patterns are all that there is to read
		sections, appendices = append(sections, appendices[0]), appendices[1:]
	}
	for i, s := range slices.Concat(sections, appendices) {
		switch {
		case len(s.blocks) == 0:
		case i < len(sections):
			d.body = append(d.body, s)
		default:
			d.body = append(d.body, appendix(s))
		}
	}
	d.footer = []block{
		aside(say("Run %v, as of ledger entry %v, whose hash is the head: %v", name(r.Run.Run), number(int(r.Head.Seq)), name(r.Head.Hash.String()))),
		aside(say("%v recomputes every pattern, plan and decision. Nothing here permits a release: %v", command("evolve validate"), noAuthority())),
	}
	return d
}

// opening says what was compared.
func (r RunReport) opening(explained []state.CandidateView) (title, intro line) {
	skill, baseline := name(r.Contract.Skill), "the version before"
	if r.Contract.Baseline == contracts.NoSkill {
		baseline = "no skill at all"
	}
	const tested = "This is a test of %v, a set of instructions for an AI agent: %v against %v (the baseline). " + howItWasTested
	switch {
	case len(explained) == 0:
		return say("%v: no edit to compare yet", skill), nil
	case len(explained) > 1:
		edits := count(len(r.Candidates), "edit")
		return say("%v: %v, each against %v", skill, edits, baseline), say(tested, skill, "each of "+edits+" (the candidates)", baseline)
	}
	c := explained[0]
	if c.Upgrade != (trials.Upgrade{}) {
		from, to := name(c.Upgrade.From), name(c.Upgrade.To)
		return say("%v: on %v against %v", skill, to, from), say(tested, skill, say("on the model %v (the candidate)", to), from)
	}
	return say("%v: the edit %v against %v", skill, name(c.ID), baseline), say(tested, skill, "an edit of it (the candidate)", baseline)
}

// versions names exactly what was compared.
func (r RunReport) versions(c state.CandidateView) fact {
	version := func(digest contracts.Digest, commit string) line {
		switch {
		case digest == contracts.NoSkill:
			return say("no skill")
		case digest == "":
			return say("a baseline whose files are not on record")
		case commit != "":
			return say("the files with the hash %v, from commit %v", name(digest.Short()), name(shortCommit(commit)))
		}
		return say("the files with the hash %v", name(digest.Short()))
	}
	commits := c.Assessment.Plan.Commits
	return fact{"compared", say("%v, against %v", version(c.Digest, commits.Candidate), version(r.Contract.Baseline, commits.Baseline))}
}

func (r RunReport) standing(c state.CandidateView) standing {
	s := standing{
		Assessment: c.Assessment.Relabel(r.Labels.Case),
		subject:    say("%v of %v", name(c.ID), name(c.Skill)),
		unrecorded: !c.Recorded,
		since:      lateVetoes(r.since[c.ID].vetoes),
	}
	for _, run := range r.since[c.ID].rejectedIn {
		s.since = append(s.since, item{bad, say("this very version has failed another test, in %v", name(run))})
	}
	for _, a := range r.Attempts {
		d := a.Decision
		elsewhere := d.Run != r.Run.Run && !slices.Contains(r.since[c.ID].rejectedIn, d.Run)
		if elsewhere && d.Outcome.Verdict == trials.Rejected && a.Candidate.Digest == c.Digest {
			s.warnings = append(s.warnings, item{unclear, say("this very version failed another test, in %v: %v", name(d.Run), names(d.Outcome.Reasons))})
		}
	}
	if plan := c.LatestPlan(); plan.State == state.PlanDeficient {
		s.warnings = append(s.warnings, item{unclear, say("its latest plan lacks tests: %v", names(plan.Lacks))})
	}
	return s
}

// rejectedSince returns the other runs whose results overturn a candidate's acceptance.
func rejectedSince(s *state.State, c state.Candidate) (runs []string) {
	if c.Latest.Outcome.Verdict != trials.ShadowAccepted {
		return nil
	}
	for _, objection := range lineage.StandingOf(s, c.Digest).Against {
		if objection.RunID != c.Run.Run && len(objection.Reasons) > 0 {
			runs = append(runs, objection.RunID)
		}
	}
	return runs
}
