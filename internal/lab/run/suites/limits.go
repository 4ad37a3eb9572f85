package suites

import (
	"fmt"

	"evolve/contracts/fault"
	"evolve/schemas"
)

// The limits of a suite, over all of its files.
const (
	maxBytes        = 32 << 20
	maxCases        = 10_000
	maxChecks       = 100_000
	maxPatterns     = 50_000
	maxPatternBytes = 1 << 20
	maxInputs       = 100_000 // counted once for each case that names them
	maxInputBytes   = 256 << 20
)

// fileLimits bound each file of a suite.
var fileLimits = schemas.Limits{Values: 200_000, Objects: 100_000, Keys: 10_000}

var (
	errTooManyCases    = fmt.Errorf("a suite may hold %d cases and %d checks", maxCases, maxChecks)
	errTooManyPatterns = fmt.Errorf("a suite may hold %d patterns, of %d MiB in all", maxPatterns, maxPatternBytes>>20)
	errTooManyInputs   = fmt.Errorf("a suite's cases may name %d files, of %d MiB in all", maxInputs, maxInputBytes>>20)
)

// measure refuses text that would take the suite past its limits, before
// anything is built from it.
func (r *reader) measure(text []byte, file string) error {
	r.bytes += len(text)
	if r.bytes > maxBytes {
		return fault.Refuse("input-too-large", "a suite may take %d MiB", maxBytes>>20).At(file, 0).WithHint("split the suite")
	}
	if err := fileLimits.Check(text); err != nil {
		return fault.InFile(err, file)
	}
	return nil
}
