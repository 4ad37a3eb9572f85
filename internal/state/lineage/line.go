// Package lineage reads a skill's versions from the ledger: what became of each,
// which is current, and how far edits that were only no worse have drifted.
package lineage

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"evolve/contracts"
	"evolve/internal/state"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Line is the versions of one skill, oldest first.
type Line struct {
	Skill    string    `json:"target_skill"`
	Current  *Accepted `json:"current"`
	Versions []Version `json:"versions"`
	Steps    []Step    `json:"steps"`
	// Drift is that of the latest version that met its goal; nil if that was a gain, or there is none.
	Drift *Drift `json:"drift"`
}

// A Version is one candidate, and the test that its decision rests on.
type Version struct {
	Name        string           `json:"name"` // the start of its digest
	Digest      contracts.Digest `json:"skill_sha256"`
	Commit      string           `json:"commit,omitzero"`
	Baseline    contracts.Digest `json:"baseline_sha256,omitzero"`
	Upgrade     trials.Upgrade   `json:"model_upgrade,omitzero"`
	RunID       string           `json:"run_id"`
	CandidateID string           `json:"candidate_id"`
	Rules       int              `json:"rules"`
	Time        time.Time        `json:"time"` // of its registration

	Proposer contracts.Actor   `json:"proposer"`
	RunBy    []contracts.Actor `json:"run_by"` // in any of its tests
	Goal     trials.Goal       `json:"goal,omitzero"`
	Finding  trials.Finding    `json:"finding,omitzero"`  // rules 1 has none
	Verdict  trials.Verdict    `json:"decision,omitzero"` // the latest on record
	Reasons  []string          `json:"reason_codes,omitempty"`
	// Overturned says that it was accepted, and that its content has been rejected or vetoed since.
	Overturned bool `json:"overturned"`

	Mean         *float64        `json:"mean"` // nil if nothing was measured
	Gain         *float64        `json:"gain"` // over its baseline
	Interval     *stats.Interval `json:"interval,omitzero"`
	Cases        int             `json:"cases"`
	Runs         int             `json:"runs"`
	SuiteChanged bool            `json:"suite_changed"` // since the last version that was planned
	Drift        *Drift          `json:"drift,omitzero"`

	margin float64
	vetoed bool // whatever the finding, the evidence rejects it
}

// A Step is a version that was shown to be better or worse than its baseline.
type Step struct {
	From    string         `json:"from"`
	To      string         `json:"to"`
	Verdict trials.Finding `json:"verdict"`
}

// BaselineName names a baseline, which a run of rules 1 may not have stated.
func BaselineName(digest contracts.Digest) string {
	switch digest {
	case "":
		return "unstated"
	case contracts.NoSkill:
		return "none"
	}
	return digest.Short()
}

// Of returns a skill's line.
func Of(st *state.State, name string) Line {
	line := Line{Skill: name, Current: Current(st, name)}
	var suite map[contracts.Digest]bool
	for _, c := range candidatesOf(st, name) {
		a := st.Assess(c)
		v := describe(st, c, a)
		if own := suiteOf(a.Plan); len(own) > 0 {
			v.SuiteChanged, suite = suite != nil && !maps.Equal(own, suite), own
		}
		if shown := v.shown(); shown == trials.Better || shown == trials.Worse {
			line.Steps = append(line.Steps, Step{BaselineName(v.Baseline), v.Name, shown})
		}
		line.Versions = append(line.Versions, v)
	}
	line.addDrift()
	return line
}

func suiteOf(plan trials.Plan) map[contracts.Digest]bool {
	suite := map[contracts.Digest]bool{}
	for _, test := range plan.Tests {
		suite[cmp.Or(test.Case, contracts.Digest(test.ID))] = true
	}
	return suite
}

func describe(st *state.State, c state.Candidate, a trials.Assessment) Version {
	v := Version{
		Name: c.Digest.Short(), Digest: c.Digest, Commit: a.Plan.Commits.Candidate, Baseline: c.Run.Contract.Baseline, Upgrade: c.Upgrade,
		RunID: c.Run.Run, CandidateID: c.ID, Rules: c.Run.Rules, Time: c.Stamp.Time, Proposer: c.Proposer,
		Goal: a.Plan.Goal, Finding: a.Finding, Interval: a.Interval, Runs: a.Runs, margin: a.Plan.Margin.Float(),
	}
	for _, plan := range c.Plans {
		v.Commit = cmp.Or(v.Commit, plan.Commits.Candidate)
	}
	for _, batch := range st.Batches(c.Plans...) {
		if !slices.Contains(v.RunBy, batch.By) {
			v.RunBy = append(v.RunBy, batch.By)
		}
	}
	if d, ok := c.Decision(); ok {
		v.Verdict, v.Reasons = d.Outcome.Verdict, d.Outcome.Reasons
	}
	v.Overturned = v.Verdict == trials.ShadowAccepted && StandingOf(st, c.Digest).Answer == Overturned
	v.vetoed = v.Overturned || a.Verdict == trials.Rejected
	if means := trials.CaseMeans(a.Cases); len(means) > 0 {
		mean := trials.MeanPair(means)
		v.Mean, v.Gain, v.Cases = new(mean.Candidate.Float()), new(mean.Gain().Float()), len(means)
	}
	return v
}

// shown returns the finding that holds, if any. Rules 1 accepted nothing but gains.
func (v Version) shown() trials.Finding {
	switch {
	case v.vetoed && v.Finding != trials.Worse:
		return ""
	case v.Finding == "" && v.Verdict == trials.ShadowAccepted:
		return trials.Better
	}
	return v.Finding
}
