package files

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"evolve/contracts/fault"
)

func folderWith(t *testing.T, tree fstest.MapFS) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyARepairWritesInASkill(t *testing.T) {
	folderWith(t, fstest.MapFS{"sk/SKILL.md": {}})
	var group Group
	group.CopyInto("sk/x", nil)
	for i, err := range []error{
		CreateFile("sk/x", 0o644, Bytes(nil)), ReplaceFile("sk/x", 0o644, Bytes(nil)), group.Finish(),
		CheckNew("sk/x"), CheckReplaceable("sk/x", "", nil),
	} {
		if !fault.Is(err, "output-in-skill") {
			t.Errorf("writer %d: %v", i, err)
		}
	}
	if err := ReplaceInSkill("sk/SKILL.md", 0o644, Bytes([]byte("mended"))); err != nil {
		t.Error(err)
	}
	if entries, _ := os.ReadDir("sk"); len(entries) != 1 {
		t.Errorf("the skill holds %v", entries)
	}
}

func TestOnlyAnEarlierOutputIsReplaced(t *testing.T) {
	folderWith(t, fstest.MapFS{
		"empty": {}, "earlier": {Data: []byte("# MARK")}, "resaved": {Data: []byte("\ufeff# MARK")},
		"notes": {Data: []byte("about the MARK")}, "folder/x": {},
	})
	for path, want := range map[string]string{
		"new": "", "empty": "", "earlier": "", "resaved": "",
		"notes": "output-exists", "folder": "output-exists", "missing/x": "output-folder-missing",
	} {
		err := CheckReplaceable(path, "marked", Marked("MARK", 6))
		if want == "" && err != nil || want != "" && !fault.Is(err, want) {
			t.Errorf("%s: %v, want %q", path, err, want)
		}
	}
}

func TestAGroupIsAllOrNone(t *testing.T) {
	folderWith(t, fstest.MapFS{"taken": {Data: []byte("kept")}})
	var group Group
	group.Create("first", 0o644, Bytes(nil))
	group.CopyInto("copies", map[string]string{"a": "taken"})
	group.Create("taken", 0o644, Bytes(nil))
	group.Create("last", 0o644, Bytes(nil))
	err := group.Finish()
	left, _ := filepath.Glob("*")
	kept, _ := os.ReadFile("taken")
	if !fault.Is(err, "output-exists") || len(left) != 1 || string(kept) != "kept" {
		t.Errorf("%v, leaving %v with %q", err, left, kept)
	}
}
