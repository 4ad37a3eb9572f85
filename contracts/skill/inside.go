package skill

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"evolve/contracts/fault"
)

// File is the name of a skill's definition. A folder that holds one is a skill.
const File = "SKILL.md"

// CheckOutside refuses to have anything written at path if that is inside a skill,
// or inside one of the folders in also, which count as skills whatever they hold.
func CheckOutside(path string, also ...string) error {
	dir, inside := Around(path)
	for _, other := range also {
		if _, within := Within(other, path); within {
			dir, inside = other, true
		}
	}
	if inside {
		return fault.Refuse("output-in-skill", "lies inside the skill %s, whose digest it would change", dir).At(path, 0).
			WithHint("choose a place outside the skill's folder")
	}
	return nil
}

// Around returns the nearest skill that path is, or would be made in. It goes by
// where links lead, and path need not exist.
func Around(path string) (dir string, inside bool) {
	for dir = Resolve(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(dir, File)); err == nil && !info.IsDir() {
			return dir, true
		}
	}
	return "", false
}

// Within reports whether path is inside the folder dir, by where links lead, and
// returns its name from there, with slashes.
func Within(dir, path string) (name string, inside bool) {
	name, err := filepath.Rel(Resolve(dir), Resolve(path))
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// Resolve returns the absolute path, free of links, that a write to path would
// reach. Unlike [filepath.EvalSymlinks] it takes a path that does not exist yet,
// and follows a link to one.
func Resolve(path string) string {
	if runtime.GOOS == "windows" { // which takes link\.. for the link's own folder
		path, _ = filepath.Abs(path)
	}
	wd, _ := os.Getwd() // without one, nothing can be written by a relative path
	links := maxLinks
	return follow(from(wd, path), &links)
}

// maxLinks ends a loop of links. No system follows more.
const maxLinks = 64

func follow(path string, linksLeft *int) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	dir, name := filepath.Split(strings.TrimRight(path, separator))
	if dir == "" || name == "" {
		return path
	}
	dir = follow(dir, linksLeft)
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	return follow(from(dir, target), linksLeft)
}

const separator = string(filepath.Separator)

// from reads path from dir. It cleans nothing, since link/.. is not the link's folder.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + separator + path
}
