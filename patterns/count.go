package patterns

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"evolve/contracts"
)

// witnesses counts a pattern's receipts, and who stands behind them.
type witnesses struct {
	receipts               int
	runs, actors, lineages names
}

type names map[string]struct{}

func (n *names) add(name []byte) {
	if *n == nil {
		*n = names{}
	}
	if _, met := (*n)[string(name)]; !met {
		(*n)[string(name)] = struct{}{}
	}
}

func (w *witnesses) add(s *Sighting) {
	w.receipts++
	w.runs.add(s.SourceRun)
	w.actors.add(s.Actor)
	w.lineages.add(s.Lineage)
}

func (w *witnesses) pattern(s Signature) Pattern {
	p := Pattern{Status: NeedsEvidence, Signature: s, Evidence: w.receipts, Runs: len(w.runs), Actors: len(w.actors), Lineages: len(w.lineages)}
	if min(p.Runs, p.Actors, p.Lineages) >= independent {
		p.Status = Eligible
	}
	return p
}

// general is a pattern of no case. Its id covers all its evidence, so it is
// counted anew whenever that grows.
type general struct {
	groups  []*sightings
	pattern Pattern // with no id, until it has been counted
}

func (p *Pool) generalPatterns() (all []Pattern) {
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for _, g := range p.general {
		if g.pattern.ID == "" {
			work.Go(func() error {
				g.count(p.counts)
				return nil
			})
		}
	}
	_ = work.Wait() // none fails
	for _, g := range p.general {
		if g.pattern.Evidence > 0 {
			all = append(all, g.pattern)
		}
	}
	return all
}

func (g *general) count(counts func(*Sighting) bool) {
	seen := witnesses{runs: make(names, min(len(g.groups[0].origins), 1024))}
	var ids strings.Builder
	for _, group := range g.groups {
		for s := range group.from(place{}) {
			if counts(s) {
				seen.add(s)
				ids.Write(s.EvidenceID)
				ids.WriteByte(' ')
			}
		}
	}
	g.pattern = seen.pattern(g.pattern.Signature)
	g.pattern.identify(strings.Split(strings.TrimSpace(ids.String()), " "))
}

// fullScore is the unit in which lost scores are summed, so that their order does not matter.
const fullScore = 1_000_000

// caseCounts counts the receipts that name a case, each of them once.
type caseCounts struct {
	bySignature map[Signature]*caseCount
	runs        map[Signature]int // by setting
}

type caseCount struct {
	witnesses
	lost int64   // of fullScore a run
	last Pattern // as it was last given
}

func newCaseCounts() caseCounts { return caseCounts{map[Signature]*caseCount{}, map[Signature]int{}} }

// setting returns the case, and what it ran on.
func (s Signature) setting() Signature {
	return Signature{Case: s.Case, Content: s.Content, ModelFamily: s.ModelFamily, Runtime: s.Runtime}
}

// add counts a receipt for each check that it failed, and shares out the score that it lost among them.
func (c caseCounts) add(signature Signature, s *Sighting) {
	c.runs[signature.setting()]++
	checks := []string{signature.Check}
	if len(s.FailedChecks) > 0 {
		checks = checks[:0]
		for check := range bytes.SplitSeq(s.FailedChecks, []byte(",")) {
			checks = append(checks, string(bytes.Trim(check, `"`)))
		}
		slices.Sort(checks)
		checks = slices.Compact(checks)
	}
	var lost int64
	if signature.Outcome == Failure {
		score, _ := strconv.ParseFloat(string(s.Score), 64) // none is 0
		lost = fullScore - int64(math.Round(score*fullScore))
	}
	for _, signature.Check = range checks {
		count := c.bySignature[signature]
		if count == nil {
			count = new(caseCount)
			c.bySignature[signature] = count
		}
		count.add(s)
		count.lost += lost / int64(len(checks))
	}
}

func (c caseCounts) patterns() []Pattern {
	all := make([]Pattern, 0, len(c.bySignature))
	for signature, count := range c.bySignature {
		if runs := c.runs[signature.setting()]; count.last.CaseRuns != runs {
			p := count.pattern(signature)
			p.ID, p.CaseRuns = idOfCase(signature), runs
			p.CaseGain = math.Round(float64(count.lost)/float64(runs)/100) / (fullScore / 100)
			p.Digest = contracts.DigestOf(p)
			count.last = p
		}
		all = append(all, count.last)
	}
	return all
}
