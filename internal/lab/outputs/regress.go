package outputs

import (
	"fmt"
	"slices"
	"strings"

	"evolve/internal/state"
)

// essential are the fields whose loss is critical under any schema: those that
// the contract requires, and the token total that budgets are kept by.
var essential = []string{"status", "skill_name", "skill_version", "timestamp", "output", "output.summary", "tokens_used.total"}

// structuralChanges compares the shape with a baseline's fields. required holds
// the places whose loss a schema objects to.
func (s *shape) structuralChanges(baseline []state.OutputField, required map[string]bool) (list []Finding) {
	now := map[string]*slot{"": s.root}
	for _, slot := range s.slots {
		now[slot.stored] = slot
	}
	before := map[string]types{"": object}
	for _, field := range baseline {
		was := typesOf(field.Types)
		before[field.Path] = was
		lost := Medium
		if slices.Contains(essential, field.Path) || required[field.Path] {
			lost = Critical
		}
		if slot := now[field.Path]; slot != nil {
			list = append(list, slot.changes(was, field.Optional, lost)...)
		} else if f, ok := vanished(field.Path, was, now[parentOf(field.Path)], lost); ok {
			list = append(list, f)
		}
	}
	for _, slot := range s.slots {
		if before[slot.stored] == 0 && !slot.repeats && before[slot.parent.stored]&object != 0 {
			list = append(list, newFinding(Low, FieldAdded, slot.place, "is new").comparing("", slot.types.String()))
		}
	}
	return list
}

// vanished reports a field of which no value is left. The loss of a whole
// object is reported once, at the top, unless something essential went with it.
func vanished(stored string, was types, parent *slot, severity Severity) (Finding, bool) {
	where := at(stored)
	if parent != nil {
		where.shown = parent.shown + strings.TrimPrefix(stored, parent.stored)
	}
	holds := func(t types) bool { return parent != nil && parent.types&t != 0 }
	switch {
	case strings.HasSuffix(stored, anyItem):
		return emptied(parent, holds(array))
	case strings.HasSuffix(stored, anyKey):
		return emptied(parent, holds(object) && len(parent.keys) == 0)
	case holds(object) && parent.isMap, !holds(object) && severity != Critical:
		return Finding{}, false
	}
	f := newFinding(severity, FieldMissing, where, "has vanished; it was "+was.String())
	f.Expected = was.String()
	return f, true
}

// emptied says that nothing could be compared inside a collection.
func emptied(collection *slot, empty bool) (Finding, bool) {
	if !empty {
		return Finding{}, false
	}
	return newFinding(Low, ContentChanged, collection.place, "is now empty, so its elements were not compared"), true
}

// changes compares the values of a field that is still there with its old types.
func (s *slot) changes(was types, wasOptional bool, lost Severity) (list []Finding) {
	missing := func(how string, n, of int) {
		if n < of {
			how += fmt.Sprintf(" in %d of %d places", n, of)
		}
		f := newFinding(lost, FieldMissing, s.place, how+"; it was "+was.String())
		f.Expected = was.String()
		list = append(list, f)
	}
	gained := s.types &^ was
	if was&number != 0 {
		gained &^= integer // every integer is a number
	}
	if s.optional() && !wasOptional {
		missing("has vanished", s.parent.objects-s.values, s.parent.objects)
	} else if gained&null != 0 {
		missing("is now null", s.nulls, s.values)
	}
	gained &^= null
	if gained != 0 {
		severity := Critical
		if was == null {
			severity = Medium // the baseline never showed this field's type
		}
		f := newFinding(severity, TypeChanged, s.place, fmt.Sprintf("changed type from %s to %s", was, gained))
		list = append(list, f.comparing(was.String(), gained.String()))
	}
	return list
}

// statusChange rates a status that differs from the baseline's.
func statusChange(was, now string) (Finding, bool) {
	severity := Low
	switch {
	case was == now || now == "":
		return Finding{}, false
	case now == "error":
		severity = Critical
	case was == "success":
		severity = High
	}
	return newFinding(severity, StatusChanged, at("status"), "went from "+was+" to "+now).comparing(was, now), true
}
