package blind

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials/stats"
)

// An Evaluation is what the reviewer sends back.
type Evaluation struct {
	TrialID      string           `json:"trial_id"`
	Commitment   contracts.Digest `json:"packet_sha256"`
	Condition    contracts.Digest `json:"condition_sha256,omitzero"`
	Evaluator    contracts.Actor  `json:"evaluator"`
	OutcomeTrial bool             `json:"outcome_trial,omitzero"`
	Unfinished   bool             `json:"unfinished,omitzero"` // work in progress, saved to be loaded again
	Cases        []CaseReview     `json:"case_evaluations"`
	Other        otherKeys        `json:",embed"`

	text []byte // the file, for line numbers
}

// A CaseReview is the evaluation of one case.
type CaseReview struct {
	CaseID  string         `json:"case_id"`
	Abstain bool           `json:"abstain,omitzero"`
	A       Review         `json:"variant_a"`
	B       Review         `json:"variant_b"`
	Cost    jsontext.Value `json:"cost_telemetry,omitzero"`
	Other   otherKeys      `json:",embed"`
}

// A Review is the evaluation of one answer.
type Review struct {
	Score    *float64     `json:"score,omitzero"`
	Critical bool         `json:"critical_failure,omitzero"`
	Notes    string       `json:"notes,omitzero"`
	Outcome  *Observation `json:"outcome,omitzero"`
	Other    otherKeys    `json:",embed"`
}

// An Observation is what the reviewer found in the artifact behind an answer.
type Observation struct {
	Variant     Variant          `json:"variant,omitzero"`
	Condition   contracts.Digest `json:"condition_sha256,omitzero"`
	Artifact    contracts.Digest `json:"artifact_sha256,omitzero"`
	Discovery   Finding          `json:"discovery"`
	Action      Finding          `json:"action"`
	Correctness Finding          `json:"correctness"`
}

// A Finding is one signal, with the reviewer's grounds.
type Finding struct {
	Value    Signal `json:"value"`
	Detail   string `json:"detail,omitzero"`
	Evidence string `json:"evidence_ref,omitzero"`
}

// otherKeys are those that a reviewer's own tools added. They are ignored.
type otherKeys map[string]jsontext.Value

var vetoLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)crit+i?c?al|veto`) })

// check refuses a key that looks like a misspelt or misplaced critical_failure,
// since to ignore it would be to lose a veto.
func (keys otherKeys) check(at place) error {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if vetoLike().MatchString(key) {
			return at.in(key).refuse("schema-keys", "looks like a critical failure, but would not count as one").
				WithHint(`write "critical_failure": true inside variant_a or variant_b, or rename this key`)
		}
	}
	return nil
}

// ReadEvaluation reads an evaluation. [Count.Add] holds it against its packet.
func ReadEvaluation(text []byte) (*Evaluation, error) {
	e := &Evaluation{text: text}
	err := schemas.Get("trial-evaluation").Decode(text, e)
	if err == nil {
		return e, nil
	}
	f := fault.From(err)
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("```")):
		f.Hint = "it starts with a Markdown code fence, as a model's reply often does; keep only the JSON inside"
	case f.Field == "evaluator" && bytes.Contains(text, []byte(`"unfinished": true`)):
		f.Hint = "this is work in progress; " + finishHint
	case f.Field == "packet_sha256":
		f.Hint = "copy packet_sha256 from the packet that was scored; the reviewer's page does so itself"
	case f.Code == "outcome-forbidden-content":
		f.Message, f.Hint = "is not allowed in an outcome", "point to the material with evidence_ref instead"
	}
	return nil, f
}

// reviews returns the evaluation of each of the packet's cases, in its order.
func (e *Evaluation) reviews(p *Packet) ([]CaseReview, error) {
	top := place{text: e.text}
	switch {
	case e.TrialID != p.TrialID:
		return nil, top.in("trial_id").refuse("trial-mismatch", "is not the packet's, which is %s", p.TrialID)
	case e.Commitment != p.Commitment:
		return nil, top.in("packet_sha256").refuse("packet-mismatch", "names packet %s, and this is packet %s", e.Commitment.Short(), p.Commitment.Short()).
			WithHint("each sealing places the answers anew, so scores fit only the packet that was scored: use that one and its sealed file")
	case e.Unfinished:
		return nil, top.in("unfinished").refuse("incomplete-evaluation", "is true: this is work in progress, and not yet an evaluation").
			WithHint(finishHint)
	case e.Condition != "" && e.Condition != p.Condition:
		return nil, top.in("condition_sha256").refuse("condition-mismatch", "is not the packet's")
	}
	if err := e.Other.check(top); err != nil {
		return nil, err
	}
	position := make(map[string]int, len(p.Cases))
	for i, c := range p.Cases {
		position[c.ID] = i
	}
	ordered := make([]CaseReview, len(p.Cases))
	for i, c := range e.Cases {
		at := top.in("case_evaluations", strconv.Itoa(i))
		n, known := position[c.CaseID]
		switch {
		case !known:
			return nil, at.in("case_id").refuse("unknown-case", "is not a case of the packet")
		case ordered[n].CaseID != "":
			return nil, at.in("case_id").refuse("duplicate-case", "is evaluated twice")
		}
		if err := c.check(at, p.Condition); err != nil {
			return nil, err
		}
		ordered[n] = c
	}
	if n := slices.IndexFunc(ordered, func(c CaseReview) bool { return c.CaseID == "" }); n >= 0 {
		return nil, top.in("case_evaluations").refuse("incomplete-evaluation", "covers %d of %d cases; the first one missing is %s",
			len(e.Cases), len(p.Cases), p.Cases[n].ID).
			WithHint(abstainHint)
	}
	return ordered, nil
}

const (
	abstainHint = `give every case two scores from 0 to 10, or "abstain": true and no scores`
	finishHint  = "the reviewer can load it into their page, finish the cases that are left, and save again"
)

func (c CaseReview) check(at place, condition contracts.Digest) error {
	for i, r := range []Review{c.A, c.B} {
		variant := []Variant{VariantA, VariantB}[i]
		at := at.in(string(variant))
		switch o := r.Outcome; {
		case r.Score == nil && !c.Abstain:
			return at.in("score").refuse("invalid-score", "is missing").WithHint(abstainHint)
		case r.Score != nil && c.Abstain:
			return at.in("score").refuse("invalid-score", "is given, though the reviewer abstains").WithHint(abstainHint)
		case o != nil && o.Variant != "" && o.Variant != variant:
			return at.in("outcome", "variant").refuse("outcome-variant-mismatch", "names the other variant")
		case o != nil && o.Condition != "" && o.Condition != condition:
			return at.in("outcome", "condition_sha256").refuse("condition-mismatch", "is not the packet's")
		}
		if err := r.Other.check(at); err != nil {
			return err
		}
	}
	return c.Other.check(at)
}

// mark strips a checked review of its free text.
func (r Review) mark() Mark {
	m := Mark{Critical: r.Critical}
	if r.Score != nil {
		m.Score = new(stats.FromFloat(*r.Score))
	}
	if o := r.Outcome; o != nil {
		m.Outcome = &Signals{
			Bound: o.Variant != "" && o.Condition != "", Artifact: o.Artifact, Discovery: o.Discovery.Value,
			Action: o.Action.Value, Correctness: o.Correctness.Value,
		}
	}
	return m
}
