package state

// A rowSet is the rows that have served a skill in one way. They are keys in the index.
type rowSet struct {
	state *State
	name  string
}

// choosingRows are those that plans were made from, and usedRows those that were recorded.
func (s *State) choosingRows(skill string) rowSet { return rowSet{s, "chose/" + skill} }
func (s *State) usedRows(skill string) rowSet     { return rowSet{s, "used/" + skill} }

func (r rowSet) key(rowID string) Key { return keyOf([]byte(r.name + " " + rowID)) }

func (r rowSet) has(rowID string) bool {
	_, found, err := r.state.index.Lookup(r.key(rowID))
	return r.state.ok(err) && found
}

func (r rowSet) add(rowIDs ...string) {
	for _, id := range rowIDs {
		if !r.has(id) {
			r.state.index.Insert(r.key(id), 0)
		}
	}
}

// noteRows files the rows of a record, if it is a plan or a measurement.
func (s *State) noteRows(record any) {
	if plan, ok := frozenPlanOf(record); ok {
		chose := s.choosingRows(s.skillOf(plan.stamp().Run))
		for _, c := range plan.source() {
			chose.add(c.Rows...)
		}
	} else if r, ok := record.(MeasurementRecord); ok {
		used := s.usedRows(s.skillOf(r.Run))
		for _, pair := range r.Request.Pairs {
			used.add(pair.Baseline.ID, pair.Candidate.ID)
		}
	}
}
