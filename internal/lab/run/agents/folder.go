package agents

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Folder is the private surroundings of one run. Its name says nothing of the arm.
type Folder struct {
	Root            string
	Home, Work, Tmp string // in Root
}

// NewFolder makes an empty Folder in parent. Call Remove.
func NewFolder(parent string) (Folder, error) {
	root, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return Folder{}, err
	}
	f := Folder{Root: root, Home: filepath.Join(root, "home"), Work: filepath.Join(root, "work"), Tmp: filepath.Join(root, "tmp")}
	for _, dir := range []string{f.Home, f.Work, f.Tmp} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			f.Remove()
			return Folder{}, err
		}
	}
	return f, nil
}

// Remove removes the folder.
func (f Folder) Remove() { RemoveAll(f.Root) }

// RemoveAll removes a folder in which agents have worked, read-only parts too:
// Go's module cache and other tools leave such behind.
func RemoveAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // what remains is litter in the temporary folder, and no reason to lose a result
}

// Environ returns the whole environment of a program that runs in the folder:
// the basic variables, those named, and its own home. Later entries win.
func (f Folder) Environ(names []string) (env []string) {
	for _, name := range slices.Concat(basic, names) {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return append(env, "HOME="+f.Home, "USERPROFILE="+f.Home,
		"APPDATA="+filepath.Join(f.Home, "AppData", "Roaming"), "LOCALAPPDATA="+filepath.Join(f.Home, "AppData", "Local"),
		"TMPDIR="+f.Tmp, "TEMP="+f.Tmp, "TMP="+f.Tmp)
}
