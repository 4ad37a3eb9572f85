// Package markdown finds the links, code and headings of a Markdown file.
//
// Fences are paired first and blanked out; goldmark parses the prose that is
// left, and only when a caller asks for something that the prose may hold.
// All offsets are into the text given to Parse.
package markdown

import (
	"bytes"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A Document is one file. Its methods may be called concurrently.
type Document struct {
	Fences []Fence
	// TooDense is set when the prose passes MaxBrackets or MaxNesting. The
	// parser's time or memory would run away, so no links or spans are found.
	TooDense bool

	text   string
	body   int
	parsed func() *contents
}

// Limits of the prose of one file.
const (
	MaxBrackets = 50_000
	MaxNesting  = 500 // bytes of list and quote markers that start a line
)

// A Span is the content of a piece of inline code.
type Span struct {
	Offset int
	Text   string
}

// Parse reads text from offset body on, which skips the frontmatter.
func Parse(text string, body int) *Document {
	d := &Document{Fences: findFences(text, body), text: text, body: body}
	d.TooDense = len(text) > MaxBrackets && d.tooDense()
	d.parsed = sync.OnceValue(func() *contents { return d.parse(body, len(text)) })
	return d
}

func (d *Document) tooDense() bool {
	brackets, offset := 0, d.body
	for line := range strings.Lines(d.text[d.body:]) {
		if d.FenceAt(offset+len(line)-1) == nil {
			markers := strings.Trim(line[:len(line)-len(trimContainers(line))], " \t0123456789")
			if brackets += strings.Count(line, "["); brackets > MaxBrackets || len(markers) > MaxNesting {
				return true
			}
		}
		offset += len(line)
	}
	return false
}

// FenceAt returns the fenced block that holds offset, or nil.
func (d *Document) FenceAt(offset int) *Fence {
	i := sort.Search(len(d.Fences), func(i int) bool { return d.Fences[i].End > offset })
	if i < len(d.Fences) && d.Fences[i].Start <= offset {
		return &d.Fences[i]
	}
	return nil
}

// Links returns the links and images in order. A reference-style link is
// reported once, at its definition.
func (d *Document) Links() (links []Link) {
	for _, c := range d.passages("](", "]:", "href=", "src=") {
		links = append(links, c.links...)
	}
	return links
}

// Spans returns the inline code that contains any of the given strings.
func (d *Document) Spans(containing ...string) (spans []Span) {
	for _, c := range d.passages(containing...) {
		spans = append(spans, c.spans...)
	}
	return slices.DeleteFunc(spans, func(s Span) bool { return !containsAny(s.Text, containing) })
}

// HasAnchor reports whether a link to #name leads somewhere in the document.
func (d *Document) HasAnchor(name string) bool {
	key := anchorKey(name)
	return key == "" || key == "top" || d.TooDense || d.parsed().anchors[key]
}

func containsAny(s string, subs []string) bool {
	return slices.ContainsFunc(subs, func(sub string) bool { return strings.Contains(s, sub) })
}

// find returns the offsets, in order, at which the prose holds any of subs.
func (d *Document) find(subs ...string) (offsets []int) {
	start := d.body
	for i := range len(d.Fences) + 1 {
		end, next := len(d.text), len(d.text)
		if i < len(d.Fences) {
			end, next = d.Fences[i].Start, d.Fences[i].End
		}
		for _, sub := range subs {
			for at := range Occurrences(d.text[:end], sub, start) {
				offsets = append(offsets, at)
			}
		}
		start = next
	}
	slices.Sort(offsets)
	return offsets
}

// Occurrences yields the offset of each sub in text, from offset from on.
func Occurrences(text, sub string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := index(text, sub, from); at >= 0 && yield(at); {
			at = index(text, sub, at+len(sub))
		}
	}
}

// index returns the first offset of sub in text from at on, or -1.
func index(text, sub string, at int) int {
	// Hopping between punctuation marks is several times faster than between letters.
	mark := 0
	for mark < len(sub)-1 && 'a' <= sub[mark] && sub[mark] <= 'z' {
		mark++
	}
	for ; at+len(sub) <= len(text); at++ {
		i := strings.IndexByte(text[at+mark:], sub[mark])
		if at += i; i < 0 {
			break
		}
		if strings.HasPrefix(text[at:], sub) {
			return at
		}
	}
	return -1
}

// passages parses only the parts of the prose that hold any of subs. An
// unindented line after a blank one ends every block but a comment or the
// like, so the parts are cut there. Those, and link definitions, reach further
// and need the whole document.
func (d *Document) passages(subs ...string) (parts []*contents) {
	if d.TooDense {
		return nil
	}
	offsets := d.find(subs...)
	if len(offsets) > 0 && (len(offsets) > 500 || len(d.find("]:")) > 0 || len(d.find(opaqueTags...)) > 0) {
		return []*contents{d.parsed()}
	}
	end := d.body
	for _, at := range offsets {
		if at < end {
			continue
		}
		start := at
		for start > end && !d.startsPassage(start) {
			start--
		}
		for end = at + 1; end < len(d.text) && !d.startsPassage(end); {
			end++
		}
		parts = append(parts, d.parse(start, end))
	}
	return parts
}

func (d *Document) startsPassage(at int) bool {
	before := d.text[:at]
	return d.text[at-1] == '\n' && d.text[at] > ' ' && (strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n")) && d.FenceAt(at-1) == nil
}

// parse reads text[start:end], each fence in it turned into one blank line of
// the same length.
func (d *Document) parse(start, end int) *contents {
	c := &contents{src: []byte(d.text[start:end]), base: start, anchors: map[string]bool{}, headings: map[string]int{}, used: map[string]bool{}}
	first := sort.Search(len(d.Fences), func(i int) bool { return d.Fences[i].Start >= start })
	for _, f := range d.Fences[first:] {
		if f.Start >= end {
			break
		}
		copy(c.src[f.Start-start:], strings.Repeat(" ", f.End-f.Start-1)+"\n")
	}
	_ = ast.Walk(proseParser().Parse(text.NewReader(c.src)), c.visit) // visit returns no error
	c.finish()
	return c
}

var proseParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(opaqueHTML{parser.NewHTMLBlockParser()}, 900),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
		),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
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
