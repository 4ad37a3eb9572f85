package manifest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

func (c *checker) claudeMarketplace() {
	name := c.required(c.root, "name", text)
	if slices.Contains([]string{"agent-skills", "claude-plugins-official", "anthropic-plugins", "claude-code-plugins"}, name.Text()) {
		c.add(rules.OddManifest, name, "the marketplace name %q is reserved for Anthropic", name.Text())
	}
	if owner := c.required(c.root, "owner", object); owner.IsMap() {
		c.required(owner, "name", text)
	}
	pluginRoot := c.root.Get("metadata").Get("pluginRoot").Text()
	for _, entry := range c.entries() {
		source := c.required(entry, "source", text, object)
		if source.IsMap() {
			c.remoteSource(source, map[string][]string{
				"github": {"repo"}, "url": {"url"}, "git-subdir": {"url", "path"}, "npm": {"package"}, "archive": {"url"}, "command": {"command"},
			})
			continue
		}
		dir := source.Text()
		if pluginRoot != "" && dir != "" && !strings.HasPrefix(dir, ".") {
			dir = "./" + path.Join(pluginRoot, dir)
		}
		if source.IsString() && c.localSource(entry, source, dir, ClaudePlugin) {
			c.components(entry, dir)
		}
	}
}

func (c *checker) codexMarketplace() {
	c.required(c.root, "name", text)
	for _, entry := range c.entries() {
		source := c.required(entry, "source", text, object)
		if source.Get("source").Text() == "local" {
			source = c.required(source, "path", text)
		}
		if source.IsMap() {
			c.remoteSource(source, map[string][]string{"url": {"url"}, "git-subdir": {"url", "path"}})
		} else if source.IsString() {
			c.localSource(entry, source, source.Text(), CodexPlugin)
		}
		policy := c.optional(entry, "policy", object)
		c.oneOf(policy, "installation", "NOT_AVAILABLE", "AVAILABLE", "INSTALLED_BY_DEFAULT")
		c.oneOf(policy, "authentication", "ON_INSTALL", "ON_USE")
	}
}

// entries returns the plugins listed, having checked their names.
func (c *checker) entries() (entries []node.Value) {
	seen := map[string]bool{}
	for _, entry := range c.required(c.root, "plugins", list).Items() {
		if !entry.IsMap() {
			c.add(rules.BadField, entry, "an entry of `plugins` is %s and must be a map", entry.Kind())
			continue
		}
		name := c.required(entry, "name", text)
		if name.IsString() && seen[name.Text()] {
			c.add(rules.EntryName, name, "the name %q is listed twice", name.Text())
		}
		seen[name.Text()] = true
		entries = append(entries, entry)
	}
	return entries
}

// localSource reports whether an entry's folder is usable.
func (c *checker) localSource(entry, source node.Value, dir, manifest string) bool {
	fault := malformed(dir)
	var plugin parsed
	if fault == "" {
		plugin = c.read(filepath.Join(c.dir, dir), manifest)
	}
	if fault == "" && !plugin.exists && !c.exists(dir) {
		fault = "does not exist"
	}
	if fault != "" {
		c.add(rules.BadSource, source, "the source %q %s", source.Text(), fault)
		return false
	}
	own, listed := plugin.root.Get("name").Text(), entry.Get("name")
	if own != "" && listed.IsString() && own != listed.Text() {
		c.add(rules.EntryName, listed, "the entry is called %q, but its plugin is called %q", listed.Text(), own)
	}
	return true
}

// remoteSource checks a source object against the fields that each kind needs.
// Harnesses keep adding kinds, so an unknown one is no error.
func (c *checker) remoteSource(source node.Value, kinds map[string][]string) {
	kind := source.Get("source").Text()
	fields, known := kinds[kind]
	if kind == "" {
		c.add(rules.BadSource, source, "the source object does not name its kind in `source`")
	} else if !known {
		c.add(rules.OddManifest, source, "%q is not a known kind of source", kind)
	}
	for _, field := range fields {
		if source.Get(field).Text() == "" {
			c.add(rules.BadSource, source, "a %q source needs `%s`", kind, field)
		}
	}
}

func (c *checker) oneOf(in node.Value, key string, values ...string) {
	if v := in.Get(key); v.IsSet() && !slices.Contains(values, v.Text()) {
		c.add(rules.BadPolicy, v, "`%s` must be one of %s", key, strings.Join(values, ", "))
	}
}
