package formats

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
)

// WriteTable writes rows as a plain table in CSV, with the columns that they
// use. A row needs only a Case or a Label, and its outcome. No cell that it
// writes is a formula to a spreadsheet.
func WriteTable(w io.Writer, rows []evals.Row) error {
	used := [knownColumns]bool{colCase: true, colScore: true}
	for _, r := range rows {
		for c, cell := range cellsOf(r) {
			used[c] = used[c] || cell != ""
		}
	}
	out := csv.NewWriter(w)
	write := func(all [knownColumns]string) {
		var cells []string
		for c, cell := range all {
			if used[c] {
				cells = append(cells, cell)
			}
		}
		_ = out.Write(cells) // Error reports it
	}
	write(columnNames)
	for _, r := range rows {
		write(cellsOf(r))
	}
	out.Flush()
	return out.Error()
}

func cellsOf(r evals.Row) (cells [knownColumns]string) {
	cells = [knownColumns]string{
		colCase: firstOf(r.Case, evals.CaseID(r.Label)), colArm: r.Arm, colRun: r.Run, colPhase: r.Phase,
		colSkill: string(r.Skill), colContent: string(r.CaseDigest), colModel: r.Model, colRuntime: r.Runtime,
		colSymptom: r.Symptom, colError: string(r.Error),
	}
	if label := scalar.Tidy(r.Label); label != "" && evals.CaseID(label) == cells[colCase] && !formula(label) {
		cells[colCase] = label
	}
	for c, cell := range cells {
		if formula(cell) {
			cells[c] = "'" + cell
		}
	}
	if r.Scored { // as a decimal, since a spreadsheet takes 1/3 for a date
		cells[colScore] = strconv.FormatFloat(r.Score.Float(), 'f', -1, 64)
	}
	if r.Repeat > 0 {
		cells[colRepeat] = strconv.Itoa(r.Repeat)
	}
	if !r.Time.IsZero() {
		cells[colTime] = r.Time.UTC().Format(time.RFC3339Nano)
	}
	if r.Cached {
		cells[colCached] = "true"
	}
	for c, value := range map[column]*float64{colTokens: r.Tokens, colCost: r.Cost, colSeconds: r.Seconds} {
		if value != nil {
			cells[c] = strconv.FormatFloat(*value, 'f', -1, 64)
		}
	}
	return cells
}

func formula(cell string) bool { return strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 }
