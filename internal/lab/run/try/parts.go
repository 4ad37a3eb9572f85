package try

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/files"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/skilldir"
)

// A part is a file of a skill, or a key of its frontmatter.
type part struct{ file, key string }

func (p part) String() string {
	if p.key != "" {
		return "its " + p.key
	}
	return p.file
}

// parts returns the digest of each part of a version that an edit can touch: its
// files, but for SKILL.md, which is split into its text and each key of its frontmatter.
func parts(v Version) (map[part]contracts.Digest, error) {
	all := map[part]contracts.Digest{}
	if v.Snapshot == nil {
		return all, nil
	}
	err := fs.WalkDir(os.DirFS(v.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		all[part{file: name}], err = digestOf(filepath.Join(v.Dir, name), entry)
		return err
	})
	definition := skilldir.ReadIn(v.Dir, skill.File)
	if definition == nil {
		return all, err
	}
	if fm := definition.Frontmatter(); fm.Fields.IsMap() {
		all[part{file: skill.File}] = contracts.Sum([]byte(definition.Text[fm.Body:]))
		for _, pair := range fm.Fields.Pairs() {
			all[part{key: pair.Key}] = contracts.Sum([]byte(suites.Spell(pair.Value)))
		}
	}
	return all, err
}

// digestOf follows no link: it takes the target's name for its content.
func digestOf(path string, entry fs.DirEntry) (contracts.Digest, error) {
	if entry.Type().IsRegular() {
		return files.Digest(path)
	}
	target, err := os.Readlink(path)
	return contracts.Sum([]byte(target)), err
}

// changes returns the parts in which two versions differ.
func changes(baseline, candidate Version) ([]part, error) {
	before, err := parts(baseline)
	if err != nil {
		return nil, err
	}
	after, err := parts(candidate)
	changed := map[part]bool{}
	for _, side := range []map[part]contracts.Digest{before, after} {
		for p := range side {
			if before[p] != after[p] {
				changed[p] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(changed), func(a, b part) int { return strings.Compare(a.String(), b.String()) }), err
}

func spellParts(changed []part) string {
	const most = 4
	var names []string
	for _, p := range changed[:min(len(changed), most)] {
		names = append(names, p.String())
	}
	if len(changed) > most {
		names = append(names, fmt.Sprintf("%d more", len(changed)-most))
	}
	return strings.Join(names, ", ")
}
