package history

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/evals"
	"evolve/internal/evals/formats"
	"evolve/internal/text/plain"
)

// Sources say where a skill's versions are.
type Sources struct {
	Paths  []string // oldest first
	Choice evals.VersionChoice
	// OtherNames are further names of the one skill, as after a rename.
	OtherNames []string
	Read       func(path string) (*evals.Set, error)
}

// Gather reads the versions: one for each path, or for each iteration of a
// workspace, or for each value in a table's column. It also returns warnings.
func Gather(s Sources) ([]evals.Version, []string, error) {
	g := gatherer{Sources: s}
	var paths []string
	found := map[string]bool{} // not named by the user
	for _, path := range g.inOrder() {
		inside := versionsIn(path)
		if len(inside) == 0 {
			paths = append(paths, path)
		}
		for _, path := range inside {
			paths, found[path] = append(paths, path), true
		}
	}
	var skipped error
	for i, name := range namesOf(paths) {
		err := g.add(paths[i], name, len(paths) == 1)
		switch {
		case found[paths[i]] && (fault.Is(err, "no-results") || fault.Is(err, "unknown-arm")): // it may be under way
			skipped = cmp.Or(skipped, err)
			g.warn("left out %s, which %s", name, fault.From(err).Message)
		case err != nil:
			return nil, nil, err
		}
	}
	if len(g.versions) == 0 {
		return nil, nil, skipped
	}
	g.dropNoSkill()
	return g.versions, g.warnings, g.checkOneSkill()
}

// checkOneSkill refuses versions that say that they are of different skills, whose cases may well have the same names.
func (g *gatherer) checkOneSkill() error {
	seen := map[string]bool{}
	key := func(name string) string { return cmp.Or(skill.Slug(name), name) }
	for _, name := range g.OtherNames {
		seen[key(name)] = true
	}
	var skills []string
	for _, v := range g.versions {
		for _, name := range v.Skills {
			if !seen[key(name)] {
				seen[key(name)], skills = true, append(skills, name)
			}
		}
	}
	if len(skills) < 2 {
		return nil
	}
	return fault.Refuse("several-sources", "these are the results of several skills: %s", evals.Choices(skills)).
		WithHint("give those of one, or keep its rows of a table with --where COLUMN=%s; if the skill was renamed, add --name %[1]s", plain.Quote(skills[0]))
}

type gatherer struct {
	Sources
	versions []evals.Version
	warnings []string
}

func (g *gatherer) warn(format string, args ...any) {
	g.warnings = append(g.warnings, fmt.Sprintf(format, args...))
}

// inOrder returns the paths as given, unless a shell's pattern put v10 before v2.
func (g *gatherer) inOrder() []string {
	sorted := slices.SortedStableFunc(slices.Values(g.Paths), compareNumbered)
	if !slices.IsSorted(g.Paths) || !numbered(g.Paths) || slices.Equal(sorted, g.Paths) {
		return g.Paths
	}
	g.warn("read the paths in the order of their numbers, from %s to %s", sorted[0], sorted[len(sorted)-1])
	return sorted
}

func (g *gatherer) add(path, name string, alone bool) error {
	set, err := g.Read(path)
	if err != nil {
		return err
	}
	choice := g.Choice
	if choice.Column == "" && alone {
		choice.Column = g.guessColumn(set, name)
	}
	versions, err := set.Versions(choice)
	if err != nil {
		return err
	}
	g.warnings = append(g.warnings, set.Warnings...)
	var names []string
	for i := range versions {
		versions[i].Name = cmp.Or(versions[i].Name, name)
		names = append(names, versions[i].Name)
	}
	if numbered(names) {
		slices.SortStableFunc(versions, func(a, b evals.Version) int { return compareNumbered(a.Name, b.Name) })
	}
	g.versions = append(g.versions, versions...)
	return nil
}

// mostRepeats is as often as people repeat a suite on one version. A table with
// more is taken for a record of runs over time.
const mostRepeats = 10

// guessColumn returns the column that tells the versions of a lone source apart, and
// says so unless it is named for that.
func (g *gatherer) guessColumn(set *evals.Set, name string) string {
	column := set.VersionColumn(g.Choice)
	if column == "repeat" {
		if repeats := set.Repeats(); repeats <= mostRepeats {
			if repeats > 1 {
				g.warn("%s: took its %d repeats for runs of one version; if each is a version, add --versions repeat", name, repeats)
			}
			return ""
		}
	}
	if column != "" && !slices.Contains(evals.VersionColumns(), column) {
		g.warn("%s: took each %s for a version; --versions COLUMN names another column", name, column)
	}
	return column
}

// dropNoSkill leaves out the versions that have only no-skill runs, unless all do.
func (g *gatherer) dropNoSkill() {
	if !slices.ContainsFunc(g.versions, func(v evals.Version) bool { return !v.RanWithoutSkill() }) {
		return
	}
	g.versions = slices.DeleteFunc(g.versions, func(v evals.Version) bool {
		if v.RanWithoutSkill() {
			g.warn("left out %s, which has only runs without the skill", v.Name)
		}
		return v.RanWithoutSkill()
	})
}

// versionsIn returns the versions that a folder holds, in order: its folders that are
// named like iteration-3 or v3, or else its files, if only numbers tell them apart.
func versionsIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // reading it as results says what is wrong
	var folders, files []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path) // through any link
		switch {
		case err != nil:
		case info.IsDir() && versionName().MatchString(entry.Name()):
			folders = append(folders, path)
		case !info.IsDir() && formats.MayHoldResults(entry.Name()):
			files = append(files, path)
		}
	}
	if len(folders) == 0 && len(files) > 1 && numbered(files) {
		folders = files
	}
	return slices.SortedStableFunc(slices.Values(folders), compareNumbered)
}
