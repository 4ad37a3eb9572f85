package outputs

import (
	"slices"
	"time"

	"evolve/contracts"
	"evolve/internal/lab/run/proc"
	"evolve/internal/lab/run/proc/complaint"
	"evolve/internal/state"
	"evolve/internal/text/lazy"
	"evolve/schemas"
)

// The verdicts on a skill. Warnings do not fail it.
const (
	Pass  = "pass"
	Fail  = "fail"  // something is critical
	Error = "error" // it could not be evaluated
)

// Limits of what is listed and kept. The verdict rests on all findings.
const (
	maxListed = 200
	maxFields = 5000
)

// A Judgement is the evaluation of one skill.
type Judgement struct {
	Skill           string           `json:"skill"`
	Verdict         string           `json:"status"`
	Problem         string           `json:"problem,omitzero"` // why it was not evaluated, or not made the baseline
	ComparedWith    int64            `json:"baseline_entry"`   // 0 if there was no baseline
	BaselineUpdated bool             `json:"baseline_updated"`
	Recorded        contracts.Digest `json:"recorded_skill_sha256,omitzero"`
	CheckoutOf      contracts.Digest `json:"checkout_of_sha256,omitzero"` // the version with other line ends, for which it was recorded too
	MayBeCRLF       bool             `json:"may_be_crlf,omitzero"`        // its run failed, perhaps only because of its line ends
	Omitted         int              `json:"findings_omitted,omitzero"`   // from Listed
	Findings        []Finding        `json:"-"`                           // gravest first
	Doubted         bool             `json:"-"`                           // it has no baseline, and breaks one that may be its own

	baselineFiledAs string
	sample          *Sample
	doc             *Document
}

// Judge evaluates a collected sample. baseline has a zero Seq if there is none.
func (x *Sample) Judge(baseline state.OutputRecord, now time.Time) *Judgement {
	r := &Judgement{Skill: x.Skill.Name, Verdict: Pass, sample: x}
	r.ComparedWith, r.baselineFiledAs = baseline.Seq, baseline.Request.Skill
	if x.Problem != nil {
		r.Verdict, r.Problem = Error, x.Problem.Error()
		return r
	}
	if x.run == nil || x.run.ExitCode >= 0 {
		r.doc, r.Findings = Read(x.text, x.schema, x.Skill.Maps, now)
	}
	if r.doc == nil && x.run != nil && !x.run.OK() {
		r.Findings = []Finding{noOutput(*x.run)}
	}
	if r.doc != nil && r.doc.shape.root.types == object {
		r.Findings = slices.Concat(r.Findings, r.doc.absurdities(), r.failures(baseline.Request))
		if baseline.Seq != 0 && r.doc.shape.blurred {
			r.Verdict, r.Problem = Error, "nothing was compared: "+r.doc.shape.tooWide()
		} else if baseline.Seq != 0 {
			r.Findings = append(r.Findings, r.changes(baseline.Request)...)
		}
	}
	sortFindings(r.Findings)
	for i := range r.Findings {
		r.Findings[i].Skill = r.Skill
	}
	r.Omitted = max(0, len(r.Findings)-maxListed)
	if Blocks(r.Findings) {
		r.Verdict = Fail
	}
	return r
}

// Listed returns as many of the findings as anyone would read.
func (r *Judgement) Listed() []Finding { return r.Findings[:len(r.Findings)-r.Omitted] }

func noOutput(run proc.Exit) Finding {
	f := newFinding(Critical, NoOutput, place{}, "")
	f.Validator, f.Message = "command", "the command "+run.Detail
	if run.ExitCode > 0 {
		f.Message += " and printed no JSON"
	}
	if cause := complaint.Excerpt(string(run.Stderr)); cause != "" {
		f.Message += ": " + cause
	}
	return f
}

// failures notes a run that says that it failed, unless the comparison will.
func (r *Judgement) failures(baseline state.OutputEval) []Finding {
	failed, run := r.doc.status() == "error", r.sample.run
	switch {
	case failed && baseline.Status == "" && !r.sample.Skill.ExpectError:
		return []Finding{newFinding(High, RunFailed, at("status"), "is error").comparing("success", "error")}
	case r.doc.status() == "success" && run != nil && !run.OK():
		return []Finding{newFinding(High, RunFailed, at("status"), "is success, but the command "+run.Detail).comparing("error", "success")}
	}
	return nil
}

// changes lists how the output differs from the baseline.
func (r *Judgement) changes(baseline state.OutputEval) []Finding {
	demanded := map[string]bool{} // missing or null, and a schema objects
	for _, f := range r.Findings {
		if f.Breach() && f.Severity == Critical {
			demanded[f.stored] = true
		}
	}
	list := r.doc.shape.structuralChanges(baseline.Baseline, demanded)
	if f, changed := statusChange(baseline.Status, r.doc.status()); changed {
		list = append(list, f)
	}
	if r.input() != baseline.Input {
		f := newFinding(Low, InputChanged, place{}, "")
		f.Message = "the input is not the one that the baseline was made from"
		list = append(list, f)
	}
	if len(list) == 0 && r.doc.content() != baseline.Content {
		list = append(list, newFinding(Low, ContentChanged, at("output"), "has other values, in the same structure"))
	}
	return list
}

func (r *Judgement) input() contracts.Digest {
	if r.sample.Skill.Input == "" {
		return ""
	}
	return contracts.Sum(r.sample.input)
}

// Breaks reports whether the output is critically in breach of the contract.
func (r *Judgement) Breaks() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Breach() && f.Severity == Critical })
}

// Accept makes this output the baseline, regressions and all, if it is fit to
// be one. Otherwise Problem says why not.
func (r *Judgement) Accept() {
	switch {
	case r.Verdict == Error:
	case r.Breaks():
		r.Problem = "the baseline was not updated: an output that breaks the contract cannot be one"
	case r.doc.status() == "error" && !r.sample.Skill.ExpectError:
		r.refuse("the run ended in an error; if the fixture is meant to, set expect_error: true")
	case len(r.doc.shape.slots) > maxFields:
		r.refuse(r.doc.shape.tooWide())
	default:
		r.Verdict, r.BaselineUpdated = Pass, true
	}
}

func (r *Judgement) refuse(why string) {
	r.Problem = "the baseline was not updated: " + why
	if r.Verdict == Pass {
		r.Verdict = Error
	}
}

var storableVersion = lazy.Regexp(`^\d{1,10}\.\d{1,10}\.\d{1,10}$`)

// Entry returns the result as the ledger's history keeps it.
func (r *Judgement) Entry(by *contracts.Actor) state.OutputEval {
	e := state.OutputEval{SchemaVersion: schemas.Version, Skill: r.Skill, Digest: r.sample.Folder.Digest, By: by, Verdict: r.Verdict, ComparedWith: r.ComparedWith}
	for _, f := range r.Findings {
		if f.Breach() {
			e.Violations++
		} else if f.Severity != Low {
			e.Regressions++
		}
	}
	for _, f := range r.Listed() {
		e.Findings = append(e.Findings, state.OutputFinding{Kind: string(f.Kind), Path: f.stored, Severity: string(f.Severity), Breach: f.Breach()})
	}
	if r.doc != nil {
		e.Status, e.Version = r.doc.status(), storableVersion().FindString(r.doc.Text("skill_version"))
		e.Input, e.Output, e.Content = r.input(), r.doc.digest(), r.doc.content()
	}
	if r.BaselineUpdated {
		e.Baseline = r.doc.shape.fields()
	}
	return e
}

// LabReport returns the result as it bears on a decision about the skill's
// digest. A critical finding blocks unless this very result accepted it.
func (r *Judgement) LabReport() state.LabReport {
	report := state.LabReport{SchemaVersion: schemas.Version, Tool: "outputs", Skill: r.Skill, Digest: r.sample.Folder.Digest, Verdict: r.Verdict}
	for _, f := range r.Listed() {
		report.Findings = append(report.Findings, state.LabFinding{
			RuleID: string(f.Kind), Subject: contracts.DigestOf([]string{f.stored, f.Validator}),
			Count: max(1, f.Count), Blocking: f.Severity == Critical && !r.BaselineUpdated,
		})
	}
	return report
}
