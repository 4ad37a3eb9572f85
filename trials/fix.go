package trials

import (
	"cmp"
	"slices"

	"evolve/patterns"
	"evolve/trials/stats"
)

// A Fix is what a test measured of one pattern of failure.
type Fix struct {
	PatternID string    `json:"pattern_id,omitzero"`
	Case      string    `json:"case,omitzero"`
	Check     string    `json:"check,omitzero"`
	Symptom   string    `json:"symptom,omitzero"`
	Cited     bool      `json:"cited"` // otherwise it is a failure of the test's own baseline runs
	Status    FixStatus `json:"status"`

	// Of the pairs that could show it, those in which each arm failed.
	Pairs     int `json:"pairs"`
	Baseline  int `json:"baseline_failed"`
	Candidate int `json:"candidate_failed"`
}

// A FixStatus sums up a Fix. It describes the runs, and is no part of any decision.
type FixStatus string

// The statuses.
const (
	Fixed         FixStatus = "fixed"          // the candidate never failed, and the baseline clearly did
	Improved      FixStatus = "improved"       // the candidate failed clearly less often
	UnclearFix    FixStatus = "unclear"        // it failed less often, by no more than chance gives
	NotFixed      FixStatus = "not-fixed"      // it failed as often, or more
	NotReproduced FixStatus = "not-reproduced" // neither arm failed
	NotMeasured   FixStatus = "not-measured"
)

// mostUncited is how many failures stand in for the citations that a candidate lacks.
const mostUncited = 10

// Fixes measures each cited failure. If none names a case, the leading failures of
// the baseline's runs follow.
func Fixes(skill string, cited []patterns.Pattern, measured []Measurement) (fixes []Fix) {
	byCase := map[string][]MeasuredPair{}
	for _, m := range measured {
		for _, pair := range m.Pairs {
			byCase[pair.TestID] = append(byCase[pair.TestID], pair)
		}
	}
	add := func(all []patterns.Pattern, cited bool) {
		for _, p := range all {
			if s := p.Signature; s.Outcome != patterns.Success {
				fix := Fix{PatternID: p.ID, Case: s.Case, Check: s.Check, Symptom: s.Symptom, Cited: cited}
				fix.measure(s, byCase[s.Case])
				fixes = append(fixes, fix)
			}
		}
	}
	add(cited, true)
	if !slices.ContainsFunc(fixes, func(f Fix) bool { return f.Case != "" }) {
		own := PatternsOf(BaselineArm, skill, measured).Patterns
		add(own[:min(len(own), mostUncited)], false)
	}
	return fixes
}

// Mended returns the checks that the candidate fails clearly less often than the baseline,
// each counted over all the cases that have it. A case with no checks counts as one.
func Mended(measured []Measurement) (mended []Fix) {
	pairs := map[patterns.Signature][]MeasuredPair{}
	for _, m := range measured {
		for _, pair := range m.Pairs {
			checks := pair.Baseline.Checks
			if len(checks) == 0 {
				checks = pair.Candidate.Checks
			}
			if whole := (patterns.Signature{Case: pair.TestID}); len(checks) == 0 {
				pairs[whole] = append(pairs[whole], pair)
			}
			for check := range checks {
				key := patterns.Signature{Check: check}
				pairs[key] = append(pairs[key], pair)
			}
		}
	}
	for key, its := range pairs {
		fix := Fix{Case: key.Case, Check: key.Check}
		fix.measure(key, its)
		if fix.Status == Fixed || fix.Status == Improved {
			mended = append(mended, fix)
		}
	}
	slices.SortFunc(mended, func(a, b Fix) int {
		return cmp.Or((b.Baseline-b.Candidate)-(a.Baseline-a.Candidate), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Case, b.Case))
	})
	return mended
}

func (f *Fix) measure(s patterns.Signature, pairs []MeasuredPair) {
	var vote stats.Vote
	for _, pair := range pairs {
		if !shows(pair.Baseline, s) || !shows(pair.Candidate, s) || !ranOn(pair.Baseline, s) {
			continue
		}
		f.Pairs++
		before, after := fails(pair.Baseline, s), fails(pair.Candidate, s)
		if before {
			f.Baseline++
		}
		if after {
			f.Candidate++
		}
		if before && !after {
			vote.Wins++
		} else if after && !before {
			vote.Losses++
		}
	}
	f.Status = f.status(vote.P().Cmp(stats.NewRatio(1, 8)) <= 0)
}

// status takes whether the difference is clear: chance gives it at most once in eight times.
func (f *Fix) status(isClear bool) FixStatus {
	switch {
	case f.Pairs == 0:
		return NotMeasured
	case f.Baseline+f.Candidate == 0:
		return NotReproduced
	case f.Candidate >= f.Baseline:
		return NotFixed
	case !isClear:
		return UnclearFix
	case f.Candidate == 0:
		return Fixed
	}
	return Improved
}

// ranOn reports whether nothing says that the run had other content, or another model or runtime.
func ranOn(r Row, s patterns.Signature) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" || b == Unknown }
	return agree(string(r.Case), string(s.Content)) && agree(r.ModelFamily, s.ModelFamily) && agree(r.RuntimeFamily, s.Runtime)
}

// shows reports whether a run can tell if the pattern is there. One that was scored without its check cannot.
func shows(r Row, s patterns.Signature) bool {
	_, checked := r.Checks[s.Check]
	return !r.Lost() && (s.Check == "" || checked || r.Value == nil)
}

// fails counts any failure, so that a crash in the place of a wrong answer is no fix.
func fails(r Row, s patterns.Signature) bool {
	if s.Check != "" {
		return !r.Checks[s.Check]
	}
	return !r.Passes()
}
