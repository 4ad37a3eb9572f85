// Package manifest checks the plugin, extension, hook and marketplace
// manifests of Claude Code, Codex and Gemini CLI.
//
// An error here is something that stops a load or an install. What only a
// store's publishing check demands is kept apart, and reported on request.
package manifest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"evolve/internal/lab/check/loader"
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
	Stops    []rules.Finding // those of Findings that bear on Loads
	Loads    loader.Loads    // what becomes of the skills that the folder ships
	Files    []string        // the manifests found

	claudeSkills, codexSkills []string // the folders of skills declared to each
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
	r := &Report{Loads: loader.All(loader.OK)}
	for _, m := range []struct {
		file  string
		check func(*checker)
	}{
		{CodexPlugin, (*checker).codexPlugin}, // first: without it, Codex reads the next
		{ClaudePlugin, (*checker).claudePlugin},
		{geminiExtension, (*checker).geminiExtension},
		{hooks, (*checker).hooks},
		{claudeMarketplace, (*checker).claudeMarketplace},
		{codexMarketplace, (*checker).codexMarketplace},
	} {
		top, _, _ := strings.Cut(m.file, "/")
		c := &checker{Reader: rd, Report: r, dir: dir, file: m.file, role: m.file}
		if mayHold(top) && c.open() {
			m.check(c)
		}
	}
	return r
}

// Declares reports whether a manifest points Claude Code at the skill in the
// folder rel, or at the folder directly above it.
func (r *Report) Declares(rel string) bool {
	return slices.Contains(r.claudeSkills, rel) || slices.Contains(r.claudeSkills, path.Dir(rel))
}

// HidesFromCodex reports whether a manifest sends Codex to other folders than
// the default one, in which the skill rel lies.
func (r *Report) HidesFromCodex(rel string) bool {
	holdsIt := func(dir string) bool { return strings.HasPrefix(rel+"/", dir+"/") }
	return holdsIt("skills") && r.codexSkills != nil && !slices.ContainsFunc(r.codexSkills, holdsIt)
}
