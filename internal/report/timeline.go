package report

import (
	"slices"

	"evolve/contracts"
	"evolve/internal/state"
)

func (r RunReport) timeline() section {
	t := table{head: []string{"entry", "time (UTC)", "kind", "about", "hash"}}
	receipts := r.Receipts > 0
	for _, e := range slices.Backward(r.events()) {
		if receipts && e.Seq < r.ownReceipts.Last.Seq {
			receipts = false
			t.add(say("%v–%v", r.ownReceipts.First.Seq, r.ownReceipts.Last.Seq), nil, say(state.ReceiptKind),
				say("%v", count(int(r.Receipts), "receipt")), name(r.ownReceipts.Last.Hash.Short()))
		}
		entry := say("%v", e.Seq)
		if e.first < e.Seq {
			entry = say("%v–%v", e.first, e.Seq)
		}
		t.add(entry, say("%v", e.Time.UTC().Format("2006-01-02 15:04:05")), say("%v", e.Kind), e.describe(), name(e.Hash.Short()))
	}
	return tabled("Timeline", t, aside(say("Where a row stands for several entries, its time and hash are the last one's.")))
}

// An event is a row of the timeline: one entry, or the entries in a row of a test under way.
type event struct {
	state.Stamp       // of the last
	first       int64 // the number of the first
	about       line

	// Of a test under way:
	candidate      string
	by             contracts.Actor
	pairs, interim int // interim counts decisions that later ones have superseded
}

func (e event) describe() line {
	switch {
	case e.pairs > 0 && e.interim > 0:
		return say("%v: %v by %v, and %v", name(e.candidate), count(e.pairs, "pair"), name(e.by.String()), count(e.interim, "interim decision"))
	case e.pairs > 0:
		return say("%v: %v by %v", name(e.candidate), count(e.pairs, "pair"), name(e.by.String()))
	case e.interim > 0:
		return say("%v: an interim decision, since superseded", name(e.candidate))
	}
	return e.about
}

// goesOnWith reports whether next is more of the same test.
func (e event) goesOnWith(next event) bool {
	return e.pairs > 0 && e.candidate == next.candidate && (next.interim > 0 || e.by == next.by)
}

// events returns the rows of the timeline, oldest first.
func (r RunReport) events() (all []event) {
	byEntry := r.eventsByEntry()
	for _, stamp := range r.Timeline {
		e := byEntry[stamp.Seq]
		e.Stamp, e.first = stamp, stamp.Seq
		if last := len(all) - 1; last >= 0 && all[last].goesOnWith(e) {
			before := all[last]
			e.Kind, e.first, e.by = before.Kind, before.first, before.by
			e.pairs, e.interim = before.pairs+e.pairs, before.interim+e.interim
			all = all[:last]
		}
		all = append(all, e)
	}
	return all
}

// eventsByEntry says what each entry is about, by its number.
func (r RunReport) eventsByEntry() map[int64]event {
	events := map[int64]event{r.Seq: {about: name(r.Run.Run)}}
	note := func(seq int64, about line) { events[seq] = event{about: about} }
	for _, c := range r.Candidates {
		note(c.Stamp.Seq, name(c.ID))
		for _, plan := range c.Plans {
			note(plan.Entry.Seq, name(c.ID))
			if !plan.Ready() {
				note(plan.Entry.Seq, say("%v: it lacks tests", name(c.ID)))
			}
		}
		for _, b := range c.Batches {
			events[b.Seq] = event{candidate: c.ID, by: b.By, pairs: b.Pairs}
		}
		for _, d := range c.Decisions {
			events[d.Seq] = event{candidate: c.ID, interim: 1}
		}
		if c.Recorded {
			note(c.Latest.Seq, say("%v: %v", name(c.ID), c.Assessment.Verdict))
		}
		if r.standing(c).overturned() {
			note(c.Latest.Seq, say("%v: accepted, and since overturned", name(c.ID)))
		}
		for _, trial := range c.Trials {
			note(trial.Seal.Seq, name(trial.TrialID))
			if trial.Result != nil {
				note(trial.Result.Seq, say("%v: %v", name(trial.TrialID), trialOutcome(trial.Result.Outcome)))
			}
		}
	}
	return events
}
