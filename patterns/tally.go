package patterns

import (
	"bytes"
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"evolve/contracts"
	"evolve/schemas"
)

// A Sighting is the parts of a valid receipt that patterns depend on. They are
// slices of the stored record, so that millions can be tallied without garbage.
type Sighting struct {
	Signature                             []byte // canonical JSON
	EvidenceID, SourceRun, Actor, Lineage []byte
}

// A Tally groups the receipts of one run. The zero value is empty.
type Tally struct {
	groups map[string]*group
}

type group struct {
	signature string
	sightings sightings
	count     int
	pattern   Pattern // as of pattern.Evidence receipts
}

// Add counts one receipt. It keeps none of the slices. Receipts arrive in no order
// of signature, so it only appends, and leaves the counting to Compile.
func (t *Tally) Add(s Sighting) {
	g := t.groups[string(s.Signature)]
	if g == nil {
		if t.groups == nil {
			t.groups = map[string]*group{}
		}
		g = &group{signature: string(s.Signature)}
		t.groups[g.signature] = g
	}
	g.sightings.add(s)
	g.count++
}

// With returns a tally of t's receipts and some more, but for those that t has
// already. t is left as it is.
func (t *Tally) With(more []Sighting) *Tally {
	joined := &Tally{groups: maps.Clone(t.groups)}
	for _, s := range more {
		if g := joined.groups[string(s.Signature)]; g != nil {
			if bytes.Contains(g.sightings.text(), append(slices.Clip(s.EvidenceID), ' ')) {
				continue
			}
			copied := *g
			copied.sightings = g.sightings.fork()
			joined.groups[g.signature] = &copied
		}
		joined.Add(s)
	}
	return joined
}

// Len returns the number of distinct signatures.
func (t *Tally) Len() int { return len(t.groups) }

// Compile returns the patterns: eligible ones first, then by weight of evidence.
// The order in which receipts were added makes no difference.
func (t *Tally) Compile() ([]Pattern, error) {
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for _, g := range t.groups {
		if g.pattern.Evidence != g.count {
			work.Go(g.compile)
		}
	}
	if err := work.Wait(); err != nil {
		return nil, err
	}
	all := make([]Pattern, 0, len(t.groups))
	for _, g := range t.groups {
		all = append(all, g.pattern)
	}
	slices.SortFunc(all, func(a, b Pattern) int {
		return cmp.Or(cmp.Compare(a.Status, b.Status), b.Evidence-a.Evidence, cmp.Compare(a.Digest, b.Digest))
	})
	return all, nil
}

func (g *group) compile() error {
	p := Pattern{Status: NeedsEvidence, Evidence: g.count}
	if err := json.Unmarshal([]byte(g.signature), &p.Signature); err != nil {
		return err
	}
	ids, rest := make([]string, g.count), string(g.sightings.text())
	distinct := [...]map[string]bool{make(map[string]bool, min(g.count, 1024)), {}, {}} // runs, actors, lineages
	for i := range ids {
		ids[i], rest, _ = strings.Cut(rest, " ")
		for _, seen := range distinct {
			var id string
			id, rest, _ = strings.Cut(rest, " ")
			seen[id] = true
		}
	}
	p.Runs, p.Actors, p.Lineages = len(distinct[0]), len(distinct[1]), len(distinct[2])
	if len(p.Lacks()) == 0 {
		p.Status = Eligible
	}
	slices.Sort(ids)
	p.identify(ids)
	g.pattern = p
	return nil
}

// identify sets p's id, which is from the hash of a JSON object, and its digest,
// which is the hash of that object with the id in it. The sorted evidence ids are
// nearly all of it and need no escaping, so they are written directly.
func (p *Pattern) identify(evidenceIDs []string) {
	front := []byte(`{"applicability":"task-specific","evidence_ids":["` + strings.Join(evidenceIDs, `","`) + `"],`)
	digest := func() contracts.Digest {
		back := schemas.Canonical(struct {
			Actors        int       `json:"independent_actor_count"`
			Runs          int       `json:"independent_run_count"`
			ID            string    `json:"pattern_id,omitzero"`
			SchemaVersion int       `json:"schema_version"`
			Signature     Signature `json:"signature"`
			Status        Status    `json:"status"`
			ModelFamilies [1]string `json:"supported_model_families"`
			Runtimes      [1]string `json:"supported_runtimes"`
		}{
			Actors: p.Actors, Runs: p.Runs, ID: p.ID, SchemaVersion: schemas.Version, Signature: p.Signature,
			Status: p.Status, ModelFamilies: [1]string{p.Signature.ModelFamily}, Runtimes: [1]string{p.Signature.Runtime},
		})
		return contracts.Sum(append(front, back[1:]...))
	}
	p.ID = "pattern-" + string(digest()[:16])
	p.Digest = digest()
}
