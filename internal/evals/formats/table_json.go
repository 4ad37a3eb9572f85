package formats

import (
	"strings"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// readJSONTable reads objects, one a line or all in one list.
func readJSONTable(s *sheet, j *stream.JSON, opt *Options) error {
	t, places := newTable(s, opt), map[string][]int{}
	row := func() error {
		line := j.Line()
		err := j.Members(func(key string) error {
			at, ok := places[key]
			if !ok {
				at = t.places(evals.ColumnName(key))
				if len(places) < maxColumns {
					places[key], t.Columns = at, append(t.Columns, evals.ColumnName(key))
				}
			}
			return t.jsonCell(j, at, line)
		})
		if err != nil {
			return err
		}
		return t.take(line)
	}
	defer t.end()
	return s.lines(j, row)
}

func (t *table) jsonCell(j *stream.JSON, at []int, line int) error {
	if len(at) == 0 {
		return j.SkipValue()
	}
	nested := j.PeekKind() == '{' || j.PeekKind() == '['
	var text stream.Text
	if err := j.Decode(&text); err != nil {
		return err
	}
	if known := column(at[0]); known < knownColumns {
		switch {
		case t.cells[known] != "":
			return t.Refuse(line, "is given twice").In(columnNames[known])
		case nested && known == colError:
			text = stream.Text(trials.Crash)
		case nested:
			return t.Refuse(line, "must be a single value, not a list or an object").In(columnNames[known])
		}
	}
	for _, i := range at {
		t.cells[i] = strings.TrimSpace(string(text))
	}
	return nil
}
