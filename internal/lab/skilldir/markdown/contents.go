package markdown

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evolve/internal/text/lazy"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"
)

// contents is what one walk over the parsed prose collects.
type contents struct {
	src     []byte
	base    int // offset of src in the file
	links   []Link
	spans   []Span
	anchors map[string]bool

	headings    map[string]int  // how often each was seen
	used        map[string]bool // labels of reference-style links
	definitions []*ast.LinkReferenceDefinition
}

func (c *contents) visit(n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch n := n.(type) {
	case *ast.Link:
		c.link(n, n.Destination.Bytes(c.src), n.Reference)
	case *ast.Image:
		c.link(n, n.Destination.Bytes(c.src), n.Reference)
	case *ast.LinkReferenceDefinition:
		c.definitions = append(c.definitions, n)
	case *ast.CodeSpan:
		opening := len(bytes.TrimRight(c.src[:n.Pos()], "`"))
		c.spans = append(c.spans, Span{c.base + opening, c.plain(n)})
	case *ast.Heading:
		c.heading(c.plain(n))
	case *ast.RawHTML:
		lines := n.Value.Indices()
		c.tag(lines[0].Start, lines[len(lines)-1].Stop)
	}
	return ast.WalkContinue, nil
}

func (c *contents) link(n ast.Node, destination []byte, ref *ast.ReferenceLink) {
	if ref != nil {
		c.used[util.ToLinkReference(c.label(n, ref))] = true
		return
	}
	c.add(n.Pos(), "](", destination)
}

// label returns the name of a link's definition. In [name][] that is the link's text.
func (c *contents) label(n ast.Node, ref *ast.ReferenceLink) []byte {
	if ref.ReferenceLinkKind != ast.ReferenceLinkKindCollapsed {
		return ref.Value.Bytes(c.src)
	}
	_, text, _ := bytes.Cut(c.src[n.Pos():], []byte("["))
	text, _, _ = bytes.Cut(text, []byte("]["))
	return text
}

// add records a destination, which is written after the first opener past from.
func (c *contents) add(from int, opener string, destination []byte) {
	from += max(bytes.Index(c.src[from:], []byte(opener)), 0)
	if i := bytes.Index(c.src[from:], destination); i >= 0 && len(destination) > 0 {
		c.links = append(c.links, Link{c.base + from + i, string(destination)})
	}
}

// finish adds the definitions in use. A footnote only looks like one.
func (c *contents) finish() {
	for _, d := range c.definitions {
		if label := d.Label.Bytes(c.src); c.used[util.ToLinkReference(label)] && !bytes.HasPrefix(label, []byte("^")) {
			c.add(max(d.Pos(), 0), "]:", d.Destination.Bytes(c.src))
		}
	}
	slices.SortFunc(c.links, func(a, b Link) int { return cmp.Compare(a.Offset, b.Offset) })
}

var attribute = lazy.Regexp(`\s(href|src|id|name)=["']([^"']+)["']`)

func (c *contents) tag(start, end int) {
	tag := c.src[start:end]
	if bytes.HasPrefix(tag, []byte("<!")) {
		return
	}
	links := bytes.HasPrefix(tag, []byte("<a ")) || bytes.HasPrefix(tag, []byte("<img "))
	for _, m := range attribute().FindAllSubmatchIndex(tag, -1) {
		name, value := string(tag[m[2]:m[3]]), string(tag[m[4]:m[5]])
		if name == "id" || name == "name" {
			c.anchors[anchorKey(value)] = true
		} else if links {
			c.links = append(c.links, Link{c.base + start + m[4], value})
		}
	}
}

func (c *contents) heading(title string) {
	if before, id, ok := strings.Cut(title, "{#"); ok {
		c.anchors[anchorKey(id)] = true
		title = before
	}
	key := anchorKey(html.UnescapeString(title))
	c.anchors[key] = true
	if n := c.headings[key]; n > 0 {
		c.anchors[key+strconv.Itoa(n)] = true
	}
	c.headings[key]++
}

// anchorKey keeps only letters and digits. Renderers disagree on what becomes
// of punctuation in a heading, and an agent finds the section either way.
func anchorKey(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// plain returns the text under n without its markup.
func (c *contents) plain(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Text:
		return string(n.Value.Bytes(c.src))
	case *ast.CodeSpan:
		return n.Value.Value(c.src)
	}
	var b strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		b.WriteString(c.plain(child))
	}
	return b.String()
}
