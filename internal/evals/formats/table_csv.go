package formats

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// findHeader returns the first header that has the columns needed, or else the widest.
func findHeader(head []byte, names naming) (found header, suffices bool) {
	widest := 0
	for h := range headers(head) {
		if names.suffices(h.names) {
			return h, true
		}
		if width := len(slices.DeleteFunc(slices.Clone(h.cells), func(cell string) bool { return !filled(cell) })); width > widest {
			found, widest = h, width
		}
	}
	return found, false
}

func readCSVTable(s *sheet, text *bufio.Reader, opt *Options) error {
	head, _ := text.Peek(headSize) // an error comes again with the reading
	t := newTable(s, opt)
	h, ok := findHeader(head, t.names)
	if !ok {
		return opt.OwnNames.lacking(h.names).At(s.Path, h.line)
	}
	t.Columns, t.decimalComma = h.names, h.separator == ';'
	places := make([][]int, len(h.names))
	for i, name := range h.names {
		places[i] = t.places(name)
		if len(places[i]) > 0 && slices.Index(h.names, name) < i {
			return s.Refuse(h.line, "two columns have this name").In(name).WithHint("rename one of them")
		}
	}
	if refusal := opt.OwnNames.missing(h.names); refusal != nil {
		return refusal.At(s.Path, h.line)
	}
	if err := t.readCSV(h.rows(s, text), places); err != nil {
		return err
	}
	return t.end(opt)
}

func (t *table) readCSV(rows *csvRows, places [][]int) error {
	needed := 0 // cells, to reach the score
	for i, at := range places {
		if slices.Contains(at, int(colScore)) || slices.Contains(at, int(colPassed)) {
			needed = i + 1
		}
	}
	for lastCase := ""; ; lastCase = t.cells[colCase] {
		cells, line, err := rows.next()
		switch {
		case errors.Is(err, io.EOF) && (strings.EqualFold(lastCase, "total") || strings.EqualFold(lastCase, "totals")):
			return t.Refuse(t.line, "the last row looks like a row of totals").WithHint("remove it; if it is a case, move it up")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(cells) < needed, len(cells) > len(places) && slices.ContainsFunc(cells[len(places):], filled):
			return t.Refuse(line, "has %d cells, but the header has %d", len(cells), len(places)).
				WithHint("give every row one cell for each column, and put quotes around a cell that holds the separator")
		}
		if err := t.csvRow(cells, places, line); err != nil {
			return err
		}
	}
}

func (t *table) csvRow(cells []string, places [][]int, line int) error {
	t.begin(line)
	for i, cell := range cells[:min(len(cells), len(places))] {
		for _, at := range places[i] {
			if column(at) != colReply && !utf8.ValidString(cell) {
				return t.Refuse(line, "is not UTF-8 text").In(t.Columns[i]).WithHint("save the table as CSV UTF-8")
			}
			t.cells[at] = strings.Clone(cell) // or a name keeps all of its line in memory
		}
	}
	return t.take()
}
