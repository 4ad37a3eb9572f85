package markdown

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "evolve/internal/dev/seeded"
)

// Parsing only the passages that can hold a link must find what parsing all does.
func TestPassagesAgreeWithTheWhole(t *testing.T) {
	pieces := []string{"\n", "\n\n", "\r\n\r\n", "    ", "  ", "- ", "1. ", "> ", "# ", "text", "`", "```\n", "[a](b.md)", "[", "](c.md)", "<!--", "-->", "<b>", `<a href="d">`}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), "")
		if d := Parse(text, 0); !slices.Equal(d.Links(), d.parsed().links) {
			t.Fatalf("%q: %v, but the whole has %v", text, d.Links(), d.parsed().links)
		}
	})
}

func TestEachFormOfReferenceLeadsToItsDefinition(t *testing.T) {
	const text = "[full][a], ![`b`][] and [C].[^1]\n\n[a]: a.md\n[`b`]: <b b.md>\n[c]: c\\_&amp;.md\n[unused]: d.md\n[^1]: note\n"
	var paths []string
	for _, link := range Parse(text, 0).Links() {
		paths = append(paths, link.Target().Path)
	}
	if got, want := strings.Join(paths, ", "), "a.md, b b.md, c_&.md"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# A\n\n[a](b.md#c) `d` ![e][f]\n\n[f]: <g h.png>\n\n> ```go\n> x\n\n- ~~~\n<img src='i'>")
	f.Fuzz(func(t *testing.T, text string) {
		d := Parse(text, 0)
		for _, l := range d.Links() {
			l.Target()
			if d.FenceAt(l.Offset) != nil || !strings.HasPrefix(text[l.Offset:], l.Destination) && !strings.Contains(l.Destination, "\n") {
				t.Errorf("%+v is not where it says", l)
			}
		}
		end := 0
		for _, fence := range d.Fences {
			if fence.Start < end || fence.End <= fence.Start || !strings.HasPrefix(text[fence.Start:], fence.Marker) {
				t.Errorf("misplaced: %+v", fence)
			}
			end = fence.End
		}
	})
}

// A paragraph that is split for its length keeps all its links, in any container.
func TestALongParagraphKeepsItsLinks(t *testing.T) {
	for _, prefix := range []string{"", "> ", "  ", "      "} {
		d := Parse("- start\n"+strings.Repeat(prefix+"see [a](b.md)\n", 1000), 0)
		if len(d.Links()) != 1000 || d.Unparsed() != "" {
			t.Errorf("after %q: %d links, %s", prefix, len(d.Links()), d.Unparsed())
		}
	}
}
