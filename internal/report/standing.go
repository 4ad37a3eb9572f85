package report

import (
	"slices"

	"evolve/internal/state/lineage"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

// A standing is where one candidate stands. Every report of it takes its verdict from here.
type standing struct {
	trials.Assessment
	subject    line
	unrecorded bool // nobody has asked for the decision on this evidence
	since      list // what has come to light against it since its final decision
	warnings   list
}

// Decision prints a decision in plain words: the finding and what it rests on, then
// the verdict and who must do what. The vetoes are those recorded since it became final.
func Decision(env terminal.Printer, a trials.Assessment, late ...trials.Veto) {
	s := standing{Assessment: a, subject: name(a.CandidateID), since: lateVetoes(late)}
	authority := facts{{"authority", say("%v: this is evidence, not permission to ship", noAuthority())}}
	env.Printf("%s", drawText(env.Paint, slices.Concat(s.top(), s.basis(), []block{s.consequence(), authority})))
}

// Finding prints what a plan's results show, and what that rests on. It prints
// nothing under rules 1, which have no findings.
func Finding(env terminal.Printer, a trials.Assessment) {
	if a.Finding != "" {
		s := standing{Assessment: a, subject: name(a.CandidateID)}
		env.Printf("%s", drawText(env.Paint, slices.Concat(s.top(), s.basis())))
	}
}

// page explains the standing from the top down: the verdict, what follows from it, and then why.
func (s standing) page(more ...fact) []block {
	blocks := append(s.top(), s.consequence())
	if s.Plan.Ready() {
		blocks = slices.Concat(blocks, []block{heading("The evidence")}, s.basis(more...))
	}
	if c := caseChart(s.Assessment); len(c.series) > 0 {
		blocks = append(blocks, c)
	}
	return blocks
}

// verdict is the candidate's one verdict. A decision's own gives way if it is not on record, or no longer stands.
func (s standing) verdict() (string, tone) {
	switch {
	case s.overturned():
		return lineage.Overturned, bad
	case s.unrecorded && s.Verdict == trials.Rejected:
		return lineage.Undecided, bad
	case s.unrecorded:
		return lineage.Undecided, neutral
	case s.Verdict == trials.NeedsEvidence:
		return string(s.Verdict), unclear
	}
	return string(s.Verdict), toneOf(s.Verdict == trials.ShadowAccepted)
}

func (s standing) overturned() bool { return s.Verdict == trials.ShadowAccepted && len(s.since) > 0 }

// overruled reports whether something outweighs the suite's scores, which must then not be shown off.
func (s standing) overruled() bool {
	return s.overturned() || slices.ContainsFunc(s.Vetoes, func(v trials.Veto) bool { return v.Reason != trials.FoundWorse })
}

// findingLeads is false if there is no finding, as under rules 1, or if a veto has overruled it.
func (s standing) findingLeads() bool {
	return s.Finding == trials.Worse || s.Finding != "" && !s.overruled()
}

func (s standing) banner() banner {
	b := banner{subject: s.subject}
	b.verdict, b.tone = s.verdict()
	switch {
	case s.findingLeads():
		b.verdict, b.tone, b.summary = string(s.Finding), unclear, findingSummary(s.Assessment)
		if s.Finding.Final() {
			b.tone = toneOf(s.Finding.Good())
		}
	case s.overturned():
		b.summary = say("The acceptance does not stand: since it was recorded, %v.", s.since[0].text)
	case len(s.Vetoes) > 0:
		b.summary = vetoSummary(s.Assessment)
	default:
		b.summary = voteSummary(s.Assessment)
	}
	return b
}

// top is the banner, then what broke, then what the verdict rests on or lacks.
func (s standing) top() []block {
	faults := slices.Concat(s.since, vetoes(s.Assessment))
	if len(faults) == 1 && !s.findingLeads() && !brokeCases(s.Assessment) {
		faults = nil // the banner has said it
	}
	if s.overturned() {
		return []block{s.banner(), slices.Concat(faults, s.warnings)}
	}
	return []block{s.banner(), slices.Concat(faults, s.warnings, grounds(s.Assessment), openTrials(s.Assessment))}
}

// consequence says what the decision means, and what happens next.
func (s standing) consequence() consequence {
	q := consequence{banner: banner{subject: s.subject}}
	q.summary, q.next = meaning(s.Assessment)
	if s.findingLeads() {
		q.verdict, q.tone = s.verdict()
	}
	switch {
	case s.overturned():
		q.summary = say("Decisions are never rewritten, so the ledger still says %v, but that must not be relied on.", s.Verdict)
		q.next = say("Do not ship this version, or withdraw it if it is in use. An edit that mends the fault is a new candidate.")
	case s.unrecorded && s.Final():
		q.summary = say("No decision on this evidence is on record yet. As things stand, %v would say %v. %v", command("evolve decide"), s.Verdict, q.summary)
		q.next = say("Anyone may run that command, which makes it final.")
	case s.unrecorded:
		q.summary = say("No decision on this evidence is on record yet. %v", q.summary)
	}
	return q
}

// basis is the evidence in pictures and in figures.
func (s standing) basis(more ...fact) (blocks []block) {
	if !s.overruled() {
		if len(s.Trace) > 0 {
			blocks = append(blocks, newEvidencePlot(s.Assessment))
		}
		blocks = append(blocks, measuredFigures(s.Assessment))
	}
	return append(blocks, append(s.facts(), more...))
}

func measuredFigures(a trials.Assessment) figures {
	means := trials.CaseMeans(a.Cases)
	f := figures{gain: trials.MeanPair(means).Gain().Float(), interval: a.Interval}
	for _, mean := range means {
		f.moved.Cast(mean.Gain())
	}
	return f
}
