package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/lab/git"
)

// These work on sorted lists of paths from the repository's root, with slashes.

func fromRoot(repo *git.Repo, absolute []string) (names []string) {
	for _, path := range absolute {
		name, _ := filepath.Rel(repo.Root, path) // git has put it under the root
		names = append(names, filepath.ToSlash(name))
	}
	slices.Sort(names)
	return names
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(unwanted, name)
		return found
	})
}

// under returns the names that lie in dir, from there.
func under(dir string, names []string) (inside []string) {
	prefix := strings.TrimPrefix(dir+"/", "./")
	first, _ := slices.BinarySearch(names, prefix)
	for _, name := range names[first:] {
		rest, ok := strings.CutPrefix(name, prefix)
		if !ok {
			break
		}
		inside = append(inside, rest)
	}
	return inside
}
