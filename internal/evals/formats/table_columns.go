package formats

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/text/lazy"
	"evolve/internal/text/plain"
)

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
	colReply
	knownColumns
)

var columnNames = [knownColumns]string{
	"case", "arm", "repeat", "score", "passed", "total", "run", "time", "skill_sha256", "case_sha256",
	"model", "runtime", "symptom", "error", "cached", "tokens", "cost", "seconds", "phase", "reply",
}

// OwnNames are what a table calls the plain table's columns, as --column gives them.
type OwnNames struct{ of map[column]string }

// Set reads COLUMN=NAME. With no NAME, the table's column of that name is not read.
func (o *OwnNames) Set(text string) error {
	known, own, ok := strings.Cut(text, "=")
	c := column(slices.Index(columnNames[:], evals.ColumnName(known)))
	if !ok || c < 0 {
		return fmt.Errorf("COLUMN=NAME is needed, as in case=test_id, where COLUMN is one of %s", strings.Join(columnNames[:], ", "))
	}
	own = evals.ColumnName(own)
	if earlier, twice := o.of[c]; twice && earlier != own {
		return errors.New("the column " + columnNames[c] + " is named twice")
	}
	if o.of == nil {
		o.of = map[column]string{}
	}
	o.of[c] = own
	return nil
}

// A naming is the name that each of the plain table's columns has in one table; "" if it has none.
type naming [knownColumns]string

func (o *OwnNames) naming() naming {
	names := naming(columnNames)
	if o.of[colPassed] != "" { // or the table's own score would outrank it
		names[colScore] = ""
	}
	for _, own := range o.of { // a column that is given a meaning loses its usual one
		if usual := slices.Index(names[:], own); usual >= 0 {
			names[usual] = ""
		}
	}
	for c, own := range o.of {
		names[c] = own
	}
	return names
}

func (n *naming) has(columns []string, c column) bool {
	return n[c] != "" && slices.Contains(columns, n[c])
}

// suffices reports whether a table with these columns can be read.
func (n *naming) suffices(columns []string) bool {
	return n.has(columns, colCase) && (n.has(columns, colScore) || n.has(columns, colPassed))
}

// missing returns a refusal if one of the user's names is not among the columns.
func (o *OwnNames) missing(columns []string) *fault.Error {
	for c := range knownColumns {
		if own := o.of[c]; own != "" && !slices.Contains(columns, own) {
			return fault.Refuse("unknown-column", "has no column %q; its columns are %s", own, listColumns(columns)).
				WithHint("give one of those, as in --column %s=%s", columnNames[c], plain.Quote(likeliest(columns, c)))
		}
	}
	return nil
}

// lacking says which columns a table needs, and offers the likeliest of those that it has.
func (o *OwnNames) lacking(columns []string) *fault.Error {
	if refusal := o.missing(columns); refusal != nil {
		return refusal
	}
	names, flags := o.naming(), ""
	offer := func(c column, own string) { flags += fmt.Sprintf(" --column %s=%s", columnNames[c], plain.Quote(own)) }
	if !names.has(columns, colCase) {
		offer(colCase, likeliest(columns, colCase))
	}
	if !names.has(columns, colScore) && !names.has(columns, colPassed) {
		offer(colScore, likeliest(columns, colScore))
	}
	if arm := slices.IndexFunc(columns, usualNames[colArm]().MatchString); arm >= 0 && !names.has(columns, colArm) {
		offer(colArm, columns[arm])
	}
	return fault.Refuse("unknown-format", "needs the columns case and score (or passed); its columns are %s", listColumns(columns)).
		WithHint("say which are which, as in%s", flags)
}

var usualNames = map[column]func() *regexp.Regexp{
	colCase:  lazy.Regexp(`(^|[._])(id|name|case|task|test|question|scenario|eval|sample|example)($|_id$|_name$)`),
	colScore: lazy.Regexp(`score|correct|success|pass|reward|result|grade|accuracy|rating|resolved|verdict|(^|\.)ok$`),
	colArm:   lazy.Regexp(`(^|\.)(variant|condition|configuration|config|version|treatment|group|arm)$`),
}

// likeliest guesses, for a hint, which of the columns is c.
func likeliest(columns []string, c column) string {
	columns = slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return name == "" })
	if usual := usualNames[c]; usual != nil {
		if at := slices.IndexFunc(columns, usual().MatchString); at >= 0 {
			return columns[at]
		}
	}
	if c != colCase {
		slices.Reverse(columns)
	}
	return cmp.Or(append(columns, "NAME")...)
}

func listColumns(columns []string) string {
	var names []string
	for _, name := range columns {
		if name != "" {
			names = append(names, shorten(name))
		}
	}
	return evals.Choices(names)
}
