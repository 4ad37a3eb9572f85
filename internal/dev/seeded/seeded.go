// Package seeded, once imported, makes property tests draw the same values in every
// run. The command line can still choose others: -rapid.seed=0 draws new ones.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // it defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
