package git

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// Git names a file by its path from the root, with slashes. The root itself is ".".

// Prefix returns what the names of the files in a folder start with.
func Prefix(dir string) string { return strings.TrimPrefix(dir+"/", "./") }

// Under returns those of some sorted names that lie in dir, from there.
func Under(dir string, names []string) (inside []string) {
	prefix := Prefix(dir)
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

// Path returns the absolute path of a name.
func (r *Repo) Path(name string) string { return filepath.Join(r.Root, filepath.FromSlash(name)) }

// splitNames returns the names in what git printed under -z, in order and once each.
func splitNames(out string) (names []string) {
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			names = append(names, strings.TrimSuffix(name, "/"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// described yields each name of a listing under -z, with the words that git puts before its tab.
func described(listing string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, entry := range splitNames(listing) {
			about, name, _ := strings.Cut(entry, "\t")
			if !yield(name, strings.Fields(about)) {
				return
			}
		}
	}
}
