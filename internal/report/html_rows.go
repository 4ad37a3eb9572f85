package report

// What fits a page.
const (
	htmlRows     = 50   // of a table; the rest are folded
	htmlItems    = 12   // of a list, likewise
	mostHTMLRows = 5000 // of either, folded ones included
)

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
