package suites

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"evolve/internal/lab/skilldir/node"
)

var (
	// wordKeys hold a check's sentence, and labelKeys what only names or sorts it.
	wordKeys  = []string{"text", "description", "check", "criterion", "assertion", "expectation", "name"}
	labelKeys = []string{"id", "type", "kind", "category", "weight", "priority", "severity"}
	// operandKeys are all that an exact check may have besides.
	operandKeys = []string{"value", "pattern", "path", "file", "command", "exit_code"}
)

// readCheck reads a sentence or an object. An object is an exact check only if
// we know its type and every key of it; any other goes to the judge, whole.
func (r *reader) readCheck(entry place) (Check, error) {
	if !entry.IsMap() {
		return Check{Kind: Words, Text: strings.TrimSpace(Spell(entry.Value))}, nil
	}
	words := strings.TrimSpace(entry.text(wordKeys...))
	if words != "" && hasOnly(entry, wordKeys, labelKeys) {
		return Check{Kind: Words, Text: words}, nil
	}
	if hasOnly(entry, wordKeys, labelKeys, operandKeys) {
		check, err := r.readExact(entry)
		if err != nil || check.Kind != "" {
			check.Text = cmp.Or(words, check.Text)
			return check, err
		}
	}
	return Check{Kind: Words, Text: strings.TrimSuffix(strings.TrimPrefix(Spell(entry.Value), "{"), "}")}, nil
}

func hasOnly(entry place, keys ...[]string) bool {
	known := slices.Concat(keys...)
	return !slices.ContainsFunc(entry.Pairs(), func(pair node.Pair) bool { return !slices.Contains(known, strings.ToLower(pair.Key)) })
}

// readExact returns the zero Check for a type that it does not know, or whose operand is missing.
func (r *reader) readExact(entry place) (check Check, err error) {
	kind := strings.ReplaceAll(strings.ToLower(entry.text("type")), "-", "_")
	negated := strings.Contains(kind, "not_")
	kind = strings.Replace(kind, "not_", "", 1)
	value, file := entry.text("pattern", "value"), entry.text("path", "file")
	command := entry.text("command", "value")
	switch {
	case (kind == "regex" || kind == "pattern") && value != "":
		check, err = r.matching(entry, value, file)
	case kind == "contains" && value != "":
		check, err = r.matching(entry, regexp2.Escape(Fold(value)), file)
	case kind == "icontains" && value != "":
		check, err = r.matching(entry, "(?i)"+regexp2.Escape(Fold(value)), file)
	case kind == "file_exists" && file+value != "":
		check = Check{Kind: Exists, Path: cmp.Or(file, value), Text: "the file " + cmp.Or(file, value) + " exists"}
	case kind == "command" && command != "":
		check, err = running(entry, command)
	default:
		return Check{}, nil
	}
	if err != nil {
		return Check{}, err
	}
	check.Negated = negated
	if negated {
		check.Text = "not: " + check.Text
	}
	if check.Path == "" {
		return check, nil
	}
	check.Path = path.Clean(check.Path)
	if _, err := path.Match(check.Path, ""); err != nil || !fs.ValidPath(check.Path) {
		return Check{}, entry.refuse("its path must lie in the work folder, as report.md and out/*.csv do")
	}
	return check, nil
}

func (r *reader) matching(entry place, source, file string) (Check, error) {
	pattern, err := r.compile(source, regexp2.None)
	if err != nil {
		return Check{}, entry.get("pattern", "value").refuse("%w", err)
	}
	text := cmp.Or(file, "the reply") + " matches " + entry.text("pattern", "value")
	return Check{Kind: Matches, Pattern: pattern, Path: file, Text: text}, nil
}

func running(entry place, command string) (Check, error) {
	status, err := strconv.ParseUint(cmp.Or(entry.text("exit_code"), "0"), 10, 8)
	if err != nil {
		return Check{}, entry.get("exit_code").refuse("must be a number from 0 to 255")
	}
	text := fmt.Sprintf("`%s` exits with %d", command, status)
	return Check{Kind: Command, Command: command, Status: int(status), Text: text}, nil
}
