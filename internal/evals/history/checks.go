package history

import (
	"cmp"
	"slices"

	"evolve/internal/text/plain"
)

// A Status says how a check fared over all its runs.
type Status string

// The statuses.
const (
	AlwaysFails  Status = "always-fails"
	Flaky        Status = "flaky"
	AlwaysPasses Status = "always-passes"
)

// Failures count the runs of a check.
type Failures struct {
	Failed int `json:"failed"`
	Runs   int `json:"runs"`
}

func (f *Failures) add(failed bool) {
	f.Runs++
	if failed {
		f.Failed++
	}
}

func (f Failures) status() Status {
	switch f.Failed {
	case 0:
		return AlwaysPasses
	case f.Runs:
		return AlwaysFails
	}
	return Flaky
}

// A Check is one check of one case, over the versions.
type Check struct {
	Case  string `json:"case"`
	Words string `json:"check"` // the user's own; "" for a case that lists no checks
	Failures
	Status Status  `json:"status"`
	Worth  float64 `json:"worth"` // about what the mean would gain if it always passed

	// Of a flaky check that turned once, for two runs or more: the version in which it did.
	FailingSince string `json:"failing_since,omitzero"`
	PassingSince string `json:"passing_since,omitzero"`

	Without Failures `json:"without_skill,omitzero"`
	// Idle says that it always passes, with the skill and without, and so cannot show that the skill helps.
	Idle    bool `json:"passes_without_skill"`
	Retired bool `json:"retired"` // the latest version does not have it
}

// checks lists every check, the most worth fixing first.
func (t *timeline) checks() (all []Check) {
	for _, k := range t.tracks {
		listed, lastGraded := k.listed(), 0
		for _, c := range listed {
			lastGraded = max(lastGraded, c.last)
		}
		for _, c := range listed {
			all = append(all, t.check(k, c, k.last() < t.latest || c.last < lastGraded))
		}
	}
	standing := func(c Check) int {
		switch {
		case c.Retired:
			return 2
		case c.Status == AlwaysPasses:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b Check) int { return cmp.Or(standing(a)-standing(b), cmp.Compare(b.Worth, a.Worth)) })
	return all
}

func (t *timeline) check(k *track, c *tally, retired bool) Check {
	check := Check{Case: plain.Redact(k.label), Words: plain.Redact(c.words), Failures: c.with, Status: c.with.status(), Without: c.without, Retired: retired}
	check.Idle = check.Status == AlwaysPasses && c.without.Runs > 0 && c.without.Failed == 0
	missed := c.missed
	if check.Status == Flaky && c.turnedOnce() {
		missed = c.streak
		since := t.versions[c.streakFrom].Name
		if c.streakFailed {
			check.FailingSince = since
		} else {
			check.PassingSince = since
		}
	}
	if !retired {
		check.Worth = rounded(missed.mean() / float64(len(t.current)))
	}
	return check
}

// turnedOnce reports whether every run before some version came out one way, and
// the two or more since then the other.
func (c *tally) turnedOnce() bool {
	alike := c.with.Runs - c.with.Failed
	if c.streakFailed {
		alike = c.with.Failed
	}
	return c.streakClean && alike >= 2 && alike == int(c.streak.n)
}
