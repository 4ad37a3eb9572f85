package patterns

import (
	"fmt"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/schemas"
)

var skips = Signature{
	TaskFamily: "docs", Role: "maker", ModelFamily: "m1", Runtime: "r1", ToolSurface: "files", Environment: "dev",
	Symptom: "skips", ExpectedBehavior: "checks", Outcome: Failure,
}

func receipt(s Signature, id int, run, actor, lineage string) Receipt {
	return Receipt{
		EvidenceID: fmt.Sprintf("evidence-%03d", id), SourceRunID: run, Producer: contracts.Actor{ID: actor, Lineage: lineage},
		Artifact: contracts.Digest(fmt.Sprintf("%064x", id)), Signature: s,
	}
}

func sighting(s Signature, id int, run, actor, lineage string) Sighting {
	return receipt(s, id, run, actor, lineage).Sighting(int64(id))
}

func tallyOf(sightings ...Sighting) *Tally {
	tally := new(Tally)
	for _, s := range sightings {
		tally.Add(s)
	}
	return tally
}

func compile(t *testing.T, sightings ...Sighting) []Pattern {
	t.Helper()
	all, err := new(Pool).Compile(tallyOf(sightings...))
	if err != nil {
		t.Fatal(err)
	}
	return all.Patterns
}

func TestIdentityIsTheDocumentedHash(t *testing.T) {
	const text = `{"applicability":"task-specific","evidence_ids":["evidence-001","evidence-002"],"independent_actor_count":2,"independent_run_count":2,%s` +
		`"schema_version":1,"signature":%s,"status":"ELIGIBLE","supported_model_families":["m1"],"supported_runtimes":["r1"]}`
	id := "pattern-" + string(contracts.Sum(fmt.Appendf(nil, text, "", schemas.Canonical(skips)))[:16])
	digest := contracts.Sum(fmt.Appendf(nil, text, `"pattern_id":"`+id+`",`, schemas.Canonical(skips)))
	p := compile(t, sighting(skips, 2, "run-b", "ci", "ci"), sighting(skips, 1, "run-a", "me", "me"))[0]
	if p.ID != id || p.Digest != digest {
		t.Errorf("got %s and %s, want %s and %s", p.ID, p.Digest, id, digest)
	}
	if err := schemas.Get("pattern").Verify(schemas.Canonical(p)); err != nil {
		t.Error(err)
	}
}

func TestEligibilityNeedsThreeKindsOfIndependence(t *testing.T) {
	for second, lacks := range map[[3]string]string{
		{"run-b", "you", "ci"}: "", {"run-a", "you", "ci"}: "a second source run",
		{"run-b", "me", "ci"}: "a second actor", {"run-b", "you", "laptop"}: "a second lineage",
	} {
		p := compile(t, sighting(skips, 1, "run-a", "me", "laptop"), sighting(skips, 2, second[0], second[1], second[2]))[0]
		if got := strings.Join(p.Lacks(), ", "); got != lacks || (p.Status == Eligible) != (lacks == "") {
			t.Errorf("with %v: %s, lacking %q; want it to lack %q", second, p.Status, got, lacks)
		}
	}
}

func TestNearMissNamesTheOneField(t *testing.T) {
	model, outcome, two := skips, skips, skips
	model.ModelFamily, outcome.Outcome, two.Role, two.Runtime = "m2", Success, "judge", "r2"
	all := compile(t, sighting(skips, 1, "run-a", "me", "me"), sighting(model, 2, "run-b", "ci", "ci"), sighting(outcome, 3, "run-b", "ci", "ci"), sighting(two, 4, "run-b", "ci", "ci"))
	misses := NearMisses(all)
	for _, p := range all {
		miss, found := misses[p.ID]
		if near := p.Signature == skips || p.Signature == model; found != near || found && (miss.Field != "model_family" || miss.Here != p.Signature.ModelFamily) {
			t.Errorf("%v: got %v", p.Signature, miss)
		}
	}
}
