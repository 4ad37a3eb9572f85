package patterns

import (
	"cmp"
	"slices"

	"evolve/contracts"
)

// A Ranking is all the patterns of some receipts, in the order of [Rank].
type Ranking struct {
	Patterns []Pattern
	Receipts int64 // that were counted
	Cases    int   // that those name
}

func (p *Pool) ranking() Ranking {
	r := Ranking{Patterns: p.generalPatterns()}
	for _, pattern := range r.Patterns {
		r.Receipts += int64(pattern.Evidence)
	}
	cases := map[string]bool{}
	for setting, runs := range p.cases.runs {
		cases[setting.Case] = true
		r.Receipts += int64(runs)
	}
	r.Patterns, r.Cases = append(r.Patterns, p.cases.patterns()...), len(cases)
	Rank(r.Patterns)
	return r
}

// Rank sorts patterns: eligible ones first, then by what fixing them would gain,
// then by weight of evidence. Cases that pass come last.
func Rank(all []Pattern) {
	slices.SortFunc(all, func(a, b Pattern) int {
		switch {
		case a.Passes() && !b.Passes():
			return 1
		case b.Passes() && !a.Passes():
			return -1
		}
		return cmp.Or(cmp.Compare(a.Status, b.Status), cmp.Compare(b.CaseGain, a.CaseGain), b.Evidence-a.Evidence, cmp.Compare(a.tieBreak(), b.tieBreak()))
	})
}

// tieBreak orders equals. That of a pattern of a case stays as its evidence grows.
func (p Pattern) tieBreak() string {
	if p.Signature.Case != "" {
		return p.ID
	}
	return string(p.Digest)
}

// Gain returns how far the mean score over all the cases would rise if p were fixed.
func (r Ranking) Gain(p Pattern) float64 { return p.CaseGain / float64(max(1, r.Cases)) }

// Eligible counts the eligible patterns.
func (r Ranking) Eligible() (n int) {
	for _, p := range r.Patterns {
		if p.Status == Eligible {
			n++
		}
	}
	return n
}

// Kinds counts the signatures that differ in more than their case and check.
func (r Ranking) Kinds() int {
	kinds := map[Signature]bool{}
	for _, p := range r.Patterns {
		kinds[p.Signature.Anywhere()] = true
	}
	return len(kinds)
}

// Digest returns the hash of the patterns' digests, in order and with nothing between.
func (r Ranking) Digest() contracts.Digest {
	var digests []byte
	for _, p := range r.Patterns {
		digests = append(digests, p.Digest...)
	}
	return contracts.Sum(digests)
}

// Leading returns the first n ranked patterns and, up to most in all, the first
// eligible one of each further kind, so that no model or runtime is crowded out.
func Leading(ranked []Pattern, n, most int) (leading []Pattern) {
	shown := map[Signature]bool{}
	for i, p := range ranked {
		kind := p.Signature.Anywhere()
		if len(leading) < most && (i < n || p.Status == Eligible && !shown[kind]) {
			leading = append(leading, p)
			shown[kind] = shown[kind] || p.Status == Eligible
		}
	}
	return leading
}

// CaseRuns counts the receipts that name a case.
func (r Ranking) CaseRuns() int {
	runs := int(r.Receipts)
	for _, p := range r.Patterns {
		if p.Signature.Case == "" {
			runs -= p.Evidence
		}
	}
	return runs
}
