package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/text/lazy"
)

var (
	versionName = lazy.Regexp(`(?i)^(iteration|iter|version|v)[-_ ]?\d`)
	digits      = lazy.Regexp(`\d+`)
	numbers     = lazy.Regexp(`\d+(\.\d+)*`)
)

// numbered reports whether names differ only in their numbers, which then give their
// order. That holds for v1.9 and v1.10, and for dates, but not for commit ids.
func numbered(names []string) bool {
	stem := func(name string) string { return numbers().ReplaceAllString(name, "0") }
	return !slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) })
}

// compareNumbered puts iteration-9 before iteration-10, and v1.json before v1.1.json.
func compareNumbered(a, b string) int {
	padded := func(name string) string {
		return digits().ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("~%020s", number) })
	}
	return strings.Compare(padded(a), padded(b))
}

// namesOf names each path by as little of its end as tells it from the others,
// since reports get sent around. Of v1/results.json and v2/results.json that is v1 and v2.
func namesOf(paths []string) []string {
	parts, longest := make([][]string, len(paths)), 0
	for i, path := range paths {
		if whole, err := filepath.Abs(path); err == nil {
			path = whole
		}
		parts[i] = strings.Split(filepath.ToSlash(path), "/")
		slices.Reverse(parts[i])
		longest = max(longest, len(parts[i]))
	}
	shared := 0 // how many last parts they all have
	differs := func(own []string) bool { return len(own) <= shared+1 || own[shared] != parts[0][shared] }
	for !slices.ContainsFunc(parts, differs) {
		shared++
	}
	for kept := 1; kept <= longest && shared < longest-1; kept++ {
		if names := ends(parts, shared, kept); len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(paths) {
			return names
		}
	}
	return ends(parts, 0, 1) // there is one path, or one was given twice
}

// ends joins some parts of each path, whose parts are last first.
func ends(paths [][]string, skipped, kept int) (names []string) {
	for _, parts := range paths {
		end := slices.Clone(parts[skipped:min(skipped+kept, len(parts))])
		slices.Reverse(end)
		names = append(names, strings.Join(end, "/"))
	}
	return names
}
