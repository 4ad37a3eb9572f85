package patterns

// A Tally holds the receipts of one source, such as a run, by signature. It only
// grows. The zero value is empty.
type Tally struct {
	groups map[string]*sightings
	count  int
}

// Add keeps one receipt, and none of its slices. Receipts arrive in no order of
// signature, so it only appends, and leaves the counting to a [Pool].
func (t *Tally) Add(s Sighting) {
	g := t.groups[string(s.Signature)]
	if g == nil {
		if t.groups == nil {
			t.groups = map[string]*sightings{}
		}
		g = new(sightings)
		t.groups[string(s.Signature)] = g
	}
	g.add(s)
	t.count++
}
