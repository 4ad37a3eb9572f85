package formats

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// The plain table serves any harness. It is written as CSV, TSV or JSON Lines,
// and this file gives its columns their meaning in all of them.

type column int

const (
	colCase column = iota
	colArm
	colRepeat
	colScore
	colPassed
	colTotal
	colRun
	colTime
	colSkill
	colContent
	colModel
	colRuntime
	colSymptom
	colError
	colCached
	colTokens
	colCost
	colSeconds
	colPhase
	knownColumns
)

var columnNames = [knownColumns]string{
	"case", "arm", "repeat", "score", "passed", "total", "run", "time", "skill_sha256", "case_sha256",
	"model", "runtime", "symptom", "error", "cached", "tokens", "cost", "seconds", "phase",
}

// A table reads rows of cells into a sheet.
type table struct {
	*sheet
	wanted []string // Options.Columns
	// decimalComma says that a comma in a number is its point, as it is where
	// semicolons separate the cells.
	decimalComma bool
	tabs         bool // separate the cells

	cells []string // the current row: the known columns, then the wanted ones
	line  int
	err   error // the first fault in the current row
	blank int   // rows with neither score nor error
}

func newTable(s *sheet, opt *Options) *table {
	return &table{sheet: s, wanted: opt.Columns, cells: make([]string, int(knownColumns)+len(opt.Columns))}
}

// places returns where in cells a column's values go; there are none for a column that we ignore.
func (t *table) places(name string) (at []int) {
	if i := slices.Index(columnNames[:], name); i >= 0 {
		at = append(at, i)
	}
	if i := slices.Index(t.wanted, name); i >= 0 {
		at = append(at, int(knownColumns)+i)
	}
	return at
}

// take adds the row that is in cells, and clears them.
func (t *table) take(line int) error {
	defer clear(t.cells)
	t.line, t.err = line, nil
	e := evals.Entry{Line: line}
	e.Name, e.Arm, e.Run = wholeNumber(t.cells[colCase]), armName(t.cells[colArm]), wholeNumber(t.text(colRun))
	e.Model, e.Runtime, e.Symptom = t.text(colModel), t.text(colRuntime), t.text(colSymptom)
	t.check(colCase, e.Name != "", "is empty; every row needs the name of its case")
	t.outcome(&e)
	t.provenance(&e)
	e.Tokens, e.Cost, e.Seconds = t.amount(colTokens), t.amount(colCost), t.amount(colSeconds)
	if len(t.wanted) > 0 {
		e.Columns = strings.Join(t.cells[knownColumns:], "\x00")
	}
	if t.err != nil {
		return t.err
	}
	return t.Add(&e)
}

func (t *table) check(c column, ok bool, problem string) {
	if !ok && t.err == nil {
		t.err = t.Refuse(t.line, "%s", problem).In(columnNames[c])
	}
}

// text returns a cell, or "" for any way of writing that it has no value.
func (t *table) text(c column) string {
	if scalar.Blank(t.cells[c]) {
		return ""
	}
	return norm.NFKC.String(t.cells[c])
}

func armName(cell string) string { return strings.TrimRight(scalar.Keyword(cell), ".,;") }

// wholeNumber undoes what a data frame does to a column of numeric names.
func wholeNumber(name string) string {
	if digits, ok := strings.CutSuffix(name, ".0"); ok && digits != "" && strings.Trim(digits, "0123456789") == "" {
		return digits
	}
	return name
}

func (t *table) outcome(e *evals.Entry) {
	var ok bool
	score, passed, total := t.text(colScore), t.text(colPassed), t.text(colTotal)
	switch {
	case score != "":
		e.Score, ok = scalar.ParseScore(score)
		t.check(colScore, ok, "must be a number from 0 to 1, a fraction such as 7/9, or empty; for points out of a total, use the columns passed and total")
		if yes, ok := scalar.ParseBool(passed); ok {
			e.Verdict = evals.VerdictOf(yes)
		}
	case passed != "" && total != "":
		e.Score.Whole, ok = scalar.ParseCount(total)
		t.check(colTotal, ok, "must be a whole number")
		e.Score.Part, ok = scalar.ParseNumber(strings.Replace(passed, ",", ".", 1))
		t.check(colPassed, ok && e.Score.Valid(), "must be a number from 0 to the row's total")
		e.Counted = true
	case passed != "":
		e.Score, ok = scalar.ParseScore(passed)
		t.check(colPassed, ok && !slices.Contains(t.Columns, "total"), "must be true or false, or a count with the row's total beside it")
	}
	if message := t.text(colError); message != "" && !slices.Contains([]string{"false", "no", "0"}, strings.ToLower(message)) {
		e.Class = evals.Classify(message)
	}
	if !e.Score.Known() && e.Class == "" {
		t.blank++
	}
}

func (t *table) provenance(e *evals.Entry) {
	if text := t.text(colRepeat); text != "" {
		e.Repeat, e.Numbered = scalar.ParseCount(text)
		t.check(colRepeat, e.Numbered, "must be a whole number; other names for a run go in a column named run")
	}
	if text := t.text(colTime); text != "" {
		var ok bool
		e.When, ok = scalar.ParseMoment(text)
		t.check(colTime, ok, "must be when the run happened, year first, as in 2026-03-14T09:30:00Z; a duration goes in a column named seconds")
	}
	if text := t.text(colCached); text != "" {
		flag, ok := scalar.ParseScore(text)
		t.check(colCached, ok, "must be true or false")
		e.Cached = flag.Part > 0
	}
	if phase := scalar.Keyword(t.text(colPhase)); phase == "initial" || phase == "confirmation" {
		e.Phase = phase
	}
	e.Skill = string(t.sha256(colSkill))
	e.CaseDigest = string(t.sha256(colContent))
}

func (t *table) sha256(c column) contracts.Digest {
	if t.text(c) == "" {
		return ""
	}
	sum, ok := contracts.ParseDigest(t.cells[c])
	t.check(c, ok, "must be a SHA-256 digest of 64 hex digits")
	return sum
}

var thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`) })

// amount reads a number as spreadsheets write it, unless it could mean two things.
func (t *table) amount(c column) scalar.Amount {
	text := strings.TrimPrefix(t.text(c), "$")
	if text == "" {
		return scalar.Amount{}
	}
	if strings.ContainsAny(text, ", ") || t.decimalComma {
		text = strings.ReplaceAll(text, " ", "")
		swapped := strings.NewReplacer(",", ".", ".", ",").Replace(text)
		switch whole := c == colTokens; {
		case thousands().MatchString(text) && (whole || strings.Contains(text, ".")):
			text = strings.ReplaceAll(text, ",", "")
		case thousands().MatchString(swapped) && (whole || strings.Contains(text, ",")):
			text = strings.ReplaceAll(swapped, ",", "")
		case t.decimalComma || !thousands().MatchString(text):
			text = strings.Replace(text, ",", ".", 1)
		}
	}
	value, ok := scalar.ParseNumber(text)
	t.check(c, ok && value >= 0, "must be a number from 0 up, without a unit or a thousands separator")
	return scalar.AmountOf(value)
}

// end says what the reader should know of the table as a whole.
func (t *table) end() {
	if t.blank > 0 {
		t.Warn("%d of its rows have neither a score nor an error, and count as %s", t.blank, trials.Ungraded)
	}
}
