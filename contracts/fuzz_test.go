package contracts

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzParseActor(f *testing.F) {
	for _, seed := range []string{"me@laptop", " Nightly@CI ", "a@b", "me@two@signs", "\u212Aelvin@lab", "@"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		actor, err := ParseActor(text)
		if err != nil {
			return
		}
		if again, err := ParseActor(actor.String()); err != nil || again != actor || actor.IndependentOf(again) {
			t.Fatalf("%q read as %s, and that as %s (%v)", text, actor, again, err)
		}
	})
}

func FuzzParseDigest(f *testing.F) {
	for _, seed := range []string{string(Sum(nil)), " SHA256:" + strings.ToUpper(string(Sum(nil))), "sha256:", "abc"} {
		f.Add(seed)
	}
	oneSpelling := regexp.MustCompile(`^[0-9a-f]{64}$`)
	f.Fuzz(func(t *testing.T, text string) {
		if digest, ok := ParseDigest(text); ok != oneSpelling.MatchString(string(digest)) {
			t.Fatalf("%q read as %q, %v", text, digest, ok)
		}
	})
}
