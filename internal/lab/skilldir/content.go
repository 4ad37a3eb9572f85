package skilldir

import (
	"fmt"
	"sort"
	"strings"
	"sync"

	"evolve/internal/files"
	"evolve/internal/lab/skilldir/frontmatter"
	"evolve/internal/lab/skilldir/markdown"
)

// A Mark is the byte order mark that a file starts with.
type Mark string

// The marks that are understood.
const (
	NoMark Mark = ""
	UTF8   Mark = "\xef\xbb\xbf"
	UTF16  Mark = "\xff\xfe"
	utf16B Mark = "\xfe\xff"
)

// Content is what a file holds.
type Content struct {
	Raw     string // the bytes on disk
	Text    string // Raw without its mark, and converted if UTF-16; possibly invalid UTF-8
	Mark    Mark   // UTF16 stands for either byte order
	Binary  bool   // not text: Raw and Text are empty
	Partial bool   // cut at MaxFileBytes
	Err     error  // why it could not be read

	Frontmatter func() *frontmatter.Frontmatter
	Markdown    func() *markdown.Document
	lineStarts  func() []int
}

// NewContent returns the Content of a file that holds data.
func NewContent(data []byte) *Content {
	c := &Content{Raw: string(data)}
	switch {
	case strings.HasPrefix(c.Raw, string(UTF16)) || strings.HasPrefix(c.Raw, string(utf16B)):
		text, err := files.Decode(data)
		c.Text, c.Mark, c.Err = string(text), UTF16, err
	case strings.HasPrefix(c.Raw, string(UTF8)):
		c.Text, c.Mark = c.Raw[len(UTF8):], UTF8
	default:
		c.Text = c.Raw
	}
	c.Frontmatter = sync.OnceValue(func() *frontmatter.Frontmatter { return frontmatter.Parse(c.Text) })
	c.Markdown = sync.OnceValue(func() *markdown.Document { return markdown.Parse(c.Text, c.Frontmatter().Body) })
	c.lineStarts = sync.OnceValue(func() []int {
		starts, offset := make([]int, 0, c.Lines()), 0
		for line := range strings.Lines(c.Text) {
			starts = append(starts, offset)
			offset += len(line)
		}
		return starts
	})
	return c
}

// Lines returns the number of lines.
func (c *Content) Lines() int {
	return strings.Count(strings.TrimSuffix(c.Text, "\n"), "\n") + min(len(c.Text), 1)
}

// LineAt returns the line, counted from 1, that holds an offset of Text.
func (c *Content) LineAt(offset int) int { return max(sort.SearchInts(c.lineStarts(), offset+1), 1) }

// Line returns the text of a line without its ending, and its offset.
func (c *Content) Line(n int) (text string, offset int) {
	starts := c.lineStarts()
	if n < 1 || n > len(starts) {
		return "", len(c.Text)
	}
	end := len(c.Text)
	if n < len(starts) {
		end = starts[n]
	}
	return strings.TrimRight(c.Text[starts[n-1]:end], "\r\n"), starts[n-1]
}

// Newline returns the line ending that the file uses.
func (c *Content) Newline() string {
	if i := strings.IndexByte(c.Text, '\n'); i > 0 && c.Text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Unread says why some or all of the file was not read; "" if all of it was.
func (c *Content) Unread() string {
	switch {
	case c.Err != nil:
		return c.Err.Error()
	case c.Partial:
		return fmt.Sprintf("it is larger than %d MiB", MaxFileBytes>>20)
	}
	return ""
}
