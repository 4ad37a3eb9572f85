package evals

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"evolve/contracts"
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

func columnName(header string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(keyword(header))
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
	e := entry{line: line}
	e.name, e.arm, e.run = wholeNumber(t.cells[colCase]), armName(t.cells[colArm]), wholeNumber(t.text(colRun))
	e.model, e.runtime, e.symptom = t.text(colModel), t.text(colRuntime), t.text(colSymptom)
	t.check(colCase, e.name != "", "is empty; every row needs the name of its case")
	t.outcome(&e)
	t.provenance(&e)
	e.tokens, e.cost, e.seconds = t.amount(colTokens), t.amount(colCost), t.amount(colSeconds)
	if len(t.wanted) > 0 {
		e.columns = strings.Join(t.cells[knownColumns:], "\x00")
	}
	if t.err != nil {
		return t.err
	}
	return t.add(&e)
}

func (t *table) check(c column, ok bool, problem string) {
	if !ok && t.err == nil {
		t.err = t.refuse(t.line, "%s", problem).In(columnNames[c])
	}
}

// text returns a cell, or "" for any way of writing that it has no value.
func (t *table) text(c column) string {
	if blank(t.cells[c]) {
		return ""
	}
	return norm.NFKC.String(t.cells[c])
}

func armName(cell string) string { return strings.TrimRight(keyword(cell), ".,;") }

// wholeNumber undoes what a data frame does to a column of numeric names.
func wholeNumber(name string) string {
	if digits, ok := strings.CutSuffix(name, ".0"); ok && digits != "" && strings.Trim(digits, "0123456789") == "" {
		return digits
	}
	return name
}

func (t *table) outcome(e *entry) {
	var ok bool
	score, passed, total := t.text(colScore), t.text(colPassed), t.text(colTotal)
	switch {
	case score != "":
		e.score, ok = parseScore(score)
		t.check(colScore, ok, "must be a number from 0 to 1, a fraction such as 7/9, or empty; for points out of a total, use the columns passed and total")
		if yes, ok := parseBool(passed); ok {
			e.verdict = verdictOf(yes)
		}
	case passed != "" && total != "":
		e.score.whole, ok = parseCount(total)
		t.check(colTotal, ok, "must be a whole number")
		e.score.part, ok = parseNumber(strings.Replace(passed, ",", ".", 1))
		t.check(colPassed, ok && e.score.valid(), "must be a number from 0 to the row's total")
		e.counted = true
	case passed != "":
		e.score, ok = parseScore(passed)
		t.check(colPassed, ok && !slices.Contains(t.columns, "total"), "must be true or false, or a count with the row's total beside it")
	}
	if message := t.text(colError); message != "" && !slices.Contains([]string{"false", "no", "0"}, strings.ToLower(message)) {
		e.class = Classify(message)
	}
	if !e.score.known() && e.class == "" {
		t.blank++
	}
}

func (t *table) provenance(e *entry) {
	if text := t.text(colRepeat); text != "" {
		e.repeat, e.numbered = parseCount(text)
		t.check(colRepeat, e.numbered, "must be a whole number; other names for a run go in a column named run")
	}
	if text := t.text(colTime); text != "" {
		var ok bool
		e.when, ok = parseMoment(text)
		t.check(colTime, ok, "must be when the run happened, year first, as in 2026-03-14T09:30:00Z; a duration goes in a column named seconds")
	}
	if text := t.text(colCached); text != "" {
		flag, ok := parseScore(text)
		t.check(colCached, ok, "must be true or false")
		e.cached = flag.part > 0
	}
	if phase := keyword(t.text(colPhase)); phase == "initial" || phase == "confirmation" {
		e.phase = phase
	}
	e.skill = string(t.sha256(colSkill))
	e.caseDigest = string(t.sha256(colContent))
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
func (t *table) amount(c column) amount {
	text := strings.TrimPrefix(t.text(c), "$")
	if text == "" {
		return amount{}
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
	value, ok := parseNumber(text)
	t.check(c, ok && value >= 0, "must be a number from 0 up, without a unit or a thousands separator")
	return amountOf(value)
}

// end says what the reader should know of the table as a whole.
func (t *table) end() {
	if t.blank > 0 {
		t.warn("%d of its rows have neither a score nor an error, and count as %s", t.blank, trials.Ungraded)
	}
}
