package formats

import (
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
)

// A wrappedTable is an object that has its rows in a list, as {"results": [...]} has.
// If it has several such lists, each is an arm.
type wrappedTable struct {
	*jsonTable
	lists []string
	about map[string]string // its own fields
}

func readWrappedTable(s *sheet, j *stream.JSON, opt *Options) error {
	t := wrappedTable{jsonTable: newJSONTable(s, j, opt), about: map[string]string{}}
	if err := s.whole(j, func() error { return t.members("", 0) }); err != nil {
		return err
	}
	s.Run, s.Model, s.Runtime = firstOf(t.about["run"], t.about["run_id"]), t.about["model"], t.about["runtime"]
	if when, ok := scalar.ParseMoment(firstOf(t.about["time"], t.about["timestamp"])); ok {
		s.When = when
	}
	for i := range s.Settings {
		if set := &s.Settings[i]; len(t.lists) == 1 && set.Arm == t.lists[0] && evals.RoleOf(set.Arm) == "" {
			set.Arm = armName(t.about["arm"])
		}
	}
	return t.end(opt)
}

func (t *wrappedTable) members(path string, depth int) error {
	return t.j.Members(func(key string) error {
		name := evals.ColumnName(key)
		switch kind := t.j.PeekKind(); {
		case kind == '[' && evals.RoleOf(path) != "": // {"baseline": {"results": [...]}}
			return t.list(path)
		case kind == '[':
			return t.list(strings.TrimPrefix(path+"."+name, "."))
		case kind == '{' && depth < maxTableDepth:
			return t.members(strings.TrimPrefix(path+"."+name, "."), depth+1)
		case depth == 0 && len(t.about) < maxColumns:
			var text stream.Text
			err := text.UnmarshalJSONFrom(t.j.Decoder)
			t.about[name] = string(text)
			return err
		}
		return t.j.SkipValue()
	})
}

// list reads a list if its first element is a row.
func (t *wrappedTable) list(name string) error {
	first, isRows := true, false
	t.arm = name
	return t.j.Elements(func() error {
		mayBeRow := isRows || first && t.j.PeekKind() == '{'
		first = false
		if !mayBeRow {
			return t.j.SkipValue()
		}
		if err := t.fill(); err != nil {
			return err
		}
		if !isRows && (t.cells[colCase] == "" || !t.sawOutcome) {
			return nil
		}
		if !isRows {
			isRows, t.lists = true, append(t.lists, name)
		}
		return t.take()
	})
}
