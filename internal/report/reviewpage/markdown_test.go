package reviewpage

import (
	"regexp"
	"strings"
	"testing"
)

func TestTangledTextIsShownRaw(t *testing.T) {
	md, r := newMarkdown(), strings.Repeat
	for name, text := range map[string]string{
		"quotes":   r(">", 1000) + "a",
		"lists":    r("- ", 1000) + "a",
		"numbers":  r("1. ", 1000) + "a",
		"emphasis": r("*a_\n", 10_000),
		"table":    r("a|", 500) + "\n" + r("-|", 500) + r("\na", 10_000),
	} {
		if got := md.render(text); got.HTML != "" || got.Text != text {
			t.Errorf("%s: rendered to %d bytes", name, len(got.HTML))
		}
	}
	ordinary := r("Title\n"+r("-", 120)+"\n\n"+r(" ", 40)+"- *deep*\n\n|a|b|\n|-|-|\n"+r("|1|snake_case|\n", 200)+"\n", 100)
	if md.render(ordinary).HTML == "" {
		t.Error("a long, ordinary answer was not rendered")
	}
}

func FuzzRender(f *testing.F) {
	f.Add("# a\n\n3. *b* `c`\n\n```d\"e\n<f>\n```\n|g|\n|:-:|\n|[h](i) ![j](k) <l:m>|\n\n> n\n> o\n\n---\n<p onclick=q>")
	md := newMarkdown()
	harmless := regexp.MustCompile(`</?(p|h[1-6]|[uo]l|li|em|strong|code|pre|blockquote|[bh]r|table|thead|tbody|t[rhd])( (class|align|start)="[^"<>]*")?>`)
	f.Fuzz(func(t *testing.T, text string) {
		if html := md.render(text).HTML; strings.Contains(harmless.ReplaceAllString(html, ""), "<") {
			t.Errorf("%q became %q", text, html)
		}
	})
}
