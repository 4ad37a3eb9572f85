package evidence

import (
	"cmp"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/schemas"
	"evolve/trials"
)

// An Offer is rows that someone puts forward as a plan's results.
type Offer struct {
	By                  contracts.Actor
	Baseline, Candidate evals.Arm
	// Phase may be empty: a fixed plan then takes the rows for the first phase that it is owed.
	Phase trials.Phase
	// MadeByLab says that this program hashed both skills and made the runs itself.
	MadeByLab bool
	// NoCandidate is the refusal of results that have no row of the candidate. In a plan's first
	// batch that is most likely a slip, and it stands. In a later one the candidate's runs are
	// absent: refused and made again, only its good batches would count.
	NoCandidate error
}

// LeftOut counts the rows of an offer that were not recorded, by reason.
type LeftOut struct {
	Unplanned  int `json:"unplanned"`        // their case is not in the plan
	OtherPhase int `json:"other_phase"`      // they belong to the other phase
	OtherModel int `json:"other_condition"`  // they ran on another model or runtime
	Recorded   int `json:"already_recorded"` // an earlier batch of this plan has them
	Replays    int `json:"replays"`          // they only repeat another row
	Surplus    int `json:"surplus"`          // their case has all the pairs that it is owed
	Unpaired   int `json:"unpaired"`         // the other arm has no run to match, and was due none
	Unfilled   int `json:"unfilled"`         // both arms are blank, as in a to-do table
	Later      int `json:"later"`            // they are more than one batch holds
	Checks     int `json:"checks"`           // not rows, but checks that only some runs have
}

// A Collection is the pairs that a plan can use of an offer. It has none if the
// plan has them all already.
type Collection struct {
	trials.Measurement // lacking its candidate's id
	LeftOut            LeftOut
}

// A runPair is the rows that a pair was made from. Either may be absent.
type runPair struct{ Baseline, Candidate evals.Row }

type collector struct {
	trials.Intake
	Collection
	offer      Offer
	owed       map[string]int                               // pairs, by test
	offered    struct{ baseline, candidate map[string]int } // rows, by case
	byContent  map[contracts.Digest]trials.Test
	mostRounds int
	origins    []runPair // of Pairs
}

// Collect takes from an offer whatever a plan can use. It refuses the offer if a
// row that it would take is unfit.
func Collect(in trials.Intake, o Offer) (Collection, error) {
	if o.NoCandidate != nil && len(in.Measured) == 0 {
		return Collection{}, o.NoCandidate
	}
	c := newCollector(in, o)
	if err := c.checkArms(); err != nil {
		return Collection{}, err
	}
	matching, err := c.matchFresh()
	if err != nil {
		return Collection{}, err
	}
	c.mostRounds = max(1, mostPairs/max(1, min(matching.Len(), len(in.Tests))))
	for matched := range matching.Cases() {
		if err := c.addCase(matched); err != nil {
			return Collection{}, err
		}
	}
	if err := c.keepUsable(); err != nil {
		return Collection{}, err
	}
	ids := []any{in.Plan.ID, c.Phase}
	for _, pair := range c.Pairs {
		ids = append(ids, pair.Baseline.ID, pair.Candidate.ID)
	}
	c.ID = "result-" + schemas.Hash(ids)[:16]
	return c.Collection, c.checkSomethingCounts()
}

func newCollector(in trials.Intake, o Offer) *collector {
	c := &collector{Intake: in, offer: o, owed: map[string]int{}, byContent: map[contracts.Digest]trials.Test{}}
	c.SchemaVersion, c.Reviewer, c.Phase = schemas.Version, o.By, o.Phase
	c.Arms = trials.ArmNames{Baseline: o.Baseline.StoredName(), Candidate: o.Candidate.StoredName()}
	c.offered.baseline, c.offered.candidate = rowsByCase(o.Baseline), rowsByCase(o.Candidate)
	if o.MadeByLab {
		c.Provenance = trials.Checked
	}
	owed := in.Progress.Owed(trials.Budget{})
	if c.Phase == "" && !in.Plan.Sequential {
		c.Phase = trials.ConfirmationPhase
		if len(owed) > 0 {
			c.Phase = owed[0].Phase
		}
	}
	for _, pair := range owed {
		if in.Plan.Sequential || pair.Phase == c.Phase {
			c.owed[pair.TestID]++
		}
	}
	for _, t := range in.Plan.Tests {
		c.byContent[t.Case] = t
	}
	delete(c.byContent, "")
	return c
}

// checkArms refuses a baseline that is not what the plan says, or that a broken
// harness wrote. Lost runs and the candidate's errors are results, and are recorded.
func (c *collector) checkArms() error {
	const fewestToTell = 3
	baseline := c.offer.Baseline
	if c.offer.MadeByLab {
		return nil
	}
	for row := range baseline.All() {
		if !row.Lost() && baseline.Len() >= fewestToTell {
			return cmp.Or(baseline.CheckBaseline(c.Rules.Baseline), evals.CheckAlive(baseline, trials.BaselineArm))
		}
	}
	return baseline.CheckBaseline(c.Rules.Baseline)
}

// keepUsable drops the pairs that the plan has no use for, and checks the rest.
func (c *collector) keepUsable() error {
	usable, err := c.Progress.Usable(c.Measurement)
	if err != nil {
		return err
	}
	offered := c.Pairs
	c.Pairs = nil
	var kept []runPair
	for i, pair := range offered {
		switch {
		case usable[i]:
			if err := c.check(pair, c.origins[i]); err != nil {
				return err
			}
			c.Pairs, kept = append(c.Pairs, pair), append(kept, c.origins[i])
		case c.Progress.RunsIn(c.Tests[pair.TestID], c.Phase):
			c.LeftOut.Surplus += pair.Runs()
		default:
			c.LeftOut.OtherPhase += pair.Runs()
		}
	}
	return c.checkNotPasted(kept)
}

// check points a refusal at the row that it is about.
func (c *collector) check(pair trials.MeasuredPair, origin runPair) error {
	if err := c.Rules.CheckRow(pair.TestID, trials.BaselineArm, pair.Baseline); err != nil {
		return err.At(origin.Baseline.File, origin.Baseline.Line)
	}
	if err := c.Rules.CheckPair(c.Tests[pair.TestID], pair); err != nil {
		return err.At(origin.Candidate.File, origin.Candidate.Line)
	}
	return nil
}

func (c *collector) checkSomethingCounts() error {
	switch {
	case len(c.Pairs) > 0 || c.LeftOut.Recorded > 0:
		return nil
	case c.LeftOut.Surplus > 0:
		return fault.Refuse("duplicate-phase", "these cases are owed no more runs in the %s phase", c.Phase)
	}
	return fault.Refuse("incomplete-result", "no case that the plan is owed has a run here")
}
