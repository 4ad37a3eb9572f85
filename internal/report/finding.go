package report

import (
	"math"

	"evolve/trials"
	"evolve/trials/stats"
)

func findingSummary(a trials.Assessment) line {
	basis := say("on these %v, after %v", count(len(a.Cases), "case"), count(a.Runs, "run"))
	if len(a.Cases) == 1 {
		basis = say("on this one case, after %v", count(a.Runs, "run"))
	}
	switch {
	case a.Finding == trials.Better:
		return say("The candidate is better than the baseline %v.", basis)
	case a.Finding == trials.NoWorse:
		return say("The candidate is no worse than the baseline, to within %v, %v.", margin(a.Plan), basis)
	case len(a.Broken) > 0:
		return say("The candidate broke %v. That showed after %v.", casesNamed(a.Broken), count(a.Runs, "run"))
	case a.Finding == trials.Worse:
		return say("The candidate is worse than the baseline %v.", basis)
	case noRoom(a):
		return say("No gain can show %v: the baseline already has full marks in every run.", basis)
	case a.Finding == trials.NoGain && a.Interval != nil && a.Interval.High > 0:
		return say("No gain was shown %v. One of up to %v could still be there.", basis, count(int(math.Ceil(100*a.Interval.High)), "point"))
	case a.Finding == trials.NoGain:
		return say("No gain was shown %v.", basis)
	case a.Runs == 0:
		return say("The test is frozen, and has no runs yet.")
	case len(a.Owed) == 0 && a.RunsToGo > 0:
		return say("Too close to tell %v, and the budget is spent. About %v more might settle it.", basis, number(a.RunsToGo))
	case a.RunsToGo > 0:
		return say("Too early to tell %v. At this rate it needs about %v more.", basis, number(a.RunsToGo))
	case len(a.Owed) == 0 && !a.Final():
		return say("Too close to tell %v, and the budget is spent.", basis)
	}
	return say("Too early to tell %v.", basis)
}

// noRoom reports whether a test has stopped looking for a gain where the baseline left no room for one.
func noRoom(a trials.Assessment) bool {
	stopped := a.Finding == trials.NoGain || a.Finding == trials.Open && len(a.Owed) == 0
	means := trials.CaseMeans(a.Cases)
	return a.Goal == trials.GoalBetter && stopped && len(means) == len(a.Cases) && trials.MeanPair(means).Baseline.Equal(stats.NewRatio(1, 1))
}

func (s standing) facts() (f facts) {
	if !s.Plan.Ready() {
		return nil
	}
	if means := trials.CaseMeans(s.Cases); len(means) > 0 {
		f = append(f, gainFact(trials.MeanPair(means), s.Interval, len(means)))
	}
	f = append(f, s.intervalFacts()...)
	f = append(f, usageFacts(s.Usage)...)
	if s.Runs > 0 {
		f = append(f, fact{"lost runs", lostRuns(s.Assessment)})
	}
	f = append(f, fact{"attempt", attemptWords(s.Plan)})
	switch s.Scope {
	case trials.Unseen:
		f = append(f, fact{"scope", say("unseen: none of these cases was on record before this test")})
	case trials.Seen:
		f = append(f, fact{"scope", say("seen: the edit may have been made to suit these cases")})
	}
	switch {
	case s.Provenance == trials.Checked && s.Finding == "":
		f = append(f, fact{"provenance", say("checked: every result is dated after the plan, and names the version that made it")})
	case s.Provenance == trials.Checked:
		f = append(f, fact{"provenance", say("checked: evolve-lab hashed both versions and made every run itself")})
	case s.Provenance == trials.Asserted:
		f = append(f, fact{"provenance", say("asserted: when the runs were made, and with which skill, is the word of %v", runner(s.Plan))})
	}
	return f
}

// wideForOtherCases is why an interval over cases can include 0 beside a clear verdict.
var wideForOtherCases = fact{"interval", say("includes 0 because it is for other cases like these; the verdict is about these alone")}

// intervalFacts say what kind of interval it is, and why it may seem to disagree with the finding.
func (s standing) intervalFacts() facts {
	if s.Interval == nil {
		return nil
	}
	if !s.Plan.Sequential {
		if s.Interval.Low <= 0 && (s.Finding.Good() || s.Verdict == trials.ShadowAccepted) {
			return facts{wideForOtherCases}
		}
		return nil
	}
	f := facts{{"interval", say("holds however often one looks, which makes it wide")}}
	switch {
	case len(s.Broken) > 0 && s.Interval.High >= 0:
		f = append(f, fact{"", say("it is for all the cases together; a broken case is judged on its own runs")})
	case s.Finding == trials.Better && s.Interval.Low <= 0, s.Because(trials.FoundWorse) && s.Interval.High >= 0:
		f = append(f, fact{"", say("it still includes 0: who is ahead shows sooner than by how much, and the test stops there")})
	case s.Finding == trials.NoWorse && s.Interval.Low <= -s.Plan.Margin.Float():
		f = append(f, fact{"", say("it still includes a fall of %v: the test asks about that fall alone, and so knows sooner", margin(s.Plan))})
	}
	return f
}

func lostRuns(a trials.Assessment) line {
	if a.Lost == (trials.Lost{}) {
		return say("none")
	}
	lost := say("%v of the baseline's and %v of the candidate's never reached the task, or are absent", number(a.Lost.Baseline), number(a.Lost.Candidate))
	if a.VoidRounds > 0 {
		return say("%v; %v void, as an outage", lost, count(a.VoidRounds, "round"))
	}
	return lost
}

func attemptWords(p trials.Plan) line {
	switch {
	case p.Sequential && p.Attempt == 1:
		return say("1, with the goal %v", p.Goal)
	case p.Sequential:
		return say("%v, with the goal %v; each retry has a higher bar", p.Attempt, p.Goal)
	case p.Attempt == 1:
		return say("1 for this skill; luck may pass it at most %v", often(p.Limit))
	}
	return say("%v for this skill; as a retry, luck may pass it at most %v instead of %v", p.Attempt, often(p.Limit), often(p.Alpha))
}
