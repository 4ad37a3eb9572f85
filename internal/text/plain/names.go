package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evolve/internal/text/lazy"
)

var digits = lazy.Regexp(`[0-9]+`)

// SortNames puts names in the order that people count in: 1, 2, 10. A trial's
// condition is a digest of its cases in this order.
func SortNames(names []string) {
	keys := make(map[string]string, len(names))
	for _, name := range names {
		keys[name] = digits().ReplaceAllStringFunc(name, func(number string) string {
			number = strings.TrimLeft(number, "0")
			return fmt.Sprintf("%03d%s", len(number), number) // a longer number is a larger one
		})
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
}

// Few lists the first names, and counts the rest.
func Few(names []string) string {
	const most = 20
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + Count(len(names)-most, "other")
	}
	return strings.Join(names, ", ")
}
