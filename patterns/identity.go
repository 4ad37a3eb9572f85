package patterns

import (
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/schemas"
)

// idOfCase returns the id of a pattern that names a case.
func idOfCase(s Signature) string { return "pattern-" + string(contracts.DigestOf(s)[:16]) }

// identify sets the id of a pattern of no case, which is from the hash of a JSON object, and its digest,
// which is the hash of that object with the id in it. The sorted evidence ids are
// nearly all of it and need no escaping, so they are written directly.
func (p *Pattern) identify(evidenceIDs []string) {
	slices.Sort(evidenceIDs)
	front := []byte(`{"applicability":"task-specific","evidence_ids":["` + strings.Join(evidenceIDs, `","`) + `"],`)
	digest := func() contracts.Digest {
		back := schemas.Canonical(struct {
			Actors        int       `json:"independent_actor_count"`
			Runs          int       `json:"independent_run_count"`
			ID            string    `json:"pattern_id,omitzero"`
			SchemaVersion int       `json:"schema_version"`
			Signature     Signature `json:"signature"`
			Status        Status    `json:"status"`
			ModelFamilies [1]string `json:"supported_model_families"`
			Runtimes      [1]string `json:"supported_runtimes"`
		}{
			Actors: p.Actors, Runs: p.Runs, ID: p.ID, SchemaVersion: schemas.Version, Signature: p.Signature,
			Status: p.Status, ModelFamilies: [1]string{p.Signature.ModelFamily}, Runtimes: [1]string{p.Signature.Runtime},
		})
		return contracts.Sum(append(front, back[1:]...))
	}
	p.ID = "pattern-" + string(digest()[:16])
	p.Digest = digest()
}
