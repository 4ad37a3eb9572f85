package evaluators

import (
	"path"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
)

// orphans reports bundled files that no other file names. A script counts as
// named by its stem in other code, which is how it is imported; a word of
// prose that happens to equal a stem is no mention.
func (e *Evidence) orphans(s *Subject, files []*skilldir.File) {
	// Each file is looked for in every other, and a data set is not mentioned file by file.
	const maxFiles, maxSearched = 500, 200 << 20
	size := 0
	for _, f := range files {
		size += len(f.Content().Text)
	}
	if len(files) > maxFiles || len(files)*size > maxSearched {
		return
	}
	definition := s.definition().Text
	folderNamed := map[string]bool{}
	for _, f := range files {
		base, dir := path.Base(f.Path), path.Dir(f.Path)+"/"
		if !hasAnyPrefix(f.Path, "references/", "scripts/", "assets/", "templates/") || isForPeople(base) ||
			strings.Contains(f.Path, "test") || strings.HasPrefix(base, "__") || mentions(definition, f.Path) {
			continue
		}
		if _, known := folderNamed[dir]; !known {
			folderNamed[dir] = slices.ContainsFunc(files, func(other *skilldir.File) bool { return namesFolder(other.Content().Text, dir) })
		}
		stem := strings.TrimSuffix(base, path.Ext(base))
		named := folderNamed[dir] || slices.ContainsFunc(files, func(other *skilldir.File) bool {
			text := other.Content().Text
			return other != f && (mentions(text, f.Path) || tierOf(f) == Tools && !other.IsMarkdown() && strings.Contains(text, stem))
		})
		if !named {
			e.add(rules.Orphan.At(f.Path, 1, "nothing in the skill mentions this file"))
		}
	}
}
