package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"strings"
)

//go:embed report.css
var styles string

// Head returns the opening of a page that looks like a report, and has more styles of its
// own. Its content policy lets it run no script and load nothing.
func Head(title, moreStyles string) string {
	var p htmlPage
	sheet := styles + moreStyles
	sum := sha256.Sum256([]byte(sheet))
	p.put(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="%s">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>`, Mark, base64.StdEncoding.EncodeToString(sum[:]), title)
	return p.String() + "<style>" + sheet + "</style>\n"
}

// HTML returns the document as one self-contained page.
func (d Document) HTML() string {
	var p htmlPage
	p.WriteString(Head(d.title.String(), ""))
	p.put(`<main><h1>%s</h1>`, d.title)
	if len(d.intro) > 0 {
		p.put(`<p class="intro">%s</p>`, d.intro)
	}
	p.cards(d.pageBody())
	p.put(`<footer>`)
	p.blocks(d.footer)
	p.put(`</footer></main></html>`)
	return p.String()
}

type htmlPage struct{ strings.Builder }

// put writes one line of markup. Every argument that holds text is escaped.
func (p *htmlPage) put(markup string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case int, float64:
		case line:
			args[i] = arg.html()
		default:
			args[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	fmt.Fprintln(p, fmt.Sprintf(markup, args[:]...))
}

// cards starts a card at each block that has a title.
func (p *htmlPage) cards(blocks []block) {
	p.put(`<section>`)
	for i, b := range blocks {
		switch b.(type) {
		case banner, section, appendix, heading, chart:
			if i > 0 {
				p.put(`</section><section>`)
			}
		}
		p.draw(b)
	}
	p.put(`</section>`)
}

func (p *htmlPage) blocks(blocks []block) {
	for _, b := range blocks {
		p.draw(b)
	}
}

func (p *htmlPage) draw(b block) {
	switch b := b.(type) {
	case banner:
		p.put(`<header class="%s"><h2>%s</h2><p class="subject">%s</p><p class="summary">%s</p></header>`, b.tone, b.verdict, b.subject, b.summary)
	case consequence:
		p.consequence(b)
	case heading:
		p.put(`<h2>%s</h2>`, b)
	case forPages:
		p.blocks(b)
	case aside:
		p.put(`<p class="aside">%s</p>`, line(b))
	case list:
		p.list(b)
	case facts:
		p.facts(b)
	case table:
		p.table(b)
	case chart:
		p.chart(b)
	case trend:
		p.trend(b)
	case evidencePlot:
		p.evidencePlot(b)
	case figures:
		p.figures(b)
	case section:
		p.put(`<h2>%s</h2>`, b.title)
		p.blocks(b.blocks)
	case appendix:
		p.put(`<details class="appendix"><summary><h2>%s</h2></summary>`, b.title)
		p.blocks(b.blocks)
		p.put(`</details>`)
	}
}

func (p *htmlPage) consequence(s consequence) {
	title := say("What this means")
	if s.verdict != "" {
		title = say("Decision: ")
	}
	p.put(`<div class="consequence"><div><h3>%s<b class="%s">%s</b></h3><p>%s</p></div>`, title, s.tone, s.verdict, s.summary)
	p.put(`<div><h3>What happens next</h3><p>%s</p></div></div>`, s.next)
}

func (p *htmlPage) facts(all facts) {
	if len(all) == 0 {
		return
	}
	p.put(`<dl>`)
	for _, f := range all {
		p.put(`<div><dt>%s</dt><dd>%s</dd></div>`, f.label, f.value)
	}
	p.put(`</dl>`)
}

// unbrokenName is the longest name that is never broken across lines.
const unbrokenName = 26

func (l line) html() string {
	var b strings.Builder
	for _, s := range l {
		switch text := html.EscapeString(s.text); {
		case s.tone != "":
			b.WriteString(`<b class="` + string(s.tone) + `">` + text + "</b>")
		case s.kind == ourWords:
			b.WriteString(text)
		case s.whole != "":
			b.WriteString(`<code title="` + html.EscapeString(s.whole) + `">` + text + "</code>")
		case len(s.text) <= unbrokenName:
			b.WriteString(`<code class="short">` + text + "</code>")
		default:
			b.WriteString("<code>" + text + "</code>")
		}
	}
	return b.String()
}
