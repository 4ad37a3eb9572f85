package suites

import (
	"errors"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"golang.org/x/text/unicode/norm"
)

// matchTimeout stops a pattern that backtracks without end.
const matchTimeout = 5 * time.Second

// A Pattern is a regular expression. The engine is regexp2 because patterns are
// written as for Python: they use look-arounds ("not preceded by never") and
// expect \b to know letters beyond ASCII.
type Pattern struct {
	source string
	re     *regexp2.Regexp
}

// compile makes a pattern, and counts it against the suite's limits.
func (r *reader) compile(source string, options regexp2.RegexOptions) (Pattern, error) {
	r.patterns++
	r.patternBytes += len(source)
	switch {
	case r.patterns > maxPatterns || r.patternBytes > maxPatternBytes:
		return Pattern{}, errTooManyPatterns
	case strings.Contains(source, "\b"):
		return Pattern{}, errors.New(`holds a backspace and could never match; in JSON a word boundary is written "\\b"`)
	}
	re, err := regexp2.Compile(strings.ReplaceAll(Fold(source), "(?P<", "(?<"), options)
	if err != nil {
		why, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return Pattern{}, errors.New("is not a regular expression: " + why)
	}
	re.MatchTimeout = matchTimeout
	return Pattern{source, re}, nil
}

// Match reports whether the pattern occurs in text, which Fold has been through.
func (p Pattern) Match(text string) (bool, error) {
	ok, err := p.re.MatchString(text)
	if err != nil {
		return false, errors.New("the pattern " + p.source + " took too long to match; simplify its nested repeats")
	}
	return ok, nil
}

// Fold removes the differences that a reader would not see, so that a pattern's
// "don't" matches a model's typographic "don’t".
func Fold(text string) string { return typography.Replace(norm.NFC.String(text)) }

var typography = strings.NewReplacer("\u2018", "'", "\u2019", "'", "\u201c", `"`, "\u201d", `"`, "\u2011", "-", "\u00a0", " ", "\r\n", "\n")
