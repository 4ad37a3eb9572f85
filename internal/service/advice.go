package service

import (
	"slices"

	"evolve/contracts"
	"evolve/internal/state"
	"evolve/patterns"
	"evolve/trials"
)

// Advice says what to fix in one version of a skill.
type Advice struct {
	Version Version   `json:"version"`
	ToFix   []Problem `json:"to_fix"` // the costliest first
	Mended  []Mend    `json:"mended"` // by an edit
}

// A Version is what some Advice is about: a run's baseline, or an edit that was tested against it.
type Version struct {
	Digest      contracts.Digest `json:"skill_sha256,omitzero"`
	CandidateID string           `json:"candidate_id,omitzero"` // empty for the baseline
	Finding     trials.Finding   `json:"finding,omitzero"`
	Runs        int              `json:"runs"`
	// Substitute says that another version was asked about, of which the ledger has no runs.
	Substitute bool `json:"substitute,omitzero"`
}

// A Problem is a check that fails, or a case that fails as a whole.
type Problem struct {
	Check string `json:"check,omitzero"`
	Case  string `json:"case,omitzero"`
	Names
	Gain     float64   `json:"gain"` // of the mean score over all cases, from 0 to 1
	Failures []Failure `json:"failures"`
}

// A Failure is how often a Problem shows in one case, on one model and runtime.
type Failure struct {
	Signature patterns.Signature `json:"signature"`
	Names
	Failed int `json:"failed"`
	Runs   int `json:"runs"`
	// PatternID is set where this is an eligible pattern of the baseline, which a candidate can cite.
	PatternID string `json:"pattern_id,omitzero"`
}

// A Mend is a check, or a whole case, that an edit fails clearly less often than its baseline.
type Mend struct {
	trials.Fix
	Names
}

// advise is about the version that is wanted or, failing that, the one that the skill's
// maintainer is likely to go on with. baseline has the run's patterns.
func advise(st *state.State, run state.Run, baseline patterns.Ranking, wanted contracts.Digest) (a Advice) {
	ranking := baseline
	a.Version.Digest = run.Contract.Baseline
	if tests := editToAdviseOn(st, run, wanted); len(tests) > 0 {
		var measured []trials.Measurement
		for _, c := range tests {
			measured = append(measured, st.Measured(c.Plans...)...)
		}
		latest := tests[len(tests)-1]
		a.Version = Version{Digest: latest.Digest, CandidateID: latest.ID, Finding: findingOf(st, latest)}
		ranking = trials.PatternsOf(trials.CandidateArm, latest.Skill, measured)
		for _, fix := range trials.Mended(measured) {
			a.Mended = append(a.Mended, Mend{Fix: fix})
		}
	}
	a.Version.Substitute = wanted != "" && wanted != a.Version.Digest
	a.Version.Runs = ranking.CaseRuns()
	problems := ranking.Problems()
	for _, p := range problems[:min(len(problems), run.Contract.MaxPatterns)] {
		a.ToFix = append(a.ToFix, problemOf(p, a.Version.CandidateID == ""))
	}
	return a
}

func problemOf(p patterns.Problem, citable bool) Problem {
	problem := Problem{Check: p.Check, Case: p.Case, Gain: p.Gain}
	for _, pattern := range p.Patterns {
		failure := Failure{Signature: pattern.Signature, Failed: pattern.Evidence, Runs: pattern.CaseRuns}
		if citable && pattern.Status == patterns.Eligible {
			failure.PatternID = pattern.ID
		}
		problem.Failures = append(problem.Failures, failure)
	}
	return problem
}

// editToAdviseOn returns every registration of one edit of the run's baseline, oldest first,
// or none if the advice is to be about the baseline itself.
func editToAdviseOn(st *state.State, run state.Run, wanted contracts.Digest) []state.Candidate {
	if wanted != "" && wanted == run.Contract.Baseline || len(testedEdits(st, run)) == 0 {
		return nil
	}
	var edits []state.Candidate
	for _, other := range st.RunsOf(run.Contract.Skill) {
		if other.Run == run.Run || other.Contract.Baseline == run.Contract.Baseline && run.Contract.Baseline != "" {
			edits = append(edits, testedEdits(st, other)...)
		}
	}
	proved := func(finding trials.Finding) func(state.Candidate) bool {
		return func(c state.Candidate) bool { return findingOf(st, c) == finding && !rejected(st, c.Digest) }
	}
	isOnlyVersion := func(state.Candidate) bool { return run.Contract.Baseline == contracts.NoSkill }
	for _, fits := range []func(state.Candidate) bool{hasDigest(wanted), proved(trials.Better), proved(trials.NoWorse), isOnlyVersion} {
		for _, chosen := range slices.Backward(edits) {
			if fits(chosen) {
				return slices.DeleteFunc(edits, func(c state.Candidate) bool { return c.Digest != chosen.Digest })
			}
		}
	}
	return nil
}

// testedEdits returns the run's candidates that have measured runs, oldest first. Upgrades of a model are no edits.
func testedEdits(st *state.State, run state.Run) []state.Candidate {
	return slices.DeleteFunc(st.Candidates(run), func(c state.Candidate) bool {
		return c.Upgrade != trials.Upgrade{} || !st.HasMeasured(c)
	})
}

func hasDigest(digest contracts.Digest) func(state.Candidate) bool {
	return func(c state.Candidate) bool { return c.Digest == digest }
}

func findingOf(st *state.State, c state.Candidate) trials.Finding {
	return st.FindingOf(c, st.LeadingPlan(c))
}

func rejected(st *state.State, digest contracts.Digest) bool {
	return len(rejectedIn(st, digest, "")) > 0
}
