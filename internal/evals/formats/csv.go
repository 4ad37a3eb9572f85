package formats

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
)

const (
	maxColumns    = 4096
	maxTitleLines = 20 // that may stand above the header
	maxRowBytes   = 4 << 20
	maxSeparators = 250_000 // in one row, with those inside quotes
)

// A header is the row that names a table's columns.
type header struct {
	line      int // its last
	separator rune
	cells     []string
	names     []string // the cells, as evals.ColumnName gives them
}

// headers yields each way to read one of the first lines as a header.
func headers(head []byte) iter.Seq[header] {
	return func(yield func(header) bool) {
		rest := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(head))
		for line := 1; line <= maxTitleLines+1 && rest != ""; line++ {
			first, next, _ := strings.Cut(rest, "\n")
			for _, separator := range ",\t;|" {
				cells, err := newCSV(strings.NewReader(rest), separator).Read()
				if err != nil || len(cells) < 2 || len(cells) > maxColumns || first == "" { // a title need not be CSV
					continue
				}
				h := header{line: line, separator: separator, cells: cells}
				for _, cell := range cells {
					h.names = append(h.names, evals.ColumnName(cell))
					h.line += strings.Count(cell, "\n")
				}
				if !yield(h) {
					return
				}
			}
			rest = next
		}
	}
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.ReuseRecord = separator, -1, true
	c.TrimLeadingSpace = separator != '\t'
	return c
}

// csvRows are the rows below a header.
type csvRows struct {
	header
	sheet  *sheet
	reader *csv.Reader
	last   int // line

	rowBytes, separators int // read since the last row
}

func (h header) rows(s *sheet, text *bufio.Reader) *csvRows {
	lines := bufio.NewReader(unixLines(text))
	for range h.line {
		_, _ = lines.ReadString('\n') // headers has seen these lines
	}
	r := &csvRows{header: h, sheet: s, last: h.line}
	r.reader = newCSV(stream.ReaderFunc(func(p []byte) (int, error) {
		n, err := lines.Read(p)
		r.rowBytes += n
		r.separators += bytes.Count(p[:n], []byte{byte(h.separator)})
		if r.separators > maxSeparators {
			return 0, s.Refuse(r.last+1, "a row has more than the limit of %d separators; look for a quote that is never closed", maxSeparators)
		}
		if r.rowBytes > maxRowBytes {
			return 0, s.Refuse(r.last+1, "a row is longer than the limit of %d MiB; look for a quote that is never closed", maxRowBytes>>20)
		}
		return n, err
	}), h.separator)
	r.reader.LazyQuotes = h.separator == '\t' // few programs quote what they write between tabs
	return r
}

// next returns the next row that is not empty or a rule, with its cells trimmed, or io.EOF.
func (r *csvRows) next() (cells []string, line int, err error) {
	for !slices.ContainsFunc(cells, filled) {
		r.rowBytes, r.separators = 0, 0
		cells, err = r.reader.Read()
		if bad, misquoted := errors.AsType[*csv.ParseError](err); misquoted {
			return nil, 0, r.sheet.Refuse(r.line+bad.StartLine, "a quote is out of place").
				WithHint(`put the whole cell in quotes, and write each " inside it twice`)
		}
		if err != nil {
			return nil, 0, err
		}
		line, _ = r.reader.FieldPos(0)
		r.last = r.line + line
		for i, cell := range cells {
			if r.reader.LazyQuotes && strings.Contains(cell, "\n") && strings.Count(cell, "\t") >= len(r.names)-1 {
				return nil, 0, r.sheet.Refuse(r.last, "a cell opens a quote that is never closed, and so takes in the rows below").
					WithHint("remove the quote, or close it")
			}
			cells[i] = strings.TrimSpace(cell)
		}
	}
	return cells, r.last, nil
}

func filled(cell string) bool { return strings.Trim(cell, "-:`") != "" }

// unixLines returns r with a line feed in place of each lone carriage return.
func unixLines(r *bufio.Reader) io.Reader {
	return stream.ReaderFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		for rest := p[:n]; ; {
			i := bytes.IndexByte(rest, '\r')
			if i < 0 {
				return n, err
			}
			next := rest[i+1:]
			if len(next) == 0 {
				next, _ = r.Peek(1) // an error comes again with the next read
			}
			if !bytes.HasPrefix(next, []byte{'\n'}) {
				rest[i] = '\n'
			}
			rest = rest[i+1:]
		}
	})
}
