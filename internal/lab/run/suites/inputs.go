package suites

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/skill"
)

// An Input is a file that is laid in a case's work folder. It is held in
// memory, so that an edit during a long test changes nothing.
type Input struct {
	Name    string // in the work folder, with slashes
	Content []byte
	Digest  contracts.Digest
	Mode    fs.FileMode
}

// readInputs reads one entry of "files": the path of a file or folder, or an
// object with a path and, if it likes, the content.
func (r *reader) readInputs(entry place) ([]Input, error) {
	name := entry.Text()
	if entry.IsMap() {
		name = entry.text("path", "name")
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if name == "." || !filepath.IsLocal(name) {
		return nil, entry.refuse("must be a path inside the skill").WithHint("put the file in the skill's evals/files folder, and name it so: evals/files/NAME")
	}
	if content := entry.get("content"); content.IsString() {
		data := []byte(content.Text())
		return []Input{{Name: name, Content: data, Digest: contracts.Sum(data), Mode: 0o600}}, nil
	}
	for _, base := range []string{r.skill.Dir, filepath.Dir(entry.file)} {
		inputs, err := r.readTree(base, name)
		switch {
		case err == nil:
			return inputs, nil
		case !errors.Is(err, fs.ErrNotExist):
			return nil, entry.refuse("%w", err)
		}
	}
	return nil, entry.refuse("there is no %s in the skill, or beside this file", name).WithHint("a case's files are named from the skill's folder")
}

// readTree reads the file or folder at name, and follows no link out of base.
func (r *reader) readTree(base, name string) (inputs []Input, err error) {
	root, err := os.OpenRoot(base)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), name, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && skill.Litter(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || skill.Litter(entry.Name()):
			return nil
		}
		info, err := root.Stat(name)
		if err != nil || !info.Mode().IsRegular() || r.defines(info) {
			return err
		}
		input, err := r.readInput(root, name, info)
		inputs = append(inputs, input)
		return err
	})
	return inputs, err
}

// defines reports whether a file is one of the suite's own, which no agent may see.
func (r *reader) defines(file fs.FileInfo) bool {
	return slices.ContainsFunc(r.suite.Files, func(path string) bool {
		own, err := os.Stat(path)
		return err == nil && os.SameFile(own, file)
	})
}

func (r *reader) readInput(root *os.Root, name string, info fs.FileInfo) (Input, error) {
	key := filepath.Join(root.Name(), name)
	input, known := r.contents[key]
	r.inputs++
	if !known {
		r.inputBytes += int(min(info.Size(), maxInputBytes+1))
	}
	if r.inputs > maxInputs || r.inputBytes > maxInputBytes {
		return Input{}, errTooManyInputs
	}
	if !known {
		data, err := root.ReadFile(name)
		if err != nil {
			return Input{}, err
		}
		if inSkill, ok := skill.Within(r.skill.Dir, key); ok {
			data = r.skill.Committed(inSkill, data)
		}
		input = Input{Content: data, Digest: contracts.Sum(data), Mode: 0o600 | info.Mode()&0o100}
		r.contents[key] = input
	}
	input.Name = name
	return input, nil
}
