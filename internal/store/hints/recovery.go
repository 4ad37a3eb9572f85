package hints

import (
	"strings"

	"evolve/contracts/fault"
	"evolve/ledger"
)

const (
	sameRoot = " (give export the same --state-root, if any):\n"
	rescue   = sameRoot + "  evolve export --up-to last-good --out rescued.bundle\n  evolve restore rescued.bundle --state-root NEW-FOLDER"
)

// recovery holds the commands that follow each of the ledger's hints.
var recovery = map[string]string{
	ledger.WayBack:     rescue + "\nor restore a bundle that you exported earlier, if that has more",
	ledger.WayFromCRLF: rescue + "\nthen use NEW-FOLDER in place of this state root, and commit its .gitattributes with it",
	ledger.WayOffFullDisk: sameRoot + "  evolve export --out OTHER-DISK/ledger.bundle\n" +
		"  evolve restore OTHER-DISK/ledger.bundle --state-root OTHER-DISK/NEW-FOLDER",
}

// Shown returns err as it is shown to a user: a hint of the ledger's, which knows no
// command line, is followed by the commands that carry it out.
func Shown(err error) *fault.Error {
	shown := *fault.From(err)
	for words, commands := range recovery {
		if strings.HasSuffix(shown.Hint, words) {
			shown.Hint += commands
		}
	}
	return &shown
}
