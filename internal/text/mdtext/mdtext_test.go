package mdtext

import (
	"bytes"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func FuzzInert(f *testing.F) {
	for _, text := range []string{"[a](https://example.com) <img src=x> **b**", "a | b\n# c", "`` ` @all www.example.com", `\| <b>`, "![a](b) &lt;"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var page bytes.Buffer
		source := Table([][]string{{"a", "b"}, {Inert(text), Code("x" + text)}})
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(source), &page); err != nil {
			t.Fatal(err)
		}
		rest := page.String()
		for _, tag := range strings.Fields("table thead tbody tr th td code") {
			rest = strings.NewReplacer("<"+tag+">", "", "</"+tag+">", "").Replace(rest)
		}
		if strings.Contains(rest, "<") || strings.Count(page.String(), "<td>") != 2 {
			t.Errorf("%q became markup:\n%s", text, page.String())
		}
	})
}
