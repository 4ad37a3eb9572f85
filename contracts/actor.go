package contracts

import (
	"strings"

	"evolve/contracts/fault"
	"evolve/schemas"
)

// An Actor is whoever made a record. The lineage is who produced the judgement
// (a person, a CI service, a judge model's vendor), not the model under test.
// Both are asserted, not proved.
type Actor struct {
	ID      string `json:"actor_id"`
	Lineage string `json:"provider_lineage"`
}

// ParseActor reads ACTOR@LINEAGE in any letter case.
func ParseActor(text string) (Actor, error) {
	id, lineage, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "@")
	if len(id) < 2 || len(lineage) < 2 || !schemas.Plain(id) || !schemas.Plain(lineage) {
		return Actor{}, fault.Refuse("invalid-actor", "an actor is ACTOR@LINEAGE, each 2 to 64 letters, digits and . _ -, and no credential").
			WithHint("say who, and whose judgement it is: me@laptop, nightly@ci, judge@other-vendor")
	}
	return Actor{id, lineage}, nil
}

func (a Actor) String() string { return a.ID + "@" + a.Lineage }

// IndependentOf reports whether a differs from b in both id and lineage.
// Letter case makes no difference.
func (a Actor) IndependentOf(b Actor) bool {
	return !strings.EqualFold(a.ID, b.ID) && !strings.EqualFold(a.Lineage, b.Lineage)
}
