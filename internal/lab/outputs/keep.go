package outputs

import (
	"fmt"
	"time"

	"evolve/contracts"
	"evolve/internal/service"
	"evolve/internal/state"
)

// Keeping is how to put evaluations in the ledger.
type Keeping struct {
	Project        ProjectID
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
	err := s.Store.Read(func(st *state.State) error {
		filed := filings(st)
		for i, sample := range samples {
			results[i] = sample.Judge(k.Project.baseline(st, sample.Skill.Name), time.Now())
			if k.UpdateBaseline {
				results[i].Accept()
			} else if results[i].ComparedWith == 0 && results[i].Verdict == Pass {
				results[i].doubt(st, filed[sample.Skill.Name])
			}
		}
		return nil
	})
	if err != nil {
		return Evaluation{}, err
	}
	for _, result := range results {
		if err := result.keep(s, k); err != nil {
			return Evaluation{}, err
		}
	}
	return Sum(results), nil
}

// doubt withholds the pass of an output that has no baseline, if it breaks that of a skill
// of the same name elsewhere. A project that has moved looks just like a new one.
func (r *Judgement) doubt(st *state.State, namesakes []string) {
	for _, filed := range namesakes {
		other, ok := st.OutputBaseline(filed)
		if !ok {
			continue
		}
		if against := r.sample.Judge(other, time.Now()); against.Verdict == Fail {
			r.Verdict, r.Doubted = Error, true
			r.Problem = fmt.Sprintf("it has no baseline in this project. Entry %d has one from another project, or from this one before it moved, "+
				"and against that, %s", other.Seq, against.Told()[0].Message)
			return
		}
	}
}

func (r *Judgement) keep(s service.Session, k Keeping) error {
	entry := r.Entry(k.By)
	entry.Skill = k.Project.file(r.Skill)
	// The ledger demands that an entry cite the baseline that is filed under the same name.
	if shared := r.baselineFiledAs == r.Skill; shared && r.BaselineUpdated {
		entry.ComparedWith = 0
	} else if shared {
		entry.Skill = r.Skill
	}
	if err := s.RecordOutput(entry); err != nil {
		return err
	}
	if k.Record && r.sample.Problem == nil && !r.Doubted { // neither says anything about the skill
		return r.record(s)
	}
	return nil
}

// record files the findings under the folder's digest. CRLF line ends alone can stop a script,
// so a run that failed says nothing about the version with LF.
func (r *Judgement) record(s service.Session) (err error) {
	folder := r.sample.Folder
	r.Recorded, r.MayBeCRLF = folder.Digest, r.runFailed() && folder.WithLF() != folder.Digest
	if r.MayBeCRLF {
		return s.RecordLab(r.LabReport())
	}
	r.CheckoutOf, err = s.RecordLabOf(folder, r.LabReport())
	return err
}

// runFailed reports whether the command failed, gave no JSON, or says in it that it failed.
func (r *Judgement) runFailed() bool {
	return r.doc == nil || r.doc.status() == "error" || r.sample.run != nil && !r.sample.run.OK()
}
