package formats

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
)

const (
	maxColumns    = 4096
	maxTitleLines = 20 // that may stand above the header
)

// A header is the line that names a table's columns.
type header struct {
	line      int
	separator rune
	names     []string
}

// findHeader looks for a line that names a case column and a score or passed column.
func findHeader(head []byte) (header, bool) {
	lines := strings.SplitN(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(head)), "\n", maxTitleLines+2)
	for i, line := range lines[:min(len(lines), maxTitleLines+1)] {
		for _, separator := range ",\t;|" {
			names, _ := newCSV(strings.NewReader(line), separator).Read() // a title need not be CSV
			for k := range names {
				names[k] = evals.ColumnName(names[k])
			}
			if slices.Contains(names, "case") && (slices.Contains(names, "score") || slices.Contains(names, "passed")) {
				return header{i + 1, separator, names}, true
			}
		}
	}
	return header{}, false
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.ReuseRecord = separator, -1, true
	c.TrimLeadingSpace = separator != '\t'
	return c
}

func readCSVTable(s *sheet, text *bufio.Reader, opt *Options) error {
	head, _ := text.Peek(headSize) // an error comes again with the reading
	h, ok := findHeader(head)
	if !ok {
		return s.Refuse(0, "no header names the columns case and score (or passed)").WithHint("%s", tableHint)
	}
	t := newTable(s, opt)
	t.Columns, t.decimalComma, t.tabs = h.names, h.separator == ';', h.separator == '\t'
	places := make([][]int, len(h.names))
	for i, name := range h.names {
		if places[i] = t.places(name); len(places[i]) > 0 && slices.Index(h.names, name) < i {
			return s.Refuse(h.line, "two columns have this name").In(name)
		}
	}
	lines := bufio.NewReader(unixLines(text))
	for range h.line {
		_, _ = lines.ReadString('\n') // findHeader has seen these lines
	}
	defer t.end()
	return t.readCSV(lines, h, places)
}

func (t *table) readCSV(lines io.Reader, h header, places [][]int) error {
	var rowBytes, totalsLine int
	c := newCSV(stream.ReaderFunc(func(p []byte) (int, error) {
		n, err := lines.Read(p)
		if rowBytes += n; rowBytes > maxRowBytes {
			return 0, t.Refuse(t.line+1, "a row is longer than the limit of %d MiB; look for a quote that is never closed", maxRowBytes>>20)
		}
		return n, err
	}), h.separator)
	c.LazyQuotes = t.tabs // few programs quote what they write between tabs
	for ; ; rowBytes = 0 {
		cells, err := c.Read()
		switch bad, misquoted := errors.AsType[*csv.ParseError](err); {
		case misquoted:
			return t.Refuse(h.line+bad.StartLine, "a quote is out of place").WithHint(`put the whole cell in quotes, and write each " inside it twice`)
		case errors.Is(err, io.EOF) && totalsLine > 0:
			return t.Refuse(totalsLine, "the last row looks like a row of totals").WithHint("remove it; if it is a case, move it up")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		line, _ := c.FieldPos(0)
		name, err := t.csvRow(cells, places, h.line+line)
		if err != nil {
			return err
		}
		if name != "" {
			totalsLine = 0
		}
		if strings.EqualFold(name, "total") || strings.EqualFold(name, "totals") {
			totalsLine = h.line + line
		}
	}
}

const maxRowBytes = 4 << 20

// csvRow takes a row, unless it is empty or a rule, and returns its case.
func (t *table) csvRow(cells []string, places [][]int, line int) (string, error) {
	filled := 0
	for i, cell := range cells {
		if strings.Contains(cell, "\n") && strings.Count(cell, "\t") >= len(places)-1 && t.tabs { // between tabs, quotes are read loosely
			return "", t.Refuse(line, "a cell opens a quote that is never closed, and so takes in the rows below").WithHint("remove the quote, or close it")
		}
		if cells[i] = strings.TrimSpace(cell); strings.Trim(cells[i], "-:`") != "" {
			filled = i + 1
		}
	}
	switch needed := max(slices.Index(t.Columns, "score"), slices.Index(t.Columns, "passed")); {
	case filled == 0:
		return "", nil
	case filled > len(places), len(cells) <= needed:
		return "", t.Refuse(line, "has %d cells, but the header has %d", len(cells), len(places)).
			WithHint("give every row one cell for each column, and put quotes around a cell that holds the separator")
	}
	for i, cell := range cells[:min(len(cells), len(places))] {
		for _, at := range places[i] {
			if !utf8.ValidString(cell) {
				return "", t.Refuse(line, "is not UTF-8 text").In(t.Columns[i]).WithHint("save the table as CSV UTF-8")
			}
			t.cells[at] = strings.Clone(cell) // or a name keeps all of its line in memory
		}
	}
	name := t.cells[colCase]
	return name, t.take(line)
}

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
