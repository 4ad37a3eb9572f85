package seqplan

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// A Plan freezes the goal, the cases in their drawn order and the bar, before any
// result exists.
type Plan struct {
	SchemaVersion int             `json:"schema_version"`
	ID            string          `json:"plan_id,omitzero"` // from the hash of all the rest
	CandidateID   string          `json:"candidate_id"`
	Number        int             `json:"number"` // among the candidate's plans
	Goal          trials.Goal     `json:"goal"`
	Margin        stats.Ratio     `json:"margin"`
	Alpha         stats.Ratio     `json:"max_false_accept"`
	Attempt       int             `json:"attempt"`
	Bar           stats.Ratio     `json:"bar"`
	Runner        contracts.Actor `json:"by,omitzero"`
	Independent   bool            `json:"independent"`
	Scope         trials.Scope    `json:"scope"`
	Repeats       int             `json:"repeats,omitzero"`
	trials.Commits

	Tests       []trials.Test               `json:"tests"`
	MustKeep    []string                    `json:"must_keep"`
	BrokeBefore []string                    `json:"broke_before"`
	Known       map[string]sequential.Known `json:"known"` // by test id

	Digest contracts.Digest `json:"plan_sha256,omitzero"` // of all the rest, with the id
}

// A Past is what the ledger knows when a plan is made.
type Past interface {
	// Plans counts those that the candidate has had.
	Plans() int
	// Attempts counts the earlier ones that a new attempt at the goal is charged for.
	Attempts(goal trials.Goal, independent bool) int
	// Broke reports whether an earlier attempt on the skill broke the test's case.
	Broke(trials.Test) bool
	// Known sums up the baseline's recorded runs of the test's case.
	Known(trials.Test) sequential.Known
	// Scope says whether the ledger may have met any of the tests' cases.
	Scope([]trials.Test) trials.Scope
}

// NoPast is the Past of an empty ledger.
type NoPast struct{}

func (NoPast) Plans() int                         { return 0 }
func (NoPast) Attempts(trials.Goal, bool) int     { return 0 }
func (NoPast) Broke(trials.Test) bool             { return false }
func (NoPast) Known(trials.Test) sequential.Known { return sequential.Known{} }
func (NoPast) Scope([]trials.Test) trials.Scope   { return trials.Unseen }

// NewPlan freezes the test that req asks for.
func NewPlan(contract contracts.Contract, c trials.Candidate, req Request, past Past) (Plan, error) {
	if err := req.Check(); err != nil {
		return Plan{}, err
	}
	p := Plan{
		SchemaVersion: schemas.Version, CandidateID: c.ID, Number: past.Plans() + 1,
		Goal: req.goal(), Margin: req.margin(), Alpha: contract.Alpha(), Repeats: req.Repeats, Commits: req.Commits,
		Runner: req.Runner, Independent: req.Runner.IndependentOf(c.Proposer), Scope: trials.Seen, Known: map[string]sequential.Known{},
	}
	for _, drawn := range draw(c, req, past) {
		p.Tests = append(p.Tests, drawn.Test)
		if slices.Contains(req.MustKeep, drawn.ID) {
			p.MustKeep = append(p.MustKeep, drawn.ID)
		}
		if past.Broke(drawn.Test) {
			p.BrokeBefore = append(p.BrokeBefore, drawn.ID)
		}
		if known := past.Known(drawn.Test).With(sequential.Known{Runs: drawn.Runs, Mean: drawn.Mean}); known.Runs > 0 {
			p.Known[drawn.ID] = known
		}
	}
	if err := checkClaims(c, req, p.Tests); err != nil {
		return Plan{}, err
	}
	if p.Independent {
		p.Scope = past.Scope(p.Tests)
	}
	p.Attempt = past.Attempts(p.Goal, p.Independent) + 1
	p.Bar = p.terms().Bar()
	p.ID = "verification-" + schemas.Hash(p)[:16]
	p.Digest = contracts.DigestOf(p)
	return p, nil
}

// sampledBest is how many of the baseline's best cases a sample always holds.
const sampledBest = 3

// draw returns the test's cases in the order that the seed fixes. A case that was
// run under several conditions is tested under one that the candidate claims.
func draw(c trials.Candidate, req Request, past Past) (drawn []trials.BaselineCase) {
	lots := map[trials.Test]contracts.Digest{}
	for _, offered := range req.Baseline.Cases {
		lots[offered.Test] = req.Baseline.Lot(offered.Test)
	}
	byLot := func(a, b trials.BaselineCase) int { return cmp.Compare(lots[a.Test], lots[b.Test]) }
	taken := map[string]bool{}
	for _, offered := range slices.SortedStableFunc(slices.Values(req.Baseline.Cases), byLot) {
		unnamed := offered.ModelFamily == trials.Unknown && offered.Runtime == trials.Unknown
		if !taken[offered.ID] && (unnamed || c.Claims(offered.Test)) {
			drawn, taken[offered.ID] = append(drawn, offered), true
		}
	}
	if req.Sample == 0 {
		return drawn
	}
	byMean := slices.SortedStableFunc(slices.Values(drawn), func(a, b trials.BaselineCase) int { return b.Mean.Cmp(a.Mean) })
	best, room := byMean[:min(len(byMean), sampledBest)], 2*req.Sample
	var sample []trials.BaselineCase
	for _, offered := range drawn {
		isBest := slices.ContainsFunc(best, func(b trials.BaselineCase) bool { return b.ID == offered.ID })
		if isBest || slices.Contains(req.MustKeep, offered.ID) || past.Broke(offered.Test) {
			sample = append(sample, offered)
		} else if room > 0 {
			sample, room = append(sample, offered), room-1
		}
	}
	return sample
}

// checkClaims refuses tests that cannot bear out what the candidate claims.
func checkClaims(c trials.Candidate, req Request, tests []trials.Test) error {
	if len(tests) == 0 {
		first := req.Baseline.Cases[0]
		return fault.Refuse("unclaimed-cases", "the cases ran on what %s does not claim, such as model %s in runtime %s",
			c.ID, first.ModelFamily, first.Runtime).
			WithHint("its patterns were seen on %v in %v: plan from runs on those", c.ModelFamilies, c.Runtimes)
	}
	if c.Universal() && !trials.SpanTwoOfEach(tests) {
		return fault.Refuse("unsupported-universal", "a universal candidate must be tested on two model families and two runtimes").
			WithHint("plan from runs on more of them, or claim less")
	}
	return nil
}

// Summary returns what every rule's plan has.
func (p Plan) Summary() trials.Plan {
	summary := trials.Plan{
		ID: p.ID, Digest: p.Digest, Sequential: true, Tests: p.Tests, Goal: p.Goal, Margin: p.Margin, Scope: p.Scope,
		Attempt: p.Attempt, Alpha: p.Alpha, Runner: p.Runner, Independent: p.Independent, Commits: p.Commits,
	}
	if p.Bar.Sign() > 0 {
		summary.Limit = p.Bar.Inverse()
	}
	return summary
}

// Forecast says what the test is likely to cost, and what it can show. noise is
// the standard deviation of one run's score. maxRuns may take it past its budget.
func (p Plan) Forecast(noise float64, maxRuns int) sequential.Outlook {
	return sequential.Forecast(p.terms(), noise, maxRuns)
}

func (p Plan) terms() sequential.Terms {
	terms := sequential.Terms{Goal: p.Goal, Margin: p.Margin, Alpha: p.Alpha, Attempt: p.Attempt}
	for _, t := range p.Tests {
		terms.Cases = append(terms.Cases, sequential.Case{
			ID: t.ID, MustKeep: slices.Contains(p.MustKeep, t.ID), BrokeBefore: slices.Contains(p.BrokeBefore, t.ID),
			Known: p.Known[t.ID],
		})
	}
	return terms
}
