package formats

import (
	"errors"
	"io"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
)

// maxTableDepth is how deep inside objects rows are looked for, and columns listed.
const maxTableDepth = 4

// A tableShape is where JSON has its rows, and the columns of the first.
type tableShape struct {
	columns []string
	wrapped bool
	rows    int
}

type tableProbe struct {
	*stream.JSON
	names   naming
	longest tableShape // of the lists of objects
}

// findJSONTable returns the first rows in r that have the columns needed, or else the likeliest.
func findJSONTable(r io.Reader, names naming) tableShape {
	p := tableProbe{JSON: probeJSON(r), names: names}
	isObject := p.PeekKind() == '{'
	var own []string
	err := p.value("", 0, &own, true)
	switch {
	case isObject && errors.Is(err, errFound):
		p.longest.wrapped = true
	case isObject && (names.has(own, colCase) || p.PeekKind() == '{' || p.longest.rows == 0): // a line of JSON Lines
		return tableShape{columns: own}
	default:
		p.longest.wrapped = isObject
	}
	return p.longest
}

// value adds the columns of the next value. Lists are searched for rows only outside a row.
func (p *tableProbe) value(path string, depth int, columns *[]string, outsideRow bool) error {
	switch kind := p.PeekKind(); {
	case kind == '{' && depth <= maxTableDepth:
		return p.Members(func(key string) error {
			if len(*columns) == maxColumns {
				return p.SkipValue()
			}
			return p.value(strings.TrimPrefix(path+"."+key, "."), depth+1, columns, outsideRow)
		})
	case kind == '[' && outsideRow:
		return p.list()
	case kind == '[':
		path += ".0"
	}
	*columns = append(*columns, evals.ColumnName(path))
	return p.SkipValue()
}

func (p *tableProbe) list() error {
	var shape tableShape
	return p.Elements(func() error {
		shape.rows++
		read := p.SkipValue
		if shape.rows == 1 && p.PeekKind() == '{' {
			read = func() error { return p.value("", 0, &shape.columns, false) }
		}
		if err := read(); err != nil {
			return err
		}
		suffices := shape.rows == 1 && p.names.suffices(shape.columns)
		if suffices || len(shape.columns) > 0 && shape.rows > p.longest.rows {
			p.longest = shape
		}
		if suffices {
			return errFound
		}
		return nil
	})
}
