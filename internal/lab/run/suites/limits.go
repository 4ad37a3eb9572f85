package suites

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
	"evolve/internal/files/stream"
)

// The limits of a suite, over all of its files.
const (
	maxBytes        = 32 << 20
	maxItems        = 10_000 // cases, and members of any one list or object
	maxValues       = 300_000
	maxPatterns     = 50_000
	maxPatternBytes = 1 << 20
	maxInputs       = 100_000 // counted once for each case that names them
	maxInputBytes   = 256 << 20
)

var (
	errTooManyCases    = fmt.Errorf("a suite may hold %d cases", maxItems)
	errTooManyPatterns = fmt.Errorf("a suite may hold %d patterns, of %d MiB in all", maxPatterns, maxPatternBytes>>20)
	errTooManyInputs   = fmt.Errorf("a suite's cases may name %d files, of %d MiB in all", maxInputs, maxInputBytes>>20)
)

// measure refuses text that would take the suite past its limits, before
// anything is built from it. Faults of syntax are left to the reader proper.
func (r *reader) measure(text []byte, file string) error {
	tooLarge := func(format string, limit int) error {
		return fault.Refuse("input-too-large", format, limit).At(file, 0).WithHint("split the suite")
	}
	r.bytes += len(text)
	if r.bytes > maxBytes {
		return tooLarge("a suite may take %d MiB", maxBytes>>20)
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), stream.Lenient)
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return nil //nolint:nilerr // the end, or a fault of syntax
		}
		if token.Kind() == '}' || token.Kind() == ']' {
			continue
		}
		r.values++
		kind, length := tokens.StackIndex(max(0, tokens.StackDepth()-opens(token)))
		if kind == '{' {
			length /= 2
		}
		switch {
		case r.values > maxValues:
			return tooLarge("a suite may hold %d keys and values", maxValues)
		case length > maxItems:
			return tooLarge("a list or object may have %d members", maxItems)
		}
	}
}

// opens returns how many levels of nesting a token opens.
func opens(token jsontext.Token) int {
	if token.Kind() == '{' || token.Kind() == '[' {
		return 1
	}
	return 0
}
