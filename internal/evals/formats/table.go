package formats

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/text/lazy"
	"evolve/internal/text/plain"
	"evolve/trials"
)

// The plain table serves any harness. It is written as CSV, TSV or JSON Lines,
// and this file gives its columns their meaning in all of them.

// A table reads rows of cells into a sheet.
type table struct {
	*sheet
	names  naming
	wanted []string // Options.Columns
	arm    string   // of rows that state none
	// decimalComma says that a comma in a number is its point, as it is where
	// semicolons separate the cells.
	decimalComma bool

	cells []string // the current row: the known columns, then the wanted ones
	line  int
	err   error // the first fault in the current row
	blank int   // rows with neither score nor error
}

func newTable(s *sheet, opt *Options) *table {
	return &table{
		sheet: s, names: opt.OwnNames.naming(), wanted: opt.Columns,
		cells: make([]string, int(knownColumns)+len(opt.Columns)),
	}
}

// places returns where in cells a column's values go; there are none for a column that we ignore.
func (t *table) places(name string) (at []int) {
	for i, own := range t.names {
		if own == name && name != "" {
			at = append(at, i)
		}
	}
	if i := slices.Index(t.wanted, name); i >= 0 {
		at = append(at, int(knownColumns)+i)
	}
	return at
}

// begin starts a row.
func (t *table) begin(line int) {
	clear(t.cells)
	t.line, t.err = line, nil
}

// take adds the row that is in cells.
func (t *table) take() error {
	e := evals.Entry{Line: t.line, Reply: evals.ReplyOf([]byte(t.cells[colReply]))}
	e.Name, e.Run = wholeNumber(t.cells[colCase]), wholeNumber(t.text(colRun))
	e.Arm = cmp.Or(armName(t.cells[colArm]), t.arm)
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
		t.err = t.Refuse(t.line, "%s", problem).In(cmp.Or(t.names[c], columnNames[c]))
	}
}

// misnamed is check for a column whose name people also use for another.
func (t *table) misnamed(c column, problem, when string, other column) {
	if t.err == nil {
		t.err = t.Refuse(t.line, "%s", problem).In(t.names[c]).
			WithHint("%s, add --column %s=%s; to leave it out, --column %s=", when, columnNames[other], plain.Quote(t.names[c]), columnNames[c])
	}
}

// text returns a cell, or "" for any way of writing that it has no value.
func (t *table) text(c column) string {
	if t.cells[c] == "" || scalar.Blank(t.cells[c]) {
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
		t.check(colScore, readScore(e, score), "must be a number, a fraction such as 7/9, a percentage, true, false or empty")
		if yes, ok := scalar.ParseBool(passed); ok {
			e.Verdict = evals.VerdictOf(yes)
		}
	case passed != "" && total != "":
		e.Score.Whole, ok = scalar.ParseCount(total)
		t.check(colTotal, ok, "must be a whole number")
		e.Score.Part, ok = scalar.ParseDecimal(passed)
		t.check(colPassed, ok && e.Score.Valid(), "must be a number from 0 to the row's total")
		e.Counted = true
	case passed != "":
		e.Score, ok = scalar.ParseScore(passed)
		t.check(colPassed, ok && !t.names.has(t.Columns, colTotal), "must be true or false, or a count with the row's total beside it")
	}
	e.Class = classOf(t.text(colError))
	if !e.Score.Known() && !e.Raw.Known && e.Class == "" {
		t.blank++
	}
}

func (t *table) provenance(e *evals.Entry) {
	if text := t.text(colRepeat); text != "" {
		e.Repeat, e.Numbered = scalar.ParseCount(text)
		if !e.Numbered {
			t.misnamed(colRepeat, "must be a whole number", "if it names the run", colRun)
		}
	}
	if text := t.text(colTime); text != "" {
		var ok bool
		e.When, ok = scalar.ParseMoment(text)
		if !ok {
			t.misnamed(colTime, "must be when the run happened, year first, as in 2026-03-14T09:30:00Z", "if it is a duration", colSeconds)
		}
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

var thousands = lazy.Regexp(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)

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
func (t *table) end(opt *Options) error {
	if refusal := opt.OwnNames.missing(t.Columns); refusal != nil {
		return refusal.At(t.Path, 0)
	}
	if t.Len() > 0 && !t.names.suffices(t.Columns) && !t.names.has(t.Columns, colError) {
		return opt.OwnNames.lacking(t.Columns).At(t.Path, 0)
	}
	if t.blank > 0 {
		t.Warn("%d of its rows have neither a score nor an error, and count as %s", t.blank, trials.Ungraded)
	}
	return nil
}
