package files

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"evolve/contracts/skill"
)

// A Group is new files that are wanted all or not at all. After one has failed it
// makes no more.
type Group struct {
	made []string
	err  error
}

// Create is [CreateFile].
func (g *Group) Create(path string, perm fs.FileMode, write func(io.Writer) error) {
	g.add(path, func() error { return CreateFile(path, perm, write) })
}

// CopyInto fills a new folder with copies, given each one's name and source. It
// goes in order of name, so that the files' times say nothing of their sources.
func (g *Group) CopyInto(dir string, sources map[string]string) {
	g.add(dir, func() error { return createFolder(dir) })
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		g.Create(filepath.Join(dir, name), 0o644, func(w io.Writer) error {
			source, err := os.Open(sources[name])
			if err != nil {
				return err
			}
			defer source.Close()
			_, err = io.Copy(w, source)
			return err
		})
	}
}

// Finish returns nil if every file is on stable storage. Otherwise it leaves none.
func (g *Group) Finish() error {
	if g.err != nil {
		g.Remove()
	}
	return g.err
}

// Remove takes back all that was made.
func (g *Group) Remove() {
	for _, path := range slices.Backward(g.made) {
		_ = os.Remove(path) // the error that led here is the one to report
	}
}

func (g *Group) add(path string, create func() error) {
	if g.err != nil {
		return
	}
	g.err = create()
	if g.err == nil {
		g.made = append(g.made, path)
	}
}

func createFolder(dir string) error {
	if err := skill.CheckOutside(dir); err != nil {
		return err
	}
	err := os.Mkdir(dir, 0o755)
	if errors.Is(err, fs.ErrExist) {
		return errExists(dir)
	} else if err != nil {
		return err
	}
	return syncName(filepath.Clean(dir))
}
