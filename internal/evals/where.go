package evals

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
)

// A Filter keeps the rows whose column has one of some values.
type Filter struct {
	Column string
	text   string
	except bool
	values []string
}

// ParseFilter reads COLUMN=VALUES or COLUMN!=VALUES. Values are separated by
// commas, and each may be a range such as 12..14, 12.. or ..14.
func ParseFilter(text string) (Filter, error) {
	column, values, ok := strings.Cut(text, "=")
	column, except := strings.CutSuffix(column, "!")
	f := Filter{Column: ColumnName(column), text: text, except: except}
	if !ok || f.Column == "" || strings.ContainsAny(column, "<>") {
		return f, fault.Refuse("usage", "a slice is COLUMN=VALUES or COLUMN!=VALUES").
			WithHint("for example repeat=12..14, repeat=3.., case=a,b or model!=gpt-5")
	}
	for value := range strings.SplitSeq(values, ",") {
		f.values = append(f.values, scalar.Keyword(value))
	}
	return f, nil
}

// everyFormat lists the columns that rows of any format have.
var everyFormat = []string{"case", "arm", "repeat", "model", "runtime", "error", "cached"}

// CommonColumn reports whether rows of any format have the column.
func CommonColumn(name string) bool { return slices.Contains(everyFormat, name) }

// sourceColumn is for a Choice that names a source. No Filter that is parsed can have it.
const sourceColumn = "=source"

// spellings returns what the row has in a column, in each way that a user may write it.
func (s *Set) spellings(r *Row, column string) []string {
	switch column {
	case "case":
		return []string{r.Label, r.Case}
	case "arm":
		return []string{r.Arm, r.stated.Arm}
	case "repeat":
		return []string{strconv.Itoa(r.Repeat)}
	case "model":
		return []string{r.Model, Family(r.Model)}
	case "runtime":
		return []string{r.Runtime, RuntimeFamily(r.Runtime)}
	case "error":
		return []string{string(r.Error)}
	case sourceColumn:
		return []string{r.stated.Source, strings.TrimSuffix(r.stated.Source, filepath.Ext(r.stated.Source))}
	case "cached":
		return []string{strconv.FormatBool(r.Cached)}
	}
	cells := strings.Split(r.stated.Columns, "\x00")
	if at := slices.Index(s.given.Columns, column); at >= 0 && at < len(cells) {
		return cells[at : at+1]
	}
	return []string{""}
}

// A matcher is a Filter at work on one Set. It judges each value once.
type matcher struct {
	Filter
	set  *Set
	seen map[string]bool
}

func (m matcher) keeps(r *Row) bool {
	var key string
	switch m.Column {
	case "case":
		key = r.Case
	case "model":
		key = r.Model
	case "runtime":
		key = r.Runtime
	default:
		key = strings.Join(m.set.spellings(r, m.Column), "\x00")
	}
	kept, ok := m.seen[key]
	if !ok {
		kept = slices.ContainsFunc(m.set.spellings(r, m.Column), m.matches) != m.except
		m.seen[key] = kept
	}
	return kept
}

func (f Filter) matches(have string) bool {
	have = scalar.Keyword(have)
	return slices.ContainsFunc(f.values, func(want string) bool {
		if want == have || (f.Column == "model" || f.Column == "runtime") && Slug(f.Column, want) == have {
			return true
		}
		low, high, isRange := strings.Cut(want, "..")
		if !isRange {
			a, okA := scalar.ParseNumber(want)
			b, okB := scalar.ParseNumber(have)
			return okA && okB && a == b
		}
		return have != "" && (low == "" || within(have, low, 1)) && (high == "" || within(have, high, -1))
	})
}

// within reports whether have is at bound or on the given side of it. Numbers
// compare as numbers, and text as far as the bound goes, so that a range of
// dates takes in all of its last day.
func within(have, bound string, side int) bool {
	if limit, ok := scalar.ParseNumber(bound); ok {
		value, ok := scalar.ParseNumber(have)
		return ok && (value-limit)*float64(side) >= 0
	}
	return strings.Compare(have[:min(len(have), len(bound))], bound)*side >= 0
}

// keeper returns the test that the filters make together, or says which of
// them leaves nothing and what it could ask for instead.
func (s *Set) keeper(filters []Filter) (func(*Row) bool, error) {
	var matchers []matcher
	keep := func(r *Row) bool {
		return !slices.ContainsFunc(matchers, func(m matcher) bool { return !m.keeps(r) })
	}
	for _, f := range filters {
		if columns := s.columns(); f.Column != sourceColumn && !slices.Contains(columns, f.Column) {
			return nil, fault.Refuse("unknown-column", "has no column %q to slice by", f.Column).At(s.Name, 0).
				WithHint("it has %s", Choices(columns))
		}
		next := matcher{f, s, map[string]bool{}}
		if choices, ok := s.anyKept(keep, next); !ok {
			return nil, fault.Refuse("no-results", "no row has %s", f.text).At(s.Name, 0).WithHint("%s is %s", f.Column, Choices(choices))
		}
		matchers = append(matchers, next)
	}
	return keep, nil
}

func (s *Set) anyKept(keep func(*Row) bool, next matcher) (choices []string, ok bool) {
	for r := range s.All() {
		if !keep(&r) {
			continue
		}
		if next.keeps(&r) {
			return nil, true
		}
		choices = including(choices, cmp.Or(s.spellings(&r, next.Column)[0], "empty"))
	}
	return choices, false
}

func (s *Set) columns() []string {
	columns := slices.Clone(everyFormat)
	for _, sheet := range s.sheets {
		for _, column := range sheet.Columns {
			if column != "" && !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

const mostListed = 24

// Choices spells choices for a message.
func Choices(items []string) string {
	if len(items) > mostListed {
		return strings.Join(items[:mostListed], ", ") + ", ..."
	}
	return strings.Join(items, ", ")
}

// ColumnName gives one spelling to the name of a column.
func ColumnName(header string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(scalar.Keyword(header))
}
