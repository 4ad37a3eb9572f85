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

// htmlRows is how much of a table, a list or one series of a chart a page shows.
const htmlRows = 200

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
	p.cards(d.body)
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

// cards starts a card at each banner, section and chart.
func (p *htmlPage) cards(blocks []block) {
	p.put(`<section>`)
	for i, b := range blocks {
		switch b.(type) {
		case banner, section, chart:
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
	case aside:
		p.put(`<p class="aside">%s</p>`, line(b))
	case list:
		p.list(b)
	case facts:
		p.put(`<dl>`)
		for _, f := range b {
			p.put(`<dt>%s</dt><dd>%s</dd>`, f.label, f.value)
		}
		p.put(`</dl>`)
	case table:
		p.table(b)
	case chart:
		p.chart(b)
	case trend:
		p.trend(b)
	case figures:
		p.figures(b)
	case section:
		p.put(`<h2>%s</h2>`, b.title)
		p.blocks(b.blocks)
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
	items, more := first(l, htmlRows)
	p.put(`<ul>`)
	for _, it := range items {
		p.put(`<li><b class="%s">%s</b><span>%s</span></li>`, it.tone, it.tone.mark(), it.text)
	}
	p.put(`</ul>`)
	p.more(more)
}

// table labels each cell, so that a narrow screen can stack a row's cells.
func (p *htmlPage) table(t table) {
	p.put(`<table><thead><tr>`)
	for _, title := range t.head {
		p.put(`<th scope="col">%s</th>`, title)
	}
	p.put(`</tr></thead><tbody>`)
	rows, more := t.shown(htmlRows)
	for _, row := range rows {
		p.put(`<tr>`)
		for i, cell := range row {
			p.put(`<td data-label="%s"><span>%s</span></td>`, t.head[i], cell)
		}
		p.put(`</tr>`)
	}
	p.put(`</tbody></table>`)
	p.more(more)
}

// shortName is the longest name that is never broken across lines.
const shortName = 26

func (l line) html() string {
	var b strings.Builder
	for _, s := range l {
		switch text := html.EscapeString(s.text); {
		case s.kind == ourWords:
			b.WriteString(text)
		case len(s.text) <= shortName:
			b.WriteString(`<code class="short">` + text + "</code>")
		default:
			b.WriteString("<code>" + text + "</code>")
		}
	}
	return b.String()
}
