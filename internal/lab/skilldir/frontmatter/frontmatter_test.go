package frontmatter

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "evolve/internal/dev/seeded"
)

// Whatever punctuation a sentence holds, Fields has the sentence.
func TestProseSurvives(t *testing.T) {
	pieces := []string{" a", ": b", " #c", " --- d", ` "e"`, "'s", ` \f`, " [g]", " {h}", " &i", " *j", "\n  k", " 表"}
	rapid.Check(t, func(t *rapid.T) {
		prose := rapid.SampledFrom([]string{"Use", "@x", "`x`", "*x*", "[x] y", "%x", "&x y", "#x", `"x" y`}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "") + "."
		f := Parse("---\ndescription: " + prose + "\nname: n\n---\n")
		if got := f.Fields.Get("description").Text(); got != strings.ReplaceAll(prose, "\n  ", " ") || f.Fields.Get("name").Line() != 3+strings.Count(prose, "\n") {
			t.Fatalf("%q was read as %q, with name on line %d", prose, got, f.Fields.Get("name").Line())
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("---\nname: a\ndescription: b: c #d\n  e\nmetadata:\n\tf: 'g'h'\n---\n")
	f.Add("\n--- \r\ndescription: >-\r\n  a --- b\r\nargument-hint: [a]\r\n---")
	f.Fuzz(func(t *testing.T, text string) {
		fm := Parse(text)
		for _, flaw := range slices.Backward(fm.Flaws) {
			text = text[:flaw.Start] + flaw.Quoted + text[flaw.End:]
		}
		if again := Parse(text); len(fm.Flaws) > 0 && again.Invalid != nil {
			t.Errorf("quoting left %q invalid: %v", text, again.Invalid)
		}
	})
}
