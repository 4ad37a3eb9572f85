package report

import (
	"fmt"
	"strings"

	"evolve/internal/text/mdtext"
)

// What fits a pull-request comment, which GitHub caps at 65,536 characters.
const (
	markdownBytes = 56_000 // of the body; the footer comes on top
	markdownRows  = 25     // of a table or a list
	markdownCases = 20     // of one series of a chart
	markdownName  = 80     // characters of a case's name
)

// Markdown returns the document as GitHub-flavoured Markdown that fits a
// pull-request comment. Every name is a code span, so it can neither format,
// link nor mention anyone.
func (d Document) Markdown() string {
	var page markdownPage
	page.WriteString("<!-- " + Mark + " -->\n")
	if len(d.intro) > 0 {
		page.WriteString(drawMarkdown(aside(d.intro)))
	}
	for _, b := range d.pageBody() {
		part := drawMarkdown(b)
		if page.Len()+len(part) > markdownBytes {
			page.WriteString(drawMarkdown(aside(say("The rest does not fit a comment; %v has it.", command("--format html")))))
			break
		}
		page.WriteString(part)
	}
	return strings.TrimSuffix(page.String()+drawMarkdown(d.footer...), "\n")
}

type markdownPage struct{ strings.Builder }

// drawMarkdown draws blocks, with a blank line after each.
func drawMarkdown(blocks ...block) string {
	var page markdownPage
	for _, b := range blocks {
		before := page.Len()
		page.draw(b)
		if page.Len() > before {
			page.WriteString("\n")
		}
	}
	return page.String()
}

func (p *markdownPage) draw(b block) {
	switch b := b.(type) {
	case banner:
		fmt.Fprintf(p, "## %s %s: %s\n\n%s\n", b.tone.mark(), b.verdict, b.subject.markdown(), b.summary.markdown())
	case consequence:
		if b.verdict != "" {
			fmt.Fprintf(p, "**Decision: %s.** ", b.verdict)
		}
		fmt.Fprintf(p, "%s\n\n**What happens next.** %s\n", b.summary.markdown(), b.next.markdown())
	case aside:
		fmt.Fprintf(p, "> %s\n", line(b).markdown())
	case list:
		items, more := first(b, markdownRows)
		for _, it := range items {
			fmt.Fprintf(p, "- %s %s\n", it.tone.mark(), it.text.markdown())
		}
		p.more(more)
	case facts:
		for _, f := range b {
			if f.label == "" {
				fmt.Fprintf(p, "  - %s\n", f.value.markdown())
			} else {
				fmt.Fprintf(p, "- **%s**: %s\n", f.label, f.value.markdown())
			}
		}
	case table:
		rows, more := b.spelled(markdownRows, line.markdown)
		p.WriteString(mdtext.Table(rows))
		p.more(more)
	case chart:
		p.chart(b)
	case evidencePlot:
		fmt.Fprintf(p, "%s\n%s\n", mdtext.Block("text", b.text(unpainted)), b.caption.markdown())
	case forPages:
		p.WriteString(strings.TrimSuffix(drawMarkdown(b...), "\n"))
	case appendix:
		p.draw(section(b))
	case section:
		fmt.Fprintf(p, "<details><summary>%s</summary>\n\n%s</details>\n", b.title, drawMarkdown(b.blocks...))
	}
}

func (p *markdownPage) more(rows int) {
	if rows > 0 {
		fmt.Fprintf(p, "\n… and %s more\n", number(rows))
	}
}

func (p *markdownPage) chart(c chart) {
	if picture := c.distributionText(unpainted); picture != "" {
		p.WriteString(mdtext.Block("text", picture) + "\n")
	}
	folded, labels, hidden := section{title: "Case by case: " + chartKey}, c.labels(markdownName), 0
	for _, s := range c.series {
		shown, rest := s.shown(markdownCases)
		t := table{head: []string{s.title, "score, 0 to 1", "mean", "gain", "note"}, more: len(rest)}
		for _, pt := range shown {
			var mean, gain line
			if len(pt.pairs) > 0 {
				mean, gain = say("%v", scores(pt.mean)), say("%v", points(pt.gain))
			}
			t.add(labels[pt.name], command(track(unpainted, pt)), mean, gain, say("%v", pt.remark))
		}
		folded.blocks = append(folded.blocks, t)
		hidden += len(rest)
	}
	if note := c.footnote(hidden); len(note) > 0 {
		folded.blocks = append(folded.blocks, aside(note))
	}
	p.draw(folded)
}

func (l line) markdown() string {
	var b strings.Builder
	for _, s := range l {
		if s.kind != ourWords {
			b.WriteString(mdtext.Code(s.text))
			continue
		}
		for _, r := range s.text {
			if strings.ContainsRune("\\`*[]<>&~$", r) {
				b.WriteByte('\\')
			}
			b.WriteRune(r)
		}
	}
	return b.String()
}
