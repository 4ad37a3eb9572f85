package formats

import (
	"regexp"
	"strings"
	"testing"
)

// TestHintsLeadToRows follows the flags and paths that refusals offer, word for word.
func TestHintsLeadToRows(t *testing.T) {
	flags, path := regexp.MustCompile(`(?:as in|add) (--[^;\n]+)`), regexp.MustCompile(`one of them, such as (\S+)`)
	followed := 0
	for name, archive := range fixtures(t) {
		t.Chdir(t.TempDir())
		for _, f := range archive.Files {
			if !strings.HasPrefix(f.Name, "read ") {
				write(t, f.Name, string(f.Data))
			}
		}
		for _, f := range archive.Files {
			source, isRead := strings.CutPrefix(f.Name, "read ")
			if !isRead || strings.Contains(source, " ") {
				continue
			}
			args, seen := []string{source}, map[string]bool{}
			for {
				_, hint, refused := strings.Cut(describe(t, args), "\nhint: ")
				if seen[hint] {
					t.Fatalf("%s: %v gets the same hint again: %s", name, args, hint)
				}
				seen[hint] = true
				if more := flags.FindStringSubmatch(hint); more != nil {
					args = append(args, strings.Fields(more[1])...)
				} else if other := path.FindStringSubmatch(hint); other != nil {
					args[0] = other[1]
				} else {
					if !refused && len(seen) > 1 {
						followed++
					}
					break
				}
			}
		}
	}
	if followed < 9 {
		t.Errorf("only %d hints led to rows", followed)
	}
}
