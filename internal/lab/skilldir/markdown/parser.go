package markdown

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// At each bracket, angle bracket or backtick the parser may search to the end
// of the paragraph, and at each line it visits every open list and quote. These
// limits keep its work in proportion to the text.
const (
	maxParagraph = 4000                        // bytes; a longer paragraph is split between two lines
	maxLineWork  = maxParagraph * maxParagraph // a line's length times its marks
	maxMarks     = 300_000                     // in all; each line counts too, once for every list or quote around it
	maxNesting   = 200                         // bytes of list and quote markers, and their indentation
)

// pastLimit says why prose is not fit to be parsed; "" if it is.
func pastLimit(src []byte) string {
	if len(src) <= maxNesting {
		return ""
	}
	total, depth, afterBlank := 0, 0, false
	for line := range strings.Lines(string(src)) {
		marks := strings.Count(line, "[") + strings.Count(line, "]") + strings.Count(line, "<") + strings.Count(line, "`")
		prefix := line[:len(line)-len(trimContainers(line))]
		isNested := strings.ContainsAny(prefix, ">-*+.)")
		if afterBlank && line[0] > ' ' {
			depth = 0
		}
		if isNested {
			depth = max(depth, len(prefix)/2, strings.Count(prefix, ">"))
		}
		afterBlank = strings.TrimSpace(line) == ""
		total += 1 + marks + depth
		switch {
		case marks*len(line) > maxLineWork:
			return fmt.Sprintf("a line of %d bytes holds %d brackets and backticks", len(line), marks)
		case isNested && len(prefix) > maxNesting:
			return "lists or quotes are nested too deeply"
		case total > maxMarks:
			return fmt.Sprintf("the prose has over %d lines, brackets, backticks and levels of nesting", maxMarks)
		}
	}
	return ""
}

// shortParagraphs starts a new paragraph at the line that would take one past maxParagraph.
type shortParagraphs struct{ parser.BlockParser }

func (shortParagraphs) CanInterruptParagraph() bool { return true }

func (shortParagraphs) CanAcceptIndentedLine() bool { return true }

func (p shortParagraphs) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := r.PeekLine()
	open, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph)
	if ok && len(open.Source()) > 0 && line.Stop-open.Source()[0].Start <= maxParagraph {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, pc)
}

var proseParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized[parser.BlockParser](opaqueHTML{parser.NewHTMLBlockParser()}, 900),
			util.Prioritized[parser.BlockParser](shortParagraphs{parser.NewParagraphParser()}, 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
		),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 100)),
	)
})

var opaqueTags = []string{"<!--", "<pre", "<script", "<style"}

// opaqueHTML hides only comments and preformatted text. Skills wrap their
// instructions in tags such as <steps>, and an agent follows the links there.
type opaqueHTML struct{ parser.BlockParser }

func (p opaqueHTML) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := r.PeekLine()
	line = bytes.TrimSpace(line)
	for _, tag := range opaqueTags {
		if bytes.HasPrefix(line, []byte(tag)) {
			return p.BlockParser.Open(parent, r, pc)
		}
	}
	return nil, parser.NoChildren
}
