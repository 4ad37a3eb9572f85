package check

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"evolve/internal/lab/skilldir"
)

// A lister reads each folder once, and a whole tree on every core, so that the
// search itself can be a plain ordered walk.
type lister struct {
	entries sync.Map // []fs.DirEntry by folder
}

func (l *lister) readDir(dir string) ([]fs.DirEntry, error) {
	if entries, ok := l.entries.Load(dir); ok {
		return entries.([]fs.DirEntry), nil
	}
	entries, err := os.ReadDir(dir)
	if err == nil {
		l.entries.Store(dir, entries)
	}
	return entries, err
}

// mayHold reports false if dir has been listed and lacks name, which spares asking the system.
func (l *lister) mayHold(dir, name string) bool {
	entries, listed := l.entries.Load(dir)
	return !listed || slices.ContainsFunc(entries.([]fs.DirEntry), func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
}

// readTree lists root and every folder under it that is not excluded.
func (l *lister) readTree(ctx context.Context, root string, exclude []string) {
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0) - 1)
	var visit func(dir string)
	visit = func(dir string) {
		entries, _ := l.readDir(dir) // the walk will meet the error too, and report it
		for _, e := range entries {
			if !e.IsDir() || skilldir.Skipped(e.Name()) || ctx.Err() != nil {
				continue
			}
			sub := filepath.Join(dir, e.Name())
			if !matches(exclude, sub) && !g.TryGo(func() error { visit(sub); return nil }) {
				visit(sub)
			}
		}
	}
	visit(root)
	_ = g.Wait() // no visit fails
}
