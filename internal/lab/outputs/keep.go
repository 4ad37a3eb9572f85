package outputs

import (
	"time"

	"evolve/contracts"
	"evolve/internal/service"
)

// Keeping is what to put in the ledger beyond the history.
type Keeping struct {
	UpdateBaseline bool
	Record         bool // a lab record under the skill's digest, which can veto it
	By             *contracts.Actor
}

// Steps continues a sentence that says how an output is collected.
func (k Keeping) Steps() string {
	text := ", validate the output, compare it with the baseline"
	if k.UpdateBaseline {
		text += ", make it the baseline"
	}
	if k.Record {
		text += ", record the findings"
	}
	return text
}

// Keep judges each sample against its baseline and adds it to the ledger. Both
// happen under the store's lock, which no command ever runs under.
func Keep(s service.Session, samples []*Sample, k Keeping) (Evaluation, error) {
	results := make([]*Judgement, len(samples))
	for i, sample := range samples {
		baseline, err := s.OutputBaseline(sample.Skill.Name)
		if err != nil {
			return Evaluation{}, err
		}
		results[i] = sample.Judge(baseline, time.Now())
		if err := results[i].keep(s, k); err != nil {
			return Evaluation{}, err
		}
	}
	return Sum(results), nil
}

func (r *Judgement) keep(s service.Session, k Keeping) error {
	if k.UpdateBaseline {
		r.Accept()
	}
	if err := s.RecordOutput(r.Entry(k.By)); err != nil {
		return err
	}
	if k.Record && r.sample.Problem == nil { // a broken set-up says nothing about the skill
		r.Recorded = r.sample.Digest
		return s.RecordLab(r.LabReport())
	}
	return nil
}
