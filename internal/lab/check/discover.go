package check

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/lab/check/evaluators"
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/manifest"
	"evolve/internal/lab/skilldir"
)

// A Target is a folder to audit.
type Target struct {
	Dir  string // under the path that the user gave
	Kind Kind

	abs       string
	broken    bool // a link to no folder
	borrowed  bool // a link that the search came upon: checked, and never written through
	isVersion bool // one of several copies of a skill
	place     loader.Place
	inner     map[string]bool // the folders inside it that are checked as skills of their own
	plugins   []evaluators.Plugin
	config    *config
	set       func() evaluators.Set
	open      func() opened
}

// A Scope is what a search found.
type Scope struct {
	Targets  []*Target
	Excluded []string // folders left out by a pattern
}

type discovery struct {
	Scope
	lister
	ctx       context.Context
	options   Options
	seen      map[string]bool
	manifests manifest.Reader
	named     *config // --config
	configs   map[string]*config
	plugins   map[string]func() *manifest.Report // by absolute folder; nil if it has no manifests

	root    string // the path being searched, absolute
	scope   string // the folder from which the user spelled it
	exclude []string
	found   int // in that path, counting those that an earlier path held too
}

// Discover finds the skills and the folders with manifests at or below each
// path, in a stable order and once each. A path with neither is still a
// target, so that it is reported rather than passed.
func Discover(ctx context.Context, paths []string, o Options) (*Scope, error) {
	d := &discovery{ctx: ctx, options: o, seen: map[string]bool{}, configs: map[string]*config{}, plugins: map[string]func() *manifest.Report{}}
	d.manifests.Publish = o.Publish
	var err error
	if o.Config != "" {
		if d.named, err = readConfig(o.Config); err != nil {
			return nil, err
		}
	}
	for _, name := range paths {
		if err := d.search(filepath.Clean(name)); err != nil {
			return nil, err
		}
	}
	if o.Record {
		d.markVersions(paths)
	}
	d.noteInnerSkills()
	d.groupIntoSets()
	d.dropPluginsWithSkills()
	return &Scope{d.Targets, d.Excluded}, nil
}

func (d *discovery) search(name string) error {
	dir, err := folderOf(name)
	if err != nil {
		return err
	}
	if d.root, err = filepath.Abs(dir); err != nil {
		return err
	}
	d.scope, d.found = d.root, 0
	for up := dir; filepath.IsLocal(dir) && filepath.Dir(up) != "."; up = filepath.Dir(up) {
		d.scope = filepath.Dir(d.scope)
	}
	c, err := d.configAt(dir, d.root)
	if err != nil {
		return err
	}
	d.exclude = slices.Concat(d.options.Exclude, c.exclude)
	d.readTree(d.ctx, dir, d.exclude)
	if err := d.walk(dir, d.root); err != nil || d.found > 0 {
		return err
	}
	return d.add(&Target{Dir: dir, abs: d.root, Kind: Skill})
}

// folderOf returns the folder that a path stands for. Hooks and editors pass
// files: a SKILL.md, a manifest or any file of a skill means its folder.
func folderOf(name string) (string, error) {
	info, err := os.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fault.New(fault.System, "input-not-found", "%w", fs.ErrNotExist).At(name, 0)
	} else if err != nil {
		return "", err
	}
	if target, err := os.Stat(name); info.IsDir() || err == nil && target.IsDir() {
		return name, nil
	}
	const reach = 6
	for dir, i := filepath.Dir(name), 0; i < reach; dir, i = filepath.Join(dir, ".."), i+1 {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed is not the one
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
			return strings.EqualFold(e.Name(), skilldir.SkillFile) || filepath.Ext(name) == ".json" && manifest.Marks(dir, e.Name())
		}) {
			return dir, nil
		}
	}
	return "", fault.Refuse("not-a-skill", "is a file outside any skill").At(name, 0).
		WithHint("give a skill's folder, its SKILL.md, a plugin or a repository")
}

func (d *discovery) walk(dir, abs string) error {
	if err := d.ctx.Err(); err != nil {
		return err
	}
	entries, unlisted := d.readDir(dir)
	t := &Target{Dir: dir, abs: abs}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return manifest.Marks(abs, e.Name()) }) {
		t.Kind = Plugin
	}
	d.notePlugin(dir, abs, t.Kind == Plugin)
	// A folder that cannot be listed may hold a skill, and must not pass unseen.
	if unlisted != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() && d.defines(abs, e.Name()) }) {
		t.Kind = Skill
	}
	if t.Kind != "" {
		if err := d.add(t); err != nil {
			return err
		}
	}
	for _, e := range entries {
		if err := d.enter(e, dir, abs); err != nil {
			return err
		}
	}
	return nil
}

func (d *discovery) enter(e fs.DirEntry, dir, abs string) error {
	if !e.IsDir() && e.Type()&fs.ModeSymlink == 0 || skilldir.Skipped(e.Name()) {
		return nil
	}
	dir, abs = filepath.Join(dir, e.Name()), filepath.Join(abs, e.Name())
	switch {
	case matches(d.exclude, abs):
		d.Excluded = append(d.Excluded, dir)
		d.found++
		return nil
	case e.IsDir():
		return d.walk(dir, abs)
	}
	return d.link(dir, abs)
}

// defines reports whether a file makes its folder a skill. A page called
// skill.md does so only where it was plainly meant to.
func (d *discovery) defines(dir, name string) bool {
	if name == skilldir.SkillFile || !strings.EqualFold(name, skilldir.SkillFile) {
		return name == skilldir.SkillFile
	}
	fields := skilldir.ReadIn(dir, name).Frontmatter().Fields
	return dir == d.root || filepath.Base(filepath.Dir(dir)) == "skills" || fields.Get("name").Text() == filepath.Base(dir)
}

// link takes a symbolic link that stands for a whole skill, as installers make
// them. No other link is followed, so the search ends and stays where it was sent.
func (d *discovery) link(dir, abs string) error {
	place := loader.Locate(abs, d.scope)
	target, err := skilldir.RealPath(abs)
	switch {
	case place.Outer != "": // part of that skill, which reports it
		return nil
	case err != nil && filepath.Base(filepath.Dir(abs)) == "skills":
		return d.add(&Target{Dir: dir, abs: abs, Kind: Skill, broken: true})
	case skilldir.ReadIn(abs, skilldir.SkillFile) == nil:
		return nil
	case skilldir.LinkKindOf(d.root, abs) == skilldir.Inside && filepath.Base(target) == filepath.Base(abs):
		return nil // found where it really is
	}
	return d.add(&Target{Dir: dir, abs: abs, Kind: Skill, borrowed: true})
}

func (d *discovery) add(t *Target) (err error) {
	d.found++
	if d.seen[t.abs] {
		return nil
	}
	d.seen[t.abs] = true
	if t.Kind == Skill {
		t.place = loader.Locate(t.abs, d.scope)
	}
	t.plugins = d.pluginsAround(t.abs)
	d.Targets = append(d.Targets, t)
	t.config, err = d.configAt(t.Dir, t.abs)
	return err
}
