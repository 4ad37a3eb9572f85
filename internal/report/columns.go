package report

import (
	"slices"
)

// A column is one that a table leaves out if all its cells are empty.
type column[Row any] struct {
	head string
	cell func(Row) line
}

func tableOf[Row any](rows []Row, columns ...column[Row]) table {
	t := table{rows: make([][]line, len(rows))}
	for _, c := range columns {
		if !slices.ContainsFunc(rows, func(row Row) bool { return c.cell(row).String() != "" }) {
			continue
		}
		t.head = append(t.head, c.head)
		for i, row := range rows {
			t.rows[i] = append(t.rows[i], c.cell(row))
		}
	}
	return t
}

// ifKnown spells a figure, or nothing if there is none.
func ifKnown(value *float64, spell func(float64) string) line {
	if value == nil {
		return nil
	}
	return say("%v", spell(*value))
}

// ifAny spells a count, or nothing for 0.
func ifAny(n int) line {
	if n == 0 {
		return nil
	}
	return say("%v", number(n))
}

func nameIfAny(text string) line {
	if text == "" {
		return nil
	}
	return name(text)
}
