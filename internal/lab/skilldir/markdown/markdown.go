// Package markdown finds the links, code and headings of a Markdown file.
//
// Fences are paired first and blanked out; goldmark parses the prose that is
// left, and only when a caller asks for something that the prose may hold.
// All offsets are into the text given to Parse.
package markdown

import (
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/yuin/goldmark/v2/ast"
)

// A Document is one file. Its methods may be called concurrently.
type Document struct {
	Fences []Fence

	text     string
	body     int
	parsed   func() *contents
	titles   func() map[string]bool // the anchors of plain headings, found without parsing
	unparsed atomic.Pointer[string]
}

// A Span is the content of a piece of inline code.
type Span struct {
	Offset int
	Text   string
}

// Parse reads text from offset body on, which skips the frontmatter.
func Parse(text string, body int) *Document {
	d := &Document{text: text, body: body}
	if len(text) > maxFenceMarkers && strings.Count(text, "```")+strings.Count(text, "~~~") > maxFenceMarkers {
		d.unparsed.Store(new(fmt.Sprintf("the file has over %d fence markers", maxFenceMarkers)))
	} else {
		d.Fences = findFences(text, body)
	}
	d.parsed = sync.OnceValue(func() *contents { return d.parse(body, len(text)) })
	d.titles = sync.OnceValue(d.findTitles)
	return d
}

func (d *Document) findTitles() map[string]bool {
	titles := map[string]bool{}
	for _, at := range d.find("\n#") {
		line, _, _ := strings.Cut(d.text[at+1:], "\n")
		if title := strings.TrimLeft(line, "#"); strings.HasPrefix(title, " ") {
			titles[anchorKey(title)] = true
		}
	}
	return titles
}

// Unparsed says which limit kept the questions asked so far from being answered
// in full; "" if none did.
func (d *Document) Unparsed() string {
	if why := d.unparsed.Load(); why != nil {
		return *why
	}
	return ""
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
	return key == "" || key == "top" || d.titles()[key] || d.parsed().anchors[key] || d.Unparsed() != ""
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

// Contains is strings.Contains, and faster for a path or a hyphenated word.
func Contains(text, sub string) bool { return index(text, sub, 0) >= 0 }

// index returns the first offset of sub in text from at on, or -1.
func index(text, sub string, at int) int {
	// Hopping between punctuation marks is several times faster than between letters.
	mark := 0
	for mark < len(sub)-1 && 'a' <= sub[mark] && sub[mark] <= 'z' {
		mark++
	}
	for ; at+len(sub) <= len(text); at++ {
		i := strings.IndexByte(text[at+mark:], sub[mark])
		if i < 0 {
			break
		}
		at += i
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
	if why := pastLimit(c.src); why != "" {
		d.unparsed.Store(&why)
		return c
	}
	_ = ast.Walk(proseParser().Parse(c.src), c.visit) // visit returns no error
	c.finish()
	return c
}
