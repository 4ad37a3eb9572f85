package reviewpage_test

import (
	"strconv"
	"strings"
	"testing"

	"evolve/internal/dev/browser"

	"evolve/contracts"
	"evolve/trials/blind/blindtest"
)

// openTexts opens a packet with a case for each text, which stands in all four of its places.
func openTexts(t *testing.T, e *browser.Engine, texts ...string) *tab {
	spec := blindtest.Spec(len(texts) + 1)
	for i, text := range texts {
		c := &spec.Cases[i]
		c.Prompt, c.Expected, c.BaselineAnswer, c.CandidateAnswer = text, text, text, text
	}
	p, _ := seal(t, spec)
	return open(t, e, pageOf(t, p, contracts.Actor{}))
}

func TestTextIsShownAsWritten(t *testing.T) {
	texts := []string{
		"# Notes\n\n&lt;script&gt; and <script>, __init__.py, 2*3*4, \\d+\\.\\d+ and **bold**\n\n\n1. a\n1. b\n---\n\n" +
			"| a | b |\n|-|-|\n| `x|y` | last |\n\n--- a/f\n+++ b/f\n-old\n+new\n\n```sh title\n\necho\n```\nend",
		"a\u202eb\u200b\x1b[1m `c\u200f`\r\n\t``d ` e`` ~~~\n```\nunclosed\n",
	}
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		b := openTexts(t, e, texts...)
		if shown := b.Eval(browser.Query(".answer .text") + ".innerText"); shown != texts[0] {
			t.Errorf("the reader sees %q", shown)
		}
		b.Snap("written")
		for i, text := range texts {
			b.Keys(strings.Repeat("j", i))
			for _, selector := range []string{"#prompt", "#expected", ".answer .text", ".answer + .answer .text"} {
				if got := b.Text(selector); got != text {
					t.Errorf("%s holds %q", selector, got)
				}
			}
		}
		b.Want(`[...document.querySelectorAll("#prompt .unseen")].map(e => e.dataset.code)`, "U+202E,U+200B,U+001B,U+200F")
	})
}

// inOrder is true if the ASCII characters of a line of code start in view and stand on one row, from left to right.
const inOrder = `(line => {
	const boxes = [], text = document.querySelector(".answer .text"), from = text.textContent.indexOf(line);
	const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
	for (let at = 0; nodes.nextNode(); ) {
		for (let i = 0, node = nodes.currentNode; i < node.length; i++, at++) {
			if (at < from || at >= from + line.length || !/[!-~]/.test(node.data[i])) continue;
			const range = new Range();
			range.setStart(node, i);
			range.setEnd(node, i + 1);
			boxes.push([...range.getClientRects()].findLast(box => box.width > 0));
		}
	}
	return from >= 0 && boxes[0].x >= text.getBoundingClientRect().x && boxes.slice(1).every((box, i) => box.x > boxes[i].x && Math.abs(box.y - boxes[i].y) < 4);
})`

func TestCodeNeitherWrapsNorReverses(t *testing.T) {
	long := strings.Repeat(" --and more", 12)
	fenced, inline := []string{`greet("مرحبا", 1, "عالم", 2);`, "run" + long, "a = \"\u202e1\" + b;"}, "x[0] = f(1);"+long
	unfenced := []string{"g(2);", "+added" + long, "return" + long}
	text := "استخدم `" + inline + "` ثم " + unfenced[0] + " هنا (مثل Python).\n\n```js\n" + strings.Join(fenced, "\n") +
		"\n```\n\n-removed\n" + unfenced[1] + "\n\ndef f():\n  " + unfenced[2]
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		b := openTexts(t, e, text)
		check := func(lines ...string) {
			t.Helper()
			for _, line := range lines {
				if b.Eval(inOrder+"("+strconv.Quote(line)+")") != "true" {
					t.Errorf("%q wraps or is out of order", line)
				}
			}
		}
		b.Snap("arabic")
		check(append(fenced, inline)...)
		check(unfenced...)
		b.Keys("r")
		check(append(fenced, inline)...)
		b.WantText("#formatted:not([hidden])", "preview")
		b.Reload()
		b.Want("raw.checked", "true")
	})
}

func TestMarkupInAnswersStaysText(t *testing.T) {
	lines := []string{
		`</script><script>document.title = "ran"</script>`,
		`<img src="missing.png" onerror="document.title = 'ran'">`,
		`[click](javascript:document.title='ran') <javascript:document.title='ran'> ![picture](picture.png)`,
		`<iframe src="frame.html"></iframe><link rel="stylesheet" href="style.css"><style>body { display: none }</style>`,
		`[hidden]: note.html "a definition"`,
		`<!-- a comment --> {{script}} <!--<script>`,
	}
	text := strings.Join(lines, "\n\n") + "\n\n**bold**\n\n| a |\n|--:|\n| 1 |\n\n```\" onclick=\"x\ncode\n```"
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		b := openTexts(t, e, text)
		for _, want := range []string{"class,dir,div,pre", "align,code,dir,p,pre,strong,table,tbody,td,th,thead,tr"} {
			for _, line := range lines {
				b.WantText(".answer .text", line)
			}
			made := b.Eval(`[...new Set([...document.querySelectorAll(".text *")].flatMap(e => [e.localName, ...e.getAttributeNames()]))].sort()`)
			if made != want {
				t.Errorf("the answers made these elements and attributes: %s", made)
			}
			b.Keys("r")
		}
		b.Want("document.title", "Blind review: deploy · trial-1")
	})
}
