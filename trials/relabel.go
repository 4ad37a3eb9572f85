package trials

import (
	"cmp"
	"slices"
)

// Relabel returns a copy of a, for display, in which cases go by the labels that
// their ids have. A case keeps its id if its label is "", or is taken already and
// would mix two cases up.
func (a Assessment) Relabel(labelOf func(id string) string) Assessment {
	shown, taken := map[string]string{}, map[string]bool{}
	for _, c := range a.Cases {
		if label := labelOf(c.ID); label != "" && !taken[label] {
			shown[c.ID], taken[label] = label, true
		}
	}
	rename := func(id *string) { *id = cmp.Or(shown[*id], *id) }
	renameCase := func(c *CaseScores) { rename(&c.ID) }
	rename(&a.Carrier)
	a.Broken = changed(a.Broken, rename)
	a.Cases = changed(a.Cases, renameCase)
	a.Groups = changed(a.Groups, func(g *Group) { g.Cases = changed(g.Cases, renameCase) })
	a.Conditions = changed(a.Conditions, func(c *Condition) { c.Cases = changed(c.Cases, rename) })
	a.Owed = changed(a.Owed, func(o *Owed) { rename(&o.TestID) })
	a.Vetoes = changed(a.Vetoes, func(v *Veto) { rename(&v.Subject) })
	return a
}

// changed returns a copy of list, with a change made to each item.
func changed[T any](list []T, change func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		change(&list[i])
	}
	return list
}
