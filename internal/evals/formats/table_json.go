package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// A jsonTable has an object for each row. A column inside one has a dotted name, such as scores.accuracy.
type jsonTable struct {
	*table
	j      *stream.JSON
	fields map[string]field // by their path as it is written

	sawOutcome bool // the current row has a field for its score or error
}

// A field is one of the keys that rows have.
type field struct {
	at     []int // as table.places gives them
	leadIn bool  // a column that we read lies inside it
}

func newJSONTable(s *sheet, j *stream.JSON, opt *Options) *jsonTable {
	return &jsonTable{table: newTable(s, opt), j: j, fields: map[string]field{}}
}

// readJSONTable reads objects, one a line or all in one list.
func readJSONTable(s *sheet, j *stream.JSON, opt *Options) error {
	t := newJSONTable(s, j, opt)
	err := s.lines(j, func() error {
		if err := t.fill(); err != nil {
			return err
		}
		return t.take()
	})
	return cmp.Or(err, t.end(opt))
}

// fill reads the next object into the cells.
func (t *jsonTable) fill() error {
	t.begin(t.j.Line())
	t.sawOutcome = false
	return t.j.Members(t.cell)
}

func (t *jsonTable) field(path string) field {
	f, known := t.fields[path]
	if known {
		return f
	}
	name := evals.ColumnName(path)
	inside := func(column string) bool { return strings.HasPrefix(column, name+".") }
	f = field{t.places(name), slices.ContainsFunc(t.names[:], inside) || slices.ContainsFunc(t.wanted, inside)}
	if len(t.fields) < maxColumns {
		t.fields[path] = f
		t.Columns = append(t.Columns, name)
	}
	return f
}

func (t *jsonTable) cell(path string) error {
	f, kind := t.field(path), t.j.PeekKind()
	switch {
	case f.leadIn && kind == '{':
		return t.j.Members(func(key string) error { return t.cell(path + "." + key) })
	case f.leadIn && kind == '[':
		index := -1
		return t.j.Elements(func() error {
			index++
			return t.cell(path + "." + strconv.Itoa(index))
		})
	case len(f.at) == 0:
		return t.j.SkipValue()
	case kind == '{' || kind == '[':
		return t.nestedCell(column(f.at[0]))
	}
	var text stream.Text
	err := text.UnmarshalJSONFrom(t.j.Decoder)
	for _, at := range f.at {
		t.put(column(at), strings.TrimSpace(string(text)))
	}
	return err
}

func (t *jsonTable) put(c column, text string) {
	if c < knownColumns {
		t.check(c, t.cells[c] == "", "is given twice")
	}
	t.sawOutcome = t.sawOutcome || c == colScore || c == colPassed || c == colError
	t.cells[c] = text
}

func (t *jsonTable) nestedCell(c column) error {
	switch {
	case c == colError:
		var trouble statedError // most harnesses write an error so
		if t.j.PeekKind() == '{' {
			err := t.j.Decode(&trouble)
			t.put(c, string(trouble.class()))
			return err
		}
		t.put(c, string(trials.Crash))
	case c == colReply:
		reply, err := t.j.ReadValue()
		t.put(c, string(reply))
		return err
	case c < knownColumns:
		t.check(c, false, "must be a single value, not a list or an object; name one inside it, as in --column "+
			columnNames[c]+"="+t.names[c]+".KEY")
	}
	return t.j.SkipValue()
}
