// Package loader predicts what Claude Code 2.1.358 and Codex 0.177.4 make of
// a skill: whether they find it, and whether its metadata survives.
//
// Both are more forgiving than YAML, each in its own way, and neither says
// much when it fails. `make oracles` holds this model to the real ones.
package loader

import (
	"slices"
	"strings"

	"evolve/internal/lab/skilldir/frontmatter"
	"evolve/internal/lab/skilldir/node"
)

// A Status is what becomes of a skill in one harness.
type Status string

// The statuses, from best to worst.
const (
	OK       Status = "ok"
	Degraded Status = "degraded" // loads with its metadata lost or cut
	Unknown  Status = "unknown"  // the file that decides it was not read
	Rejected Status = "rejected"
	Unseen   Status = "unseen" // never found
)

// Loads holds the three answers to "is this skill valid?".
type Loads struct {
	Spec   Status `json:"spec"`
	Claude Status `json:"claude"`
	Codex  Status `json:"codex"`
}

// All returns the Loads with one status everywhere.
func All(o Status) Loads { return Loads{o, o, o} }

// Worsen lowers each status to other's where that is worse. An empty status
// changes nothing.
func (l *Loads) Worsen(other Loads) {
	order := []Status{OK, Degraded, Unknown, Rejected, Unseen}
	worse := func(a, b Status) Status {
		if slices.Index(order, b) > slices.Index(order, a) {
			return b
		}
		return a
	}
	*l = Loads{worse(l.Spec, other.Spec), worse(l.Claude, other.Claude), worse(l.Codex, other.Codex)}
}

// A Listing is the entry that a harness shows for a skill.
type Listing struct {
	Status      Status
	Name        string // empty if the skill is not listed
	Description string // empty if the frontmatter's was lost
	Restricted  bool   // the frontmatter keeps the model, or the user, from invoking it
}

// IsTrue reports whether a harness reads a value as true.
func IsTrue(v node.Value) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(v.Text()))
}

// read parses the part of the frontmatter that a loader takes: usually all.
func read(fm *frontmatter.Frontmatter, block string) (node.Value, *node.SyntaxError) {
	if block == fm.YAML && block != "" {
		return fm.Strict, fm.Invalid
	}
	return node.YAML(block, fm.Line)
}

// requote rewrites each value that starts on its key's line. Loaders mend one
// line at a time, which is why a wrapped value defeats them.
func requote(block string, quote func(e frontmatter.Entry, firstLine string) string) string {
	var b strings.Builder
	done := 0
	for _, e := range frontmatter.Entries(block) {
		if e.IsBlock() || e.Below {
			continue
		}
		value, _, _ := strings.Cut(e.Raw, "\n")
		value = strings.TrimSpace(value)
		b.WriteString(block[done:e.Start] + quote(e, value))
		done = e.Start + len(value)
	}
	return b.String() + block[done:]
}

func oneLine(v node.Value) string { return strings.Join(strings.Fields(v.Text()), " ") }

// differs reports whether a loader holds less of a value than its author wrote.
func differs(seen node.Value, fm *frontmatter.Frontmatter, key string) bool {
	held, written := seen.Get(key), fm.Fields.Get(key)
	return held.Text() != written.Text() && len(oneLine(held)) < len(oneLine(written))
}
