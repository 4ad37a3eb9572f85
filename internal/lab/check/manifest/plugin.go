package manifest

import (
	"path"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

func (c *checker) claudePlugin() {
	c.pluginName(c.required(c.root, "name", text))
	for _, key := range []string{"displayName", "version", "description", "homepage", "repository", "license"} {
		c.optional(c.root, key, text)
	}
	c.optional(c.root, "author", object)
	c.optional(c.root, "keywords", list)
	c.optional(c.root, "defaultEnabled", boolean)
	c.components(c.root, ".")
}

func (c *checker) pluginName(name node.Value) {
	if !name.IsString() {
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

// components checks the paths that a plugin, or a marketplace entry for the
// plugin in the folder base, declares to Claude Code.
func (c *checker) components(in node.Value, base string) {
	for _, key := range []string{"skills", "commands", "agents", "workflows", "outputStyles", "hooks", "mcpServers", "lspServers"} {
		types := []string{text, list, object}
		if key == "skills" || key == "agents" {
			types = types[:2]
		}
		for _, v := range c.optional(in, key, types...).OneOrMany() {
			if !v.IsString() || strings.Contains(v.Text(), "://") || strings.Contains(v.Text(), "${") {
				continue // defined in place, or not a path of ours
			}
			name := path.Join(base, v.Text())
			switch fault := malformed(v.Text()); {
			case fault != "":
				c.add(rules.BadPath, v, "the `%s` path %q %s", key, v.Text(), fault)
			case key == "agents" && path.Ext(name) != ".md":
				c.add(rules.BadPath, v, "the `agents` path %q must name a .md file", v.Text())
			case !c.exists(name):
				c.add(rules.BadPath, v, "the `%s` path %q does not exist", key, v.Text())
			case key == "skills":
				c.skillPaths = append(c.skillPaths, name)
			}
		}
	}
}

// codexPlugin asks little: Codex lists a plugin whose manifest holds only a name.
func (c *checker) codexPlugin() {
	c.required(c.root, "name", text)
	c.optional(c.root, "version", text)
	c.optional(c.root, "description", text)
	for _, key := range []string{"skills", "apps", "mcpServers", "hooks"} {
		for _, v := range c.root.Get(key).OneOrMany() {
			if !v.IsString() {
				continue
			}
			if fault := malformed(v.Text()); fault != "" {
				c.add(rules.BadPath, v, "the `%s` path %q %s", key, v.Text(), fault)
			} else if !c.exists(v.Text()) {
				c.missingComponent(key, v)
			}
		}
	}
	display := c.optional(c.root, "interface", object)
	for _, v := range slices.Concat(display.Get("composerIcon").OneOrMany(), display.Get("logo").OneOrMany(), display.Get("screenshots").Items()) {
		c.asset(v)
	}
	if c.Publish {
		c.codexPublishing()
	}
}

// missingComponent spares the default skills path in a plugin of agents or
// commands. Generators write it into every manifest, and nothing is lost by it.
func (c *checker) missingComponent(key string, v node.Value) {
	if key == "skills" && path.Clean(v.Text()) == "skills" && slices.ContainsFunc([]string{"agents", "commands", "hooks", ".mcp.json"}, c.exists) {
		return
	}
	c.add(rules.BadPath, v, "the `%s` path %q does not exist", key, v.Text())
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

func (c *checker) hooks() {
	if !c.root.Get("hooks").Exists() {
		c.add(rules.OddManifest, c.root, "there is no `hooks` key, so the file registers nothing")
	}
	for _, event := range c.root.Get("hooks").Pairs() {
		for _, group := range event.Value.Items() {
			for _, hook := range group.Get("hooks").Items() {
				c.hookFiles(hook.Get("command"))
			}
		}
	}
}

// hookFiles checks the plugin's own scripts that a hook's command names.
func (c *checker) hookFiles(command node.Value) {
	for word := range strings.FieldsSeq(strings.NewReplacer(`"`, "", `'`, "", ";", " ").Replace(command.Text())) {
		name, ours := strings.CutPrefix(word, "${CLAUDE_PLUGIN_ROOT}/")
		isScript := slices.Contains([]string{".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".cmd", ".ps1"}, path.Ext(name))
		if ours && isScript && !strings.ContainsAny(name, "$*") && !c.exists(name) {
			c.add(rules.OddManifest, command, "the hook runs %q, which does not exist", name)
		}
	}
}
