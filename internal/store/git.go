package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	_ = addLines(filepath.Join(root, ".gitignore"), ignore, "*")
	_ = addLines(filepath.Join(root, ".gitattributes"), []string{"/" + ledger.LogFile + " -text", "/" + ledger.HeadFile + " -text"}, "* -text")
}

// addLines appends the wanted lines that a file lacks, unless all that it holds is
// the line catchAll, which does the work of them all.
func addLines(path string, wanted []string, catchAll string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() { // git follows no link here
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	present := strings.Split(text, "\n")
	missing := slices.DeleteFunc(wanted, func(line string) bool { return slices.Contains(present, line) })
	if len(missing) == 0 || strings.TrimSpace(text) == catchAll {
		return nil
	}
	if present[len(present)-1] != "" { // the last line has no end
		missing = slices.Insert(missing, 0, "")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(missing, "\n") + "\n")
	return errors.Join(err, file.Close())
}
