package patterns

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
)

// A Pool counts the receipts of several tallies together, and copies none. An
// artifact that is in more than one counts once: as the earliest entry has it, and
// so for one producer. The zero value is empty.
type Pool struct {
	taken    map[*Tally]int       // how many of each one's receipts
	read     map[*sightings]place // how far
	earliest map[uint64]int64     // the entry that counts, by origin; nil while there is one tally
	latest   int64                // of the entries in earliest

	signatures map[string]Signature // by their JSON
	general    map[Signature]*general
	cases      caseCounts
}

// Compile returns the patterns of the tallies. Neither their order nor any earlier
// call makes a difference, but a call with those of the last, grown or with more
// beside them, reads only what is new.
func (p *Pool) Compile(tallies ...*Tally) (Ranking, error) {
	tallies = slices.DeleteFunc(slices.Clone(tallies), func(t *Tally) bool { return t.count == 0 })
	if !p.leadsTo(tallies) || !p.findEarliest(tallies) {
		p.reset(len(tallies) > 1)
		p.findEarliest(tallies)
	}
	for text, group := range p.grown(tallies) {
		signature, err := p.parse(text)
		if err != nil {
			p.taken = nil
			return Ranking{}, err
		}
		p.take(signature, group)
		p.read[group] = group.end()
	}
	for _, t := range tallies {
		p.taken[t] = t.count
	}
	return p.ranking(), nil
}

// leadsTo reports whether what p has counted is a part of these tallies.
func (p *Pool) leadsTo(tallies []*Tally) bool {
	kept := 0
	for _, t := range tallies {
		if p.taken[t] > 0 {
			kept++
		}
	}
	return p.taken != nil && kept == len(p.taken) && (len(tallies) > 1) == (p.earliest != nil)
}

func (p *Pool) reset(several bool) {
	*p = Pool{
		taken: map[*Tally]int{}, read: map[*sightings]place{},
		signatures: map[string]Signature{}, general: map[Signature]*general{}, cases: newCaseCounts(),
	}
	if several {
		p.earliest = map[uint64]int64{}
	}
}

// grown yields the groups that have something unread, with their signatures.
func (p *Pool) grown(tallies []*Tally) iter.Seq2[string, *sightings] {
	return func(yield func(string, *sightings) bool) {
		for _, t := range tallies {
			if p.taken[t] == t.count {
				continue
			}
			for signature, group := range t.groups {
				if p.read[group] != group.end() && !yield(signature, group) {
					return
				}
			}
		}
	}
}

// findEarliest notes the unread sightings' entries. It fails if one of them comes
// before a sighting of the same origin that is counted already.
func (p *Pool) findEarliest(tallies []*Tally) bool {
	if p.earliest == nil {
		return true
	}
	counted := p.latest
	for _, group := range p.grown(tallies) {
		for s := range group.from(p.read[group]) {
			other, met := p.earliest[s.Origin]
			if met && other <= s.Seq {
				continue
			} else if met && other <= counted {
				return false
			}
			p.earliest[s.Origin], p.latest = s.Seq, max(p.latest, s.Seq)
		}
	}
	return true
}

func (p *Pool) counts(s *Sighting) bool { return p.earliest == nil || p.earliest[s.Origin] == s.Seq }

func (p *Pool) parse(text string) (Signature, error) {
	signature, known := p.signatures[text]
	if known {
		return signature, nil
	}
	err := json.Unmarshal([]byte(text), &signature)
	p.signatures[text] = signature
	return signature, err
}

// take counts what is unread of a group.
func (p *Pool) take(signature Signature, group *sightings) {
	if signature.Case != "" {
		for s := range group.from(p.read[group]) {
			if p.counts(s) {
				p.cases.add(signature, s)
			}
		}
		return
	}
	if p.general[signature] == nil {
		p.general[signature] = new(general)
	}
	g := p.general[signature]
	if _, known := p.read[group]; !known {
		g.groups = append(g.groups, group)
	}
	g.pattern = Pattern{Signature: signature}
}
