package store

import (
	"path/filepath"

	"evolve/internal/files"
	"evolve/ledger"
)

// privateFiles matches all of a store but its history: the secret key, the cache,
// the locks, the daemon's files, and what an interrupted write leaves.
var privateFiles = []string{
	ledger.KeyFile + "*", IndexFile + "*", StampFile, ledger.LockFile, ledger.LockFile + ".*", "daemon.*", ".daemon.*",
	"unfinished-*", ledger.HeadFile + ".new", ledger.LogFile + ".new",
}

// instructGit has git leave out a store's private files, and leave alone the line
// ends of its history, which are hashed.
func instructGit(root string) {
	var ignore []string
	for _, pattern := range privateFiles {
		ignore = append(ignore, "/"+pattern)
	}
	// A store that is full or read-only must still open, so that it can be exported.
	_ = files.AddLines(filepath.Join(root, ".gitignore"), ignore, "*")
	_ = files.AddLines(filepath.Join(root, ".gitattributes"), []string{"/" + ledger.LogFile + " -text", "/" + ledger.HeadFile + " -text"}, "* -text")
}
