package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A scratchIndex stands in for the repository's index, which we never write. Call remove.
type scratchIndex struct {
	repo *Repo
	dir  string
	env  []string
}

func (r *Repo) emptyIndex() (*scratchIndex, error) {
	dir, err := os.MkdirTemp("", "evolve-index-")
	return &scratchIndex{repo: r, dir: dir, env: append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))}, err
}

func (r *Repo) copyOfIndex(ctx context.Context) (*scratchIndex, error) {
	own, err := r.gitPath(ctx, "index")
	if err != nil {
		return nil, err
	}
	index, err := r.emptyIndex()
	if err != nil {
		return nil, err
	}
	if err := copyWithTime(own, filepath.Join(index.dir, "index")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		index.remove()
		return nil, err
	}
	return index, nil
}

// copyWithTime keeps the time, by which git knows the files that may have changed as an index was written.
func copyWithTime(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	return cmp.Or(err, os.WriteFile(to, content, 0o600), os.Chtimes(to, time.Time{}, info.ModTime()))
}

func (r *Repo) gitPath(ctx context.Context, name string) (string, error) {
	return r.line(ctx, "rev-parse", "--path-format=absolute", "--git-path", name)
}

// run runs git on this index, with some names on its standard input, as -z --stdin takes them.
func (x *scratchIndex) run(ctx context.Context, names []string, args ...string) (string, error) {
	settings := []string{"core.splitIndex=false", "core.sparseCheckout=false", "core.safecrlf=false"}
	return x.repo.run(ctx, call{env: x.env, settings: settings, stdin: strings.Join(names, "\x00")}, args...)
}

// add stages files of the working tree. What they hold is stored beside this index, and not in the repository.
func (x *scratchIndex) add(ctx context.Context, names []string) error {
	objects, err := x.repo.gitPath(ctx, "objects")
	if err != nil {
		return err
	}
	x.env = append(x.env, "GIT_OBJECT_DIRECTORY="+x.dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(objects))
	_, err = x.run(ctx, names, "update-index", "--add", "-z", "--stdin")
	return err
}

func (x *scratchIndex) remove() { _ = os.RemoveAll(x.dir) } // at worst it is litter
