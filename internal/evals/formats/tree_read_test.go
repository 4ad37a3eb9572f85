package formats

import (
	"testing"

	"evolve/internal/evals"
)

func TestACaseMayBeCalledEvidence(t *testing.T) {
	const arms = `{"with_skill": {"expectations": [{"text": "cites it", "passed": true, "evidence": "It does."}]}}`
	set, err := load(t, Options{}, `{"metadata": {"skill_name": "law"}, "evals": {"summary-of-facts": `+arms+`, "evidence": `+arms+`}}`)
	if err != nil {
		t.Fatal(err)
	}
	if sum, err := set.Summary(evals.Choice{}, evals.PassMark{}); err != nil || sum.Cases != 2 {
		t.Errorf("%+v, %v", sum, err)
	}
}
