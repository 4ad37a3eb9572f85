package skill

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	"evolve/contracts/fault"
)

func TestAWriteIsJudgedByWhereItLands(t *testing.T) {
	top := t.TempDir()
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	err := os.CopyFS(top, fstest.MapFS{
		"sk/SKILL.md": {}, "sk/refs/a.md": {}, "sk-2/a.md": {}, "shared/SKILL.md": link("../sk/SKILL.md"),
		"to-skill": link("sk"), "to-refs": link("sk/refs"), "to-new": link("sk/new/file"), "to-link": link("to-new"),
		"sk/away": link("../sk-2"), "loop": link("loop/loop"),
	})
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs links as Unix has them:", err)
	}
	t.Chdir(top)
	for path, inside := range map[string]bool{
		"sk": true, "sk/": true, "sk/x": true, "sk/new/deep/x": true, top + "/sk/refs/a.md": true, "sk/.git/x": true, "shared/x": true,
		"to-skill/x": true, "to-refs/x": true, "to-refs/../x": true, "to-new": true, "to-link/x": true, "new/../to-refs/x": true,
		".": false, "x": false, "sk-2/x": false, "sk/../x": false, "sk/away/x": false, "loop/x": false,
	} {
		if err := CheckOutside(path); fault.Is(err, "output-in-skill") != inside {
			t.Errorf("%s: %v", path, err)
		}
	}
	if CheckOutside("sk/away/x", "sk-2") == nil || CheckOutside("sk-22/x", "sk-2") != nil {
		t.Error("a folder that is named as a skill counts as one, and its neighbour does not")
	}
	t.Chdir(filepath.Join(top, "to-refs"))
	if CheckOutside("../x") == nil {
		t.Error("the working folder was taken by its link")
	}
}
