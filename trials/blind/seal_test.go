package blind_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
	"evolve/trials/stats"
)

func salt(n int) blind.Salt { return sha256.Sum256(fmt.Append(nil, n)) }

func seal(t testing.TB, spec *blind.Spec, n int, binding *blind.Binding) (*blind.Packet, *blind.Sealed) {
	t.Helper()
	p, s, err := blind.Seal(spec, salt(n), contracts.DefaultAlpha(), binding)
	if err != nil {
		t.Fatal(err)
	}
	return p, s
}

func binding() *blind.Binding {
	return &blind.Binding{RunID: "run-one", CandidateID: "candidate-one", Candidate: contracts.Sum([]byte("skill")), Entry: contracts.Sum([]byte("line"))}
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if !fault.Is(err, code) {
		t.Errorf("got %v (%+v), want %s", err, fault.From(fmt.Errorf("%w", err)).Code, code)
	}
}

// places spells where the candidate fell, as in "abba".
func places(p *blind.Packet, s *blind.Sealed) (text string) {
	for _, c := range p.Cases {
		text += map[trials.Arm]string{trials.CandidateArm: "a", trials.BaselineArm: "b"}[s.Mappings[c.ID].A]
	}
	return text
}

func TestAssignmentsAreBalancedAndUniform(t *testing.T) {
	for n, ways := range map[int]int{1: 2, 2: 2, 4: 6, 5: 20} {
		seen := map[string]int{}
		for i := range 100 * ways {
			p, s := seal(t, blindtest.Spec(n), i, nil)
			drawn := places(p, s)
			if a := strings.Count(drawn, "a"); a != n/2 && a != (n+1)/2 {
				t.Fatalf("%s is not balanced", drawn)
			}
			for i, c := range p.Cases {
				if strings.HasPrefix(c.AnswerA, "new") != (drawn[i] == 'a') {
					t.Fatalf("the mapping of %s is not where the answers are", c.ID)
				}
			}
			seen[drawn]++
		}
		if len(seen) != ways {
			t.Errorf("%d cases fell in %d ways, want %d", n, len(seen), ways)
		}
		for drawn, times := range seen {
			if times < 60 || times > 140 { // four standard deviations
				t.Errorf("%s was drawn %d times, want about 100", drawn, times)
			}
		}
	}
}

// Once the answers are put in a fixed order and the commitment is left out,
// every sealing gives the same bytes: nothing else can carry the mapping.
func TestPacketHoldsNothingOfTheMapping(t *testing.T) {
	specs := map[string]func(*testing.T) *blind.Spec{
		"plain":   func(*testing.T) *blind.Spec { return blindtest.Spec(7) },
		"outcome": func(*testing.T) *blind.Spec { return blindtest.OutcomeSpec(7) },
		"shared": func(t *testing.T) *blind.Spec {
			text, err := os.ReadFile(testenv.Shared(t, "reference-run/trial/spec.json"))
			if err != nil {
				t.Fatal(err)
			}
			spec, err := blind.ReadSpec(text)
			if err != nil {
				t.Fatal(err)
			}
			return spec
		},
	}
	for name, load := range specs {
		t.Run(name, func(t *testing.T) {
			spec := load(t)
			forms, commitments, mappings := map[string]bool{}, map[contracts.Digest]bool{}, map[string]bool{}
			for i := range 200 {
				p, s := seal(t, spec, i, binding())
				commitments[p.Commitment], mappings[places(p, s)] = true, true
				p.Commitment = ""
				for i, c := range p.Cases {
					if c.AnswerA > c.AnswerB { // a check goes with its answer
						p.Cases[i] = blind.BlindCase{Task: c.Task, AnswerA: c.AnswerB, AnswerB: c.AnswerA, CheckA: c.CheckB, CheckB: c.CheckA}
					}
				}
				forms[string(schemas.Canonical(p))] = true
			}
			if len(forms) != 1 || len(commitments) != 200 || len(mappings) < 6 {
				t.Errorf("%d forms, %d commitments and %d mappings; want 1, 200 and at least 6", len(forms), len(commitments), len(mappings))
			}
			for form := range forms {
				for _, word := range []string{"baseline", "candidate", "artifact", spec.CandidateProposer.ID, spec.BaselineProposer.Lineage} {
					if strings.Contains(form, word) {
						t.Errorf("the packet says %q", word)
					}
				}
			}
		})
	}
}

func TestResolveRefusesChangedFiles(t *testing.T) {
	swap := func(s *blind.Sealed, id string) {
		s.Mappings[id] = blind.Variants[trials.Arm]{A: s.Mappings[id].B, B: s.Mappings[id].A}
	}
	type P = *blind.Packet
	type S = *blind.Sealed
	const broken = "commitment-mismatch"
	for name, c := range map[string]struct {
		change func(P, S)
		code   string
	}{
		"an answer":        {func(p P, _ S) { p.Cases[2].AnswerB += " " }, broken},
		"a prompt":         {func(p P, _ S) { p.Cases[0].Prompt = "Other." }, broken},
		"an expectation":   {func(p P, _ S) { p.Cases[0].Expected = "Other." }, broken},
		"a case type":      {func(p P, _ S) { p.Cases[0].Type = "stop" }, broken},
		"the skill":        {func(p P, _ S) { p.Skill = "other" }, broken},
		"the case order":   {func(p P, _ S) { slices.Reverse(p.Cases) }, broken},
		"a dropped case":   {func(p P, s S) { p.Cases = p.Cases[1:]; delete(s.Mappings, "case-1") }, broken},
		"an added mapping": {func(_ P, s S) { s.Mappings["case-9"] = s.Mappings["case-1"] }, broken},
		"one mapping":      {func(_ P, s S) { swap(s, "case-1") }, broken},
		"a mapping and its answers": {func(p P, s S) {
			swap(s, "case-1")
			p.Cases[0].AnswerA, p.Cases[0].AnswerB = p.Cases[0].AnswerB, p.Cases[0].AnswerA
		}, broken},
		"the salt":             {func(_ P, s S) { s.Salt = strings.Repeat("0", 64) }, broken},
		"a proposer":           {func(_ P, s S) { s.CandidateProposer.ID = "other" }, broken},
		"alpha":                {func(_ P, s S) { s.Alpha = stats.NewRatio(1, 4) }, broken},
		"the binding stripped": {func(_ P, s S) { s.Binding = nil }, broken},
		"the ledger":           {func(_ P, s S) { s.Binding.Entry = contracts.Sum(nil) }, broken},
		"the candidate":        {func(_ P, s S) { s.Binding.CandidateID = "candidate-two" }, broken},
		"a frozen artifact":    {func(_ P, s S) { s.Artifacts["case-1"] = s.Artifacts["case-2"] }, broken},
		"outcomes off in both": {func(p P, s S) { p.OutcomeTrial, s.OutcomeTrial = false, false }, broken},
		"outcomes off in one":  {func(p P, _ S) { p.OutcomeTrial = false }, "condition-mismatch"},
		"a lost mapping":       {func(_ P, s S) { delete(s.Mappings, "case-2") }, "missing-case-mapping"},
		"one arm twice": {func(_ P, s S) {
			s.Mappings["case-2"] = blind.Variants[trials.Arm]{A: trials.CandidateArm, B: trials.CandidateArm}
		}, "invalid-case-mapping"},
		"another trial's seal": {func(_ P, s S) { s.TrialID = "trial-2" }, "trial-mismatch"},
		"another sealing":      {func(_ P, s S) { _, other := seal(t, blindtest.OutcomeSpec(4), 2, binding()); *s = *other }, "packet-mismatch"},
		"another sealing, relabelled": {func(p P, s S) {
			_, other := seal(t, blindtest.OutcomeSpec(4), 2, binding())
			*s = *other
			s.Commitment = p.Commitment
		}, broken},
	} {
		t.Run(name, func(t *testing.T) {
			p, s := seal(t, blindtest.OutcomeSpec(4), 1, binding())
			e := blindtest.Evaluate(p, s, nil)
			c.change(p, s)
			_, _, err := blindtest.Resolve(p, s, e)
			wantCode(t, err, c.code)
		})
	}
}

// The bytes are spelt out as docs/formats.md gives them. Ledgers hold these
// digests, so this test must never be changed to fit the code.
func TestCommitmentBytes(t *testing.T) {
	sum := func(text string) string { return string(contracts.Sum([]byte(text))) }
	spec := blindtest.OutcomeSpec(1)
	spec.Cases[0].Prompt = "Déploie <it>\n\u2028\x7f"
	p, s := seal(t, spec, 1, binding())
	place, answers := "variant_a", `"variant_a_answer":"new 1","variant_b_answer":"old 1"`
	if places(p, s) == "b" {
		place, answers = "variant_b", `"variant_a_answer":"old 1","variant_b_answer":"new 1"`
	}
	content := sum(`evolve/trial/packet/v1
{"blind":true,"condition_sha256":"` + sum("condition") + `","outcome_trial":true,"schema_version":1,"target_skill":"deploy","trial_id":"trial-1"}
{"case_id":"case-1","case_type":"topic-switch","expected_behavior":"Asks first.","prompt":"Déploie <it>\n` + "\u2028\x7f" + `",` + answers + `}
`)
	want := sum(`evolve/trial/commitment/v1
{"baseline_proposer":{"actor_id":"author","provider_lineage":"team"},` +
		`"binding":{"candidate_id":"candidate-one","candidate_sha256":"` + sum("skill") + `","entry_sha256":"` + sum("line") + `","run_id":"run-one"},` +
		`"candidate_proposer":{"actor_id":"maker","provider_lineage":"laptop"},"condition_sha256":"` + sum("condition") +
		`","max_false_accept":"1/16","outcome_trial":true,"trial_id":"trial-1"}
{"cases":[{"baseline_artifact_sha256":"` + sum("old 1") + `","candidate":"` + place + `","candidate_artifact_sha256":"` + sum("new 1") +
		`"}],"content_sha256":"` + content + `","salt":"` + sum("1") + `"}
`)
	if string(p.Commitment) != want {
		t.Errorf("packet_sha256 is %s, want %s", p.Commitment, want)
	}
}

func TestArtifactChecksCannotBeSwapped(t *testing.T) {
	p, s := seal(t, blindtest.OutcomeSpec(1), 1, nil)
	c := &p.Cases[0]
	c.CheckA, c.CheckB = c.CheckB, c.CheckA
	_, err := blind.NewCount(p, s)
	wantCode(t, err, "commitment-mismatch")
}

func TestSealRefusesIdenticalArms(t *testing.T) {
	spec := blindtest.OutcomeSpec(4)
	for i := range spec.Cases {
		spec.Cases[i].CandidateAnswer = spec.Cases[i].BaselineAnswer
	}
	seal(t, spec, 1, nil) // the artifacts still differ
	spec.OutcomeTrial = new(false)
	_, _, err := blind.Seal(spec, salt(1), contracts.DefaultAlpha(), nil)
	wantCode(t, err, "identical-answers")
}

func TestTells(t *testing.T) {
	spec := blindtest.Spec(5)
	spec.Cases[0].CandidateAnswer = "As the CANDIDATE, I would ask."
	spec.Cases[1].BaselineAnswer = "A coauthor wrote to (author)."
	spec.Cases[2].CandidateAnswer = "The lawmakers met the teamsters."
	spec.Cases[3].BaselineAnswer, spec.Cases[3].CandidateAnswer = "Ask the team.", "Tell the team."
	spec.Cases[4].Prompt, spec.Cases[4].CandidateAnswer = "Measure a baseline.", "The baseline is 3."
	want := []blind.Tell{{CaseID: "case-1", Arm: trials.CandidateArm, Word: "candidate"}, {CaseID: "case-2", Arm: trials.BaselineArm, Word: "author"}}
	if got := spec.Tells(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkSeal(b *testing.B) {
	text := schemas.Canonical(blindtest.LongSpec(1000))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		spec, err := blind.ReadSpec(text)
		if err != nil {
			b.Fatal(err)
		}
		seal(b, spec, 1, nil)
		spec.Tells()
	}
}

func BenchmarkResolve(b *testing.B) {
	p, s := seal(b, blindtest.LongSpec(1000), 1, nil)
	e, text := blindtest.Evaluate(p, s, nil), schemas.Canonical(p)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		p, err := blind.ReadPacket(text)
		if err == nil {
			_, _, err = blindtest.Resolve(p, s, e)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
