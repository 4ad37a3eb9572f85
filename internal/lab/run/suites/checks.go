package suites

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"evolve/internal/evals/words"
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
	sentence := strings.TrimSpace(entry.text(wordKeys...))
	if sentence != "" && hasOnly(entry, wordKeys, labelKeys) {
		return Check{Kind: Words, Text: sentence}, nil
	}
	if hasOnly(entry, wordKeys, labelKeys, operandKeys) {
		check, err := r.readExact(entry)
		if err != nil || check.Kind != "" {
			check.Text = cmp.Or(sentence, check.Text)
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
	exact, known := words.ReadExact(entry.text)
	if !known {
		return Check{}, nil
	}
	check = Check{Text: exact.Words(), Negated: exact.Negated}
	switch exact.Type {
	case words.FileExists:
		check.Kind, check.Path = Exists, exact.Operand
	case words.Command:
		check.Kind, check.Command = Command, exact.Operand
		check.Status, err = exitStatus(entry, exact)
	default:
		check.Kind, check.Path = Matches, exact.File
		check.Pattern, err = r.patternOf(entry, exact)
	}
	if err != nil {
		return Check{}, err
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

func (r *reader) patternOf(entry place, exact words.Exact) (Pattern, error) {
	source := exact.Operand
	switch exact.Type {
	case words.Contains:
		source = regexp2.Escape(Fold(source))
	case words.ContainsInAnyCase:
		source = "(?i)" + regexp2.Escape(Fold(source))
	}
	pattern, err := r.compile(source, regexp2.None)
	if err != nil {
		return Pattern{}, entry.get("pattern", "value").refuse("%w", err)
	}
	return pattern, nil
}

func exitStatus(entry place, exact words.Exact) (int, error) {
	status, valid := exact.Status()
	if !valid {
		return 0, entry.get("exit_code").refuse("must be a number from 0 to 255")
	}
	return status, nil
}
