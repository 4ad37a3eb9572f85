// Package manifest checks the plugin, extension, hook and marketplace
// manifests of Claude Code, Codex and Gemini CLI.
//
// An error here is something that stops a load or an install. What only a
// store's publishing check demands is kept apart, and reported on request.
package manifest

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/node"
)

// The manifests, by their path from the folder that they describe.
const (
	ClaudePlugin      = ".claude-plugin/plugin.json"
	CodexPlugin       = ".codex-plugin/plugin.json"
	claudeMarketplace = ".claude-plugin/marketplace.json"
	codexMarketplace  = ".agents/plugins/marketplace.json"
	geminiExtension   = "gemini-extension.json"
	hooks             = "hooks/hooks.json"
)

var marks = []string{".claude-plugin", ".codex-plugin", geminiExtension, codexMarketplace}

// In reports whether dir is the root of a plugin, extension or marketplace.
func In(dir string) bool {
	return slices.ContainsFunc(marks, func(name string) bool { return skilldir.Holds(dir, name) })
}

// Marks is In for a caller who is listing dir and has come to the entry name.
func Marks(dir, name string) bool {
	return slices.Contains(marks, name) || name == ".agents" && In(dir)
}

// A Report is the result for one folder.
type Report struct {
	Findings []rules.Finding
	Files    []string // the manifests found

	skillPaths []string // declared to Claude Code, from the folder
}

// A Reader checks folders, concurrently if need be. It reads each manifest
// once, though both its own folder and a marketplace may ask for it.
type Reader struct {
	Publish bool     // apply the publishing checks too
	parsed  sync.Map // func() parsed, by path
}

type parsed struct {
	exists, marked bool
	unread         string
	root           node.Value
	syntax         *node.SyntaxError
}

func (rd *Reader) read(dir, file string) parsed {
	once, _ := rd.parsed.LoadOrStore(filepath.Join(dir, file), sync.OnceValue(func() (p parsed) {
		if c := skilldir.ReadIn(dir, file); c != nil {
			p = parsed{exists: true, marked: c.Mark != skilldir.NoMark, unread: c.Unread()}
			p.root, p.syntax = node.JSON(c.Text)
			if p.syntax != nil && p.syntax.TooLarge {
				p.unread = p.syntax.Reason
			}
		}
		return p
	}))
	return once.(func() parsed)()
}

// Check reads whichever manifests dir has. It looks under no entry of dir that mayHold denies.
func (rd *Reader) Check(dir string, mayHold func(name string) bool) *Report {
	r := &Report{}
	for _, m := range []struct {
		file  string
		check func(*checker)
	}{
		{ClaudePlugin, (*checker).claudePlugin},
		{CodexPlugin, (*checker).codexPlugin},
		{geminiExtension, (*checker).geminiExtension},
		{hooks, (*checker).hooks},
		{claudeMarketplace, (*checker).claudeMarketplace},
		{codexMarketplace, (*checker).codexMarketplace},
	} {
		if top, _, _ := strings.Cut(m.file, "/"); !mayHold(top) {
			continue
		}
		if c := (&checker{Reader: rd, Report: r, dir: dir, file: m.file}); c.open() {
			m.check(c)
		}
	}
	return r
}

// Refuses reports whether a manifest is so faulty that its harness loads
// nothing of what it describes.
func (r *Report) Refuses(file string) bool {
	return slices.ContainsFunc(r.Findings, func(f rules.Finding) bool {
		return f.File == file && (f.RuleID == rules.BadManifest || f.RuleID == rules.BadField)
	})
}

// Unread reports whether a manifest was not checked in full.
func (r *Report) Unread(file string) bool {
	return slices.ContainsFunc(r.Findings, func(f rules.Finding) bool { return f.File == file && f.RuleID == rules.Partial })
}

// Declares reports whether a manifest points Claude Code at the skill in the
// folder rel, or at the folder directly above it.
func (r *Report) Declares(rel string) bool {
	return slices.Contains(r.skillPaths, rel) || slices.Contains(r.skillPaths, path.Dir(rel))
}

// A checker checks one manifest.
type checker struct {
	*Reader
	*Report
	dir, file string
	root      node.Value
	found     int
}

// maxFindings bounds the findings of one manifest.
const maxFindings = 500

func (c *checker) add(id rules.ID, at node.Value, format string, args ...any) {
	c.found++
	switch {
	case c.found <= maxFindings:
		c.Findings = append(c.Findings, id.At(c.file, at.Line(), format, args...))
	case c.found == maxFindings+1:
		c.Findings = append(c.Findings, rules.Partial.At(c.file, at.Line(), "findings after the first %d are not listed", maxFindings))
	}
}

// open reports whether the manifest exists and is a JSON object.
func (c *checker) open() bool {
	m := c.read(c.dir, c.file)
	if !m.exists {
		return false
	}
	c.Files = append(c.Files, c.file)
	if m.marked {
		c.add(rules.OddManifest, node.Value{}, "the file starts with a byte order mark, which strict JSON readers refuse")
	}
	switch {
	case m.unread != "":
		c.add(rules.Partial, node.Value{}, "the manifest was not read: %s", m.unread)
	case m.syntax != nil:
		c.Findings = append(c.Findings, rules.BadManifest.At(c.file, m.syntax.Line, "not valid JSON: %s", m.syntax.Reason))
	case !m.root.IsMap():
		c.add(rules.BadManifest, m.root, "the manifest is %s, not an object", m.root.Kind())
	default:
		c.root = m.root
	}
	return c.root.IsMap()
}

// The types of a field, as node.Value.Kind spells them.
const (
	text    = "a string"
	object  = "a map"
	list    = "a list"
	boolean = "a boolean"
)

// optional checks that a field, if set, has one of the types; and returns it if so.
func (c *checker) optional(in node.Value, key string, types ...string) node.Value {
	v := in.Get(key)
	if v.IsSet() && !slices.Contains(types, v.Kind()) {
		c.add(rules.BadField, v, "`%s` is %s and must be %s", key, v.Kind(), strings.Join(types, " or "))
		return node.Value{}
	}
	return v
}

// required is optional for a field that must be there.
func (c *checker) required(in node.Value, key string, types ...string) node.Value {
	if v := in.Get(key); !v.IsSet() || v.IsString() && strings.TrimSpace(v.Text()) == "" {
		c.add(rules.BadField, in, "`%s` is missing or empty", key)
		return node.Value{}
	}
	return c.optional(in, key, types...)
}

// exists reports whether a path from the folder names something.
func (c *checker) exists(name string) bool {
	_, err := os.Stat(filepath.Join(c.dir, filepath.FromSlash(name)))
	return err == nil
}

// malformed says what is wrong with the form of a path from the folder, if anything.
func malformed(name string) string {
	switch {
	case slices.Contains(strings.Split(name, "/"), ".."):
		return "holds `..`"
	case name != "." && !strings.HasPrefix(name, "./"):
		return "does not start with `./`"
	}
	return ""
}
