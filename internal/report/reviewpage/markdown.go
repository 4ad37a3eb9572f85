package reviewpage

import (
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
)

// A markdown makes previews. It has no parser for HTML, links or images. They stay
// in the answer as the text that was written, so nothing can run or load, and nothing
// (a comment, a link's target) is hidden from the reviewer.
type markdown struct {
	parser   parser.Parser
	renderer html.Renderer
}

func newMarkdown() markdown {
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return markdown{
		parser: parser.New(
			parser.WithDefaultParsers(false),
			parser.WithBlockParsers(
				util.Prioritized(parser.NewSetextHeadingParser(), 100),
				util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(parser.NewBlockquoteParser(), 800),
				util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(parser.NewEmphasisParser(), 500),
			),
			parser.WithExtensions(extension.NewTableParser()),
		),
		renderer: html.New(html.WithHardWraps(), html.WithExtensions(tables)),
	}
}

// prose is a text as it was written, and as a Markdown preview.
type prose struct {
	Text string `json:"text"`
	HTML string `json:"html,omitzero"` // empty if there is no preview
}

func (md markdown) render(text string) prose {
	source := []byte(text)
	var out strings.Builder
	out.Grow(len(text) + len(text)/2)
	if tangled(text) || md.renderer.Render(&out, source, md.parser.Parse(source)) != nil {
		return prose{Text: text}
	}
	return prose{Text: text, HTML: out.String()}
}

// Markdown takes time quadratic in each of these, and a model that is stuck in
// a loop writes just such text.
const (
	maxNesting    = 32   // list and quote markers that start one line
	maxColumns    = 64   // table cells in one line
	maxDelimiters = 4096 // emphasis marks and table cells between blank lines
)

// tangled reports whether text is too costly to render.
func tangled(text string) bool {
	delimiters := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			delimiters = 0
			continue
		}
		columns := strings.Count(line, "|")
		delimiters += columns + strings.Count(line, "*") + strings.Count(line, "_")
		if columns > maxColumns || delimiters > maxDelimiters || nesting(line) > maxNesting {
			return true
		}
	}
	return false
}

// nesting is at least the number of lists and quotes that line opens.
func nesting(line string) int {
	depth := 0
	for i := 0; i < len(line)-1 && strings.IndexByte(" \t>-+*.)0123456789", line[i]) >= 0; i++ {
		spaceFollows := line[i+1] == ' ' || line[i+1] == '\t'
		if line[i] == '>' || spaceFollows && line[i] != ' ' {
			depth++
		}
	}
	return depth
}
