package mdtext

import (
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
)

func FuzzInert(f *testing.F) {
	for _, text := range []string{"[a](https://example.com) <img src=x> **b**", "a | b\n# c", "`` ` @all www.example.com", `\| <b>`, "![a](b) &lt;"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		page := testenv.AsOnGitHub(t, Table([][]string{{"a", "b"}, {Inert(text), Code("x" + text)}}))
		rest := page
		for _, tag := range strings.Fields("table thead tbody tr th td code") {
			rest = strings.NewReplacer("<"+tag+">", "", "</"+tag+">", "").Replace(rest)
		}
		if strings.Contains(rest, "<") || strings.Count(page, "<td>") != 2 {
			t.Errorf("%q became markup:\n%s", text, page)
		}
	})
}
