package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/store"
)

func TestAFolderOfOtherThingsIsLeftAsItIs(t *testing.T) {
	for holds, taken := range map[string]bool{
		"":                                 true,
		".git/HEAD .gitattributes":         true,
		"lost+found/x .DS_Store":           true,
		"lock lock.queue head.new":         true, // a first write that was cut short
		"signing.key":                      true,
		"head notes.txt":                   true,
		"daemon.lock own.sock.lock":        true,
		"notes.txt":                        false,
		"index.html":                       false,
		".git/HEAD README.md":              false,
		"head/checkout.txt base/other.txt": false,
		"SKILL.md head ledger.jsonl":       false,
	} {
		root, tree := testenv.TempDir(t), fstest.MapFS{}
		for name := range strings.FieldsSeq(holds) {
			tree[name] = &fstest.MapFile{}
		}
		if err := errors.Join(os.CopyFS(root, tree), os.Chmod(root, 0o755)); err != nil {
			t.Fatal(err)
		}
		err := store.Prepare(root)
		if taken && err != nil || !taken && !fault.Is(err, "unsafe-state-root") {
			t.Errorf("%q: %v", holds, err)
		}
		_, noIgnore := os.Stat(filepath.Join(root, ".gitignore"))
		info, _ := os.Stat(root)
		if (noIgnore == nil) != taken || runtime.GOOS != "windows" && (info.Mode().Perm() == 0o700) != taken {
			t.Errorf("%q: the mode is %s, and .gitignore: %v", holds, info.Mode(), noIgnore)
		}
	}
}
