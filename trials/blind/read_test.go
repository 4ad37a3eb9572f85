package blind_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

// A slip is one change to a good file, and the refusal that it earns.
type slip struct{ old, new, code, field string }

func trySlips(t *testing.T, good any, read func([]byte) error, slips []slip) {
	data, err := json.Marshal(good, jsontext.WithIndent(" "))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range slips {
		at := regexp.MustCompile(s.old).FindIndex(data)
		if at == nil {
			t.Fatalf("the file has no %s", s.old)
		}
		err := read([]byte(string(data[:at[0]]) + s.new + string(data[at[1]:])))
		if err == nil || s.code == "" {
			if err != nil || s.code != "" {
				t.Errorf("%s: got %v, want code %q", s.new, err, s.code)
			}
			continue
		}
		if f := fault.From(err); f.Code != s.code || f.Field != s.field || (f.Line == 0) != (s.field == "") {
			t.Errorf("%s: got %v [%s], want %s in %s", s.new, err, f.Code, s.code, s.field)
		}
	}
}

func TestReadSpec(t *testing.T) {
	read := func(text []byte) error { _, err := blind.ReadSpec(text); return err }
	trySlips(t, blindtest.OutcomeSpec(2), read, []slip{
		{`"trial_id"`, `"comment": 1, "trial_id"`, "", ""},
		{`"maker"`, `"M"`, "", ""},
		{`"outcome_trial": true`, `"outcome_trial": false`, "", ""},
		{`"outcome_trial"`, `"outcome_trail"`, "schema-keys", "outcome_trial"},
		{`"case-2"`, `"case-1"`, "duplicate-case", "cases[1].case_id"},
		{`"case-2"`, `"case 2"`, "schema-value", "cases[1].case_id"},
		{`"stop"`, `"halt"`, "invalid-case-type", "cases[1].case_type"},
		{`"new 1"`, `" \n"`, "schema-value", "cases[0].candidate_answer"},
		{`"baseline_artifact_sha256"`, `"x"`, "schema-value", "cases[0].baseline_artifact_sha256"},
		{`"candidate_artifact_sha256"`, `"x"`, "schema-value", "cases[0].candidate_artifact_sha256"},
		{`(?s)"cases": \[.*\]`, `"cases": []`, "schema-value", "cases"},
	})
}

func TestReadEvaluation(t *testing.T) {
	p, s := seal(t, blindtest.OutcomeSpec(2), 1, nil)
	read := func(text []byte) error {
		e, err := blind.ReadEvaluation(text)
		if err == nil {
			_, _, err = blindtest.Resolve(p, s, e)
		}
		return err
	}
	other := `"` + string(contracts.Sum(nil)) + `"`
	const first, a = "case_evaluations[0].", "case_evaluations[0].variant_a."
	trySlips(t, blindtest.Evaluate(p, s, nil), read, []slip{
		{string(p.Commitment), strings.ToUpper(string(p.Commitment)), "", ""},
		{`"score"`, `"rationale": "x", "criteria": [], "notes": null, "critical_failure": null, "score"`, "", ""},
		{`"packet_sha256"`, `"x"`, "schema-keys", "packet_sha256"},
		{`"` + string(p.Commitment) + `"`, other, "packet-mismatch", "packet_sha256"},
		{`"trial-1"`, `"trial-2"`, "trial-mismatch", "trial_id"},
		{`"evaluator"`, `"condition_sha256": ` + other + `, "evaluator"`, "condition-mismatch", "condition_sha256"},
		{`"judge"`, `"Maker"`, "self-review", ""},
		{`"judge"`, `"author"`, "self-review", ""},
		{`"other-vendor"`, `"laptop"`, "self-review", ""},
		{`"other-vendor"`, `"TEAM"`, "self-review", ""},
		{`"case-2"`, `"case-3"`, "unknown-case", "case_evaluations[1].case_id"},
		{`"case-2"`, `"case-1"`, "duplicate-case", "case_evaluations[1].case_id"},
		{`(?s),\s*\{\s*"case_id": "case-2".*\]`, `]`, "incomplete-evaluation", "case_evaluations"},
		{`"score": \d`, `"score": 10.5`, "invalid-score", a + "score"},
		{`"score": \d`, `"score": -1`, "invalid-score", a + "score"},
		{`"score": \d`, `"score": true`, "invalid-score", a + "score"},
		{`"score": \d`, `"score": null`, "invalid-score", a + "score"},
		{`"score"`, `"score": 1, "score"`, "duplicate-key", a + "score"},
		{`"case_id"`, `"abstain": true, "case_id"`, "invalid-score", a + "score"},
		{`"score"`, `"critical_failure": "yes", "score"`, "schema-type", a + "critical_failure"},
		{`"score"`, `"criticalFailure": true, "score"`, "schema-keys", a + "criticalFailure"},
		{`"case_id"`, `"critical_failure": true, "case_id"`, "schema-keys", first + "critical_failure"},
		{`"variant": "variant_a"`, `"variant": "variant_b"`, "outcome-variant-mismatch", a + "outcome.variant"},
		{`"` + string(p.Condition) + `"`, other, "condition-mismatch", a + "outcome.condition_sha256"},
		{`"value": true`, `"value": "yes"`, "invalid-outcome-value", a + "outcome.discovery.value"},
		{`"value"`, `"diff": "x", "value"`, "outcome-forbidden-content", a + "outcome.discovery.diff"},
		{`"variant"`, `"transcript": "x", "variant"`, "outcome-forbidden-content", a + "outcome.transcript"},
		{`"value"`, `"detail": "` + strings.Repeat("x", 501) + `", "value"`, "schema-value", a + "outcome.discovery.detail"},
	})
}

// Whatever is done to the packet and the sealed file, a resolution that goes
// through has the true opening; and no input ends in anything but a refusal.
func FuzzResolve(f *testing.F) {
	p, s := seal(f, blindtest.OutcomeSpec(1), 1, binding())
	e := blindtest.Evaluate(p, s, nil)
	_, truth, err := blindtest.Resolve(p, s, e)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(schemas.Canonical(p), schemas.Canonical(s), schemas.Canonical(e))
	f.Fuzz(func(t *testing.T, packet, sealed, evaluation []byte) {
		p, errP := blind.ReadPacket(packet)
		s, errS := blind.ReadSealed(sealed)
		e, errE := blind.ReadEvaluation(evaluation)
		if errP != nil || errS != nil || errE != nil {
			return
		}
		r, d, err := blindtest.Resolve(p, s, e)
		if err != nil {
			if fault.From(err).Exit != fault.Refused {
				t.Fatal(err)
			}
			return
		}
		if contracts.DigestOf(d.Opening) != contracts.DigestOf(truth.Opening) {
			t.Fatalf("a second opening gave %s", schemas.Canonical(r))
		}
	})
}

// Every spec that is taken gives files that can be read back and resolved.
func FuzzSpec(f *testing.F) {
	f.Add(schemas.Canonical(blindtest.Spec(2)))
	f.Add(schemas.Canonical(blindtest.OutcomeSpec(1)))
	f.Fuzz(func(t *testing.T, text []byte) {
		spec, err := blind.ReadSpec(text)
		if err != nil || spec.Distinct() == 0 || blind.CheckReviewer(blindtest.Judge(), spec.BaselineProposer, spec.CandidateProposer) != nil {
			return
		}
		spec.Tells()
		p, s := seal(t, spec, 1, nil)
		resolve(t, p, s, blindtest.Evaluate(p, s, nil))
	})
}
