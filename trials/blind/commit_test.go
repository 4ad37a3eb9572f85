package blind

import (
	"testing"

	"pgregory.net/rapid"

	_ "evolve/internal/dev/seeded"
)

func TestACaseIsHashedInCanonicalForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return rapid.String().Draw(t, "text") + "<\u2028\x7f\x1f" }
		c := BlindCase{Task: Task{ID: text(), Type: text(), Prompt: text(), Expected: text()}, AnswerA: text(), AnswerB: text()}
		p := Packet{Cases: []BlindCase{c}}
		if p.content() != digestLines("evolve/trial/packet/v1", Packet{}, c) {
			t.Fatal("the digests differ")
		}
	})
}
