package manifest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

// A checker checks one manifest.
type checker struct {
	*Reader
	*Report
	dir, file string
	role      string // the manifest that the file serves as, by that one's usual path
	root      node.Value
	found     int
}

// maxFindings bounds the findings of one manifest.
const maxFindings = 500

func (c *checker) add(id rules.ID, at node.Value, format string, args ...any) {
	if c.found <= maxFindings {
		c.record(id.At(c.file, at.Line(), format, args...))
	}
}

func (c *checker) record(f rules.Finding) {
	c.found++
	switch {
	case c.found <= maxFindings:
		c.Findings = append(c.Findings, f)
	case c.found == maxFindings+1:
		c.Findings = append(c.Findings, rules.Partial.At(c.file, f.Line, "findings after the first %d are not listed", maxFindings))
	}
}

// refuse reports a flaw for which the harness refuses the whole manifest.
func (c *checker) refuse(f *flaw) {
	c.stop(loader.Rejected, f.id.At(c.file, f.at.Line(), "`%s` %s", f.field, f.problem))
}

// stop adds a finding, and gives the outcome to the harness whose plugin the file is part of.
func (c *checker) stop(outcome loader.Status, f rules.Finding) {
	switch c.role {
	case ClaudePlugin, hooks:
		c.Loads.Worsen(loader.Loads{Claude: outcome})
	case CodexPlugin:
		c.Loads.Worsen(loader.Loads{Codex: outcome})
	default:
		c.record(f)
		return
	}
	c.Findings, c.Stops = append(c.Findings, f), append(c.Stops, f)
}

// open reports whether the manifest exists and is a JSON object.
func (c *checker) open() bool {
	m := c.read(c.dir, c.file)
	if !m.exists {
		return false
	}
	c.Files = append(c.Files, c.file)
	if m.marked && c.file != CodexPlugin { // which is refused for it
		c.add(rules.OddManifest, node.Value{}, "the file starts with a byte order mark, which strict JSON readers refuse")
	}
	switch {
	case m.unread != "":
		c.unreadable(loader.Unknown, rules.Partial.At(c.file, 1, "the manifest was not read: %s", m.unread))
	case m.syntax != nil:
		c.unreadable(loader.Rejected, rules.BadManifest.At(c.file, m.syntax.Line, "not valid JSON: %s", m.syntax.Reason))
	case m.root.IsList() && len(m.root.Items()) == 0 && c.file == CodexPlugin: // Codex takes [] for {}
		return true
	case !m.root.IsMap():
		c.unreadable(loader.Rejected, rules.BadManifest.At(c.file, m.root.Line(), "the manifest is %s, not an object", m.root.Kind()))
	default:
		c.root = m.root
	}
	return c.root.IsMap()
}

// unreadable reports a manifest in which there are no fields to check.
func (c *checker) unreadable(outcome loader.Status, f rules.Finding) {
	if c.role == hooks && outcome == loader.Rejected { // the plugin loads without its hooks
		c.record(f)
		return
	}
	c.stop(outcome, f)
	if c.file == ClaudePlugin && !slices.Contains(c.Files, CodexPlugin) {
		c.Loads.Codex = outcome
	}
}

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

func (c *checker) asset(v node.Value) {
	if name := v.Text(); name != "" && !strings.Contains(name, "://") && !c.exists(name) {
		c.add(rules.OddManifest, v, "the file %q does not exist", name)
	}
}

func (c *checker) geminiExtension() {
	c.required(c.root, "name", text)
	c.optional(c.root, "mcpServers", object)
	for _, v := range c.optional(c.root, "contextFileName", text, list).OneOrMany() {
		c.asset(v)
	}
}
