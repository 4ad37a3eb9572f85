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

// Styles returns the style sheet of a report, for pages that should look like one.
func Styles() string { return styles }

// What fits a page.
const (
	htmlRows     = 50   // of a table; the rest are folded
	htmlItems    = 12   // of a list, likewise
	mostHTMLRows = 5000 // of either, folded ones included
)

// HTML returns the document as one self-contained page. It has no script, and
// its content policy lets it load nothing.
func (d Document) HTML() string {
	var p htmlPage
	sum := sha256.Sum256([]byte(styles))
	p.put(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="%s">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>`, Mark, base64.StdEncoding.EncodeToString(sum[:]), d.title.String())
	p.WriteString("<style>" + styles + "</style>\n")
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

// folded puts some rows behind a line that unfolds them. A search of the page finds them, and they print.
func (p *htmlPage) folded(rows int, draw func()) {
	if rows > 0 {
		p.put(`<details class="rest"><summary>%s more</summary>`, number(rows))
		draw()
		p.put(`</details>`)
	}
}

func (p *htmlPage) more(rows int) {
	if rows > 0 {
		p.put(`<p class="aside">… and %s more</p>`, number(rows))
	}
}

func (p *htmlPage) list(l list) {
	if len(l) == 0 {
		return
	}
	items, more := first(l, mostHTMLRows)
	draw := func(items list) {
		p.put(`<ul>`)
		for _, it := range items {
			p.put(`<li><b class="%s">%s</b><span>%s</span></li>`, it.tone, it.tone.mark(), it.text)
		}
		p.put(`</ul>`)
	}
	shown, rest := first(items, htmlItems)
	draw(shown)
	p.folded(rest, func() { draw(items[len(shown):]) })
	p.more(more)
}

func (p *htmlPage) table(t table) {
	rows, more := t.shown(mostHTMLRows)
	shown, rest := first(rows, htmlRows)
	p.rows(t.head, shown)
	p.folded(rest, func() { p.rows(t.head, rows[len(shown):]) })
	p.more(more)
}

// rows labels each cell, so that a narrow screen can stack a row's cells.
func (p *htmlPage) rows(head []string, rows [][]line) {
	p.put(`<table><thead><tr>`)
	for _, title := range head {
		p.put(`<th scope="col">%s</th>`, title)
	}
	p.put(`</tr></thead><tbody>`)
	for _, row := range rows {
		p.put(`<tr>`)
		for i, cell := range row {
			p.put(`<td data-label="%s"><span>%s</span></td>`, head[i], cell)
		}
		p.put(`</tr>`)
	}
	p.put(`</tbody></table>`)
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
