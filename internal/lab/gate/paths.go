package gate

import (
	"path/filepath"
	"slices"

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
