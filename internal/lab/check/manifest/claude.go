package manifest

import (
	"maps"
	"path"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

func (c *checker) claudePlugin() {
	if !c.root.Get("name").Exists() {
		c.refuse(wrong(c.root, "is missing").under("name"))
	}
	for _, f := range claudeFields.flaws(c.root) {
		c.refuse(f)
	}
	for _, f := range describing.flaws(c.root) {
		c.add(rules.OddManifest, f.at, "`%s` %s; Claude Code loads the plugin without it", f.field, f.problem)
	}
	c.pluginName(c.root.Get("name"))
	c.components(c.root, ".")
	if !slices.Contains(c.Files, CodexPlugin) {
		c.asCodexFallback()
	}
}

func (c *checker) pluginName(name node.Value) {
	if claudeFields["name"](name) != nil {
		return
	}
	if strings.Trim(name.Text(), "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		c.add(rules.OddManifest, name, "the name %q is not in kebab-case", name.Text())
	}
	for _, prefix := range []string{"claude-", "anthropic-", "anthropics-", "cc-plugin-"} {
		if strings.HasPrefix(name.Text(), prefix) {
			c.add(rules.OddManifest, name, "Claude Code's validator refuses third-party names that start with %q", prefix)
		}
	}
}

// components checks what a plugin, or a marketplace entry for the plugin in
// the folder base, declares to Claude Code.
func (c *checker) components(in node.Value, base string) {
	refused := map[string]bool{}
	for _, f := range claudeComponents.flaws(in) {
		key, _, _ := strings.Cut(f.field, ".")
		refused[key] = true
		c.refuse(f)
	}
	for _, key := range slices.Sorted(maps.Keys(claudeComponents)) {
		for _, v := range in.Get(key).OneOrMany() {
			if refused[key] || !strings.HasPrefix(v.Text(), ".") {
				continue // reported, defined in place, or a URL
			}
			name := path.Join(base, v.Text())
			switch {
			case !c.isUsable(key, v, base):
			case key == "skills":
				c.claudeSkills = append(c.claudeSkills, name)
			case key == "hooks" && c.role == ClaudePlugin:
				c.declaredHooks(name)
			}
		}
	}
}

// isUsable checks the path of a component that the plugin can load without.
func (c *checker) isUsable(key string, v node.Value, base string) bool {
	problem := malformed(v.Text())
	if problem == "" && !c.exists(path.Join(base, v.Text())) {
		problem = "does not exist"
	}
	if problem != "" {
		c.add(rules.BadPath, v, "the `%s` path %q %s", key, v.Text(), problem)
	}
	return problem == ""
}
