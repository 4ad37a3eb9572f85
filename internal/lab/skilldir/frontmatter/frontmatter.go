// Package frontmatter reads the YAML block at the top of a definition file.
//
// It answers two questions: what a strict YAML reader makes of the block, and
// what the author meant. They differ when prose was left unquoted; Flaws lists
// those values, each with the quoting that makes the two agree.
package frontmatter

import (
	"errors"
	"fmt"
	"strings"

	"evolve/internal/lab/skilldir/node"
)

// Limits of a block. Real ones are under 4 KiB.
const (
	MaxBytes = 256 << 10
	MaxLines = 2000
)

// The reasons why a file has no usable block.
var (
	ErrMissing  = errors.New("the file does not start with a --- line, so it has no frontmatter")
	ErrLate     = errors.New("blank space comes before the opening ---, so it is not read as frontmatter")
	ErrBareCR   = errors.New("lines end in a carriage return alone, so the frontmatter is not found; save the file with LF or CRLF")
	ErrUnclosed = errors.New("no --- line closes the frontmatter")
	ErrTooLarge = fmt.Errorf("the frontmatter is over %d KiB or %d lines, and was not read", MaxBytes>>10, MaxLines)
)

// Frontmatter is the block of one file. Offsets are into that file's text.
type Frontmatter struct {
	// Absent says why no reader finds a block. After ErrLate the other fields
	// describe the misplaced block; after the other errors they are zero.
	Absent error

	Open  int    // offset of the opening fence
	Start int    // offset of YAML
	Line  int    // line of Start
	YAML  string // the text between the fences
	Body  int    // offset after the closing fence

	Strict  node.Value        // what a YAML reader sees
	Invalid *node.SyntaxError // or why it gives up
	Flaws   []Flaw
	Fields  node.Value // Strict with the flaws mended; absent if still unreadable
}

// Parse reads the frontmatter of text, which has no byte order mark.
func Parse(text string) *Frontmatter {
	f := split(text)
	if f.Body == 0 {
		return f
	}
	f.Strict, f.Invalid = node.YAML(f.YAML, f.Line)
	f.Fields = f.Strict
	if f.Flaws = f.findFlaws(); len(f.Flaws) > 0 {
		if mended, err := node.YAML(f.mended(), f.Line); err == nil {
			f.Fields = mended
		} else {
			f.Flaws = nil // quoting is not the cure
		}
	}
	return f
}

// TooLarge reports whether the block went unread for its size, so that nothing
// is known of what other readers make of it.
func (f *Frontmatter) TooLarge() bool {
	return errors.Is(f.Absent, ErrTooLarge) || f.Invalid != nil && f.Invalid.TooLarge
}

func split(text string) *Frontmatter {
	open := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	first, _, _ := strings.Cut(text[open:], "\n")
	if !isFence(first) && strings.HasPrefix(first, "---\r") {
		return &Frontmatter{Absent: ErrBareCR}
	} else if !isFence(first) {
		return &Frontmatter{Absent: ErrMissing}
	}
	start := min(open+len(first)+1, len(text))
	end := start
	for line := range strings.Lines(text[start:]) {
		if isFence(line) {
			if end-start > MaxBytes || strings.Count(text[start:end], "\n") > MaxLines {
				return &Frontmatter{Absent: ErrTooLarge}
			}
			f := &Frontmatter{Open: open, Start: start, YAML: text[start:end], Body: end + len(line)}
			f.Line = 1 + strings.Count(text[:start], "\n")
			if open > 0 {
				f.Absent = ErrLate
			}
			return f
		}
		end += len(line)
	}
	return &Frontmatter{Absent: ErrUnclosed}
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\r\n") == "---" }

// mended returns the block with every flaw quoted and no line moved.
func (f *Frontmatter) mended() string {
	var b strings.Builder
	done := 0
	for _, flaw := range f.Flaws {
		start, end := flaw.Start-f.Start, flaw.End-f.Start
		b.WriteString(f.YAML[done:start])
		b.WriteString(flaw.Quoted)
		b.WriteString(strings.Repeat("\n", strings.Count(f.YAML[start:end], "\n")-strings.Count(flaw.Quoted, "\n")))
		done = end
	}
	return b.String() + f.YAML[done:]
}
