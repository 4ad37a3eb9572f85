package evals

import (
	"cmp"
	"slices"
	"strings"
)

// A case is its content, where the source shows it. Its id serves as long as it
// stands for one content: cases may share a prompt and differ in their checks,
// and a source may show the content on one arm only.

// A matchedCase is one case of a Matching.
type matchedCase struct {
	id, label string
	index     int // into each side's runs
	changed   bool
}

// A variant is the rows that have one id and one content.
type variant struct {
	id, label string
	content   Fingerprint
	runs      [2][]int32 // the baseline's and the candidate's
	changed   bool
}

func (v *variant) is(id string, content Fingerprint) bool { return v.id == id && v.content == content }

func (v *variant) on(arm int) bool { return len(v.runs[arm]) > 0 }

// alone reports whether just one arm has runs of it.
func (v *variant) alone() bool { return v.on(0) != v.on(1) }

// absorb moves other's runs into v, which goes by the baseline's first name.
func (v *variant) absorb(other *variant) {
	if other.on(0) && (!v.on(0) || other.id < v.id) || !v.on(0) && other.id < v.id {
		v.id, v.label = other.id, other.label
	}
	v.content = cmp.Or(v.content, other.content)
	for arm := range v.runs {
		v.runs[arm], other.runs[arm] = append(v.runs[arm], other.runs[arm]...), nil
	}
}

// findCases sorts both arms' rows into cases.
func (m *Matching) findCases() {
	all := variantsOf(m.baseline.rows, m.candidate.rows)
	anyContent := slices.ContainsFunc(all, func(v *variant) bool { return v.content != Fingerprint{} })
	byID := groupBy(all, func(v *variant) (string, bool) { return v.id, anyContent })

	// An id that stands for several contents is only a place in a shuffled list.
	unsteady := map[string]bool{}
	for id, group := range byID {
		known := slices.DeleteFunc(slices.Clone(group), func(v *variant) bool { return v.content == Fingerprint{} })
		if len(known) > 1 {
			unsteady[id] = true
		} else {
			join(group)
		}
	}
	strays := groupBy(all, func(v *variant) (Fingerprint, bool) {
		return v.content, v.content != Fingerprint{} && (unsteady[v.id] || v.alone())
	})
	for _, group := range strays {
		if slices.ContainsFunc(group, func(v *variant) bool { return unsteady[v.id] }) || facing(group) {
			join(group)
		}
	}
	// What is left on one arm each, under one id or one label, is one case, perhaps edited.
	joinFacing(groupBy(all, func(v *variant) (string, bool) { return v.id, unsteady[v.id] && v.alone() }))
	joinFacing(groupBy(all, func(v *variant) (string, bool) { return v.label, v.alone() }))
	m.cases = make([]matchedCase, 0, len(all))
	m.baseline.runs, m.candidate.runs = make([][]int32, 0, len(all)), make([][]int32, 0, len(all))
	for _, v := range all {
		if v.on(0) || v.on(1) {
			m.cases = append(m.cases, matchedCase{id: v.id, label: v.label, index: len(m.cases), changed: v.changed})
			m.baseline.runs, m.candidate.runs = append(m.baseline.runs, v.runs[0]), append(m.candidate.runs, v.runs[1])
		}
	}
	slices.SortStableFunc(m.cases, func(a, b matchedCase) int { return compareLabels(a.label, b.label) })
}

// variantsOf returns the variants in an order that the order of rows does not change.
func variantsOf(arms ...Rows) (all []*variant) {
	type key struct {
		id      string
		content Fingerprint
	}
	found := map[key]int{}
	for arm, rows := range arms {
		at := -1
		for i := range rows.Len() {
			row := rows.At(i)
			k := key{row.Case, row.content()}
			if k.id == "" {
				k.id = CaseID(row.Label)
			}
			// A case's rows come together, and both arms' cases mostly in one order.
			if at+1 < len(all) && all[at+1].is(k.id, k.content) {
				at++
			} else if at < 0 || !all[at].is(k.id, k.content) {
				var known bool
				at, known = found[k]
				if !known {
					at, found[k] = len(all), len(all)
					all = append(all, &variant{id: k.id, label: cmp.Or(row.Label, k.id), content: k.content})
				}
			}
			v := all[at]
			v.runs[arm] = append(v.runs[arm], int32(i))
		}
	}
	slices.SortFunc(all, func(a, b *variant) int {
		if a.id != b.id {
			return compareLabels(a.id, b.id) // which leaves the cases little to sort
		}
		return slices.Compare(a.content[:], b.content[:])
	})
	return all
}

// groupBy returns the groups of two or more among the variants that key wants.
func groupBy[K comparable](all []*variant, key func(*variant) (k K, wanted bool)) map[K][]*variant {
	first, groups := map[K]*variant{}, map[K][]*variant{}
	for _, v := range all {
		k, wanted := key(v)
		switch {
		case !wanted || !v.on(0) && !v.on(1):
		case first[k] == nil:
			first[k] = v
		case groups[k] == nil:
			groups[k] = []*variant{first[k], v}
		default:
			groups[k] = append(groups[k], v)
		}
	}
	return groups
}

// facing reports whether a group of one-armed variants is just one on each arm.
func facing(group []*variant) bool { return len(group) == 2 && group[0].on(0) != group[1].on(0) }

func joinFacing(groups map[string][]*variant) {
	for _, group := range groups {
		if facing(group) {
			a, b := group[0].content, group[1].content
			group[0].changed = a != b && a != Fingerprint{} && b != Fingerprint{}
			join(group)
		}
	}
}

func join(group []*variant) {
	for _, v := range group[1:] {
		group[0].absorb(v)
	}
}

// compareLabels puts task-9 before task-10.
func compareLabels(a, b string) int {
	stem := func(label string) string {
		for label != "" && isDigit(label[len(label)-1]) {
			label = label[:len(label)-1]
		}
		return label
	}
	return cmp.Or(strings.Compare(stem(a), stem(b)), cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}
