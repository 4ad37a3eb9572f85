package manifest

import (
	"path"
	"slices"
	"strings"

	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

var optionalText = orNull(anyText)

// codexFields stop the plugin loading in Codex, as `make oracles` observes it.
var codexFields = fields{
	"name": textThat("hold only ASCII letters, digits, dots, hyphens and underscores", func(s string) bool {
		return madeOf(strings.TrimSpace(s), "-_.")
	}),
	"version": orNull(textThat("be ASCII letters, digits and the signs . + - _", func(s string) bool {
		return strings.Trim(s, ".") != "" && madeOf(s, ".+-_")
	})),
	"description": optionalText,
	"keywords":    texts,
	"apps":        optionalText,
	"interface": orNull(byKind(map[string]shape{list: texts, object: record(fields{
		"displayName": optionalText, "shortDescription": optionalText, "longDescription": optionalText, "developerName": optionalText,
		"category": optionalText, "websiteURL": optionalText, "privacyPolicyURL": optionalText, "termsOfServiceURL": optionalText,
		"brandColor": optionalText, "composerIcon": optionalText, "logo": optionalText, "capabilities": texts, "screenshots": texts,
	})})),
}

// codexFlaws returns what keeps Codex from loading the manifest.
func (c *checker) codexFlaws() []*flaw {
	found := codexFields.flaws(c.root)
	repeated := c.root.Repeated()
	if i := slices.IndexFunc(repeated, func(p node.Pair) bool { return codexFields[p.Key] != nil }); i >= 0 {
		found = append(found, wrong(repeated[i].Value, "is given twice").under(repeated[i].Key))
	}
	if c.read(c.dir, c.file).marked {
		found = append(found, &flaw{id: rules.BadManifest, field: path.Base(c.file), problem: "starts with a byte order mark"})
	}
	return found
}

func (c *checker) codexPlugin() {
	for _, f := range c.codexFlaws() {
		c.refuse(f)
	}
	if name := c.root.Get("name"); !name.Exists() || name.IsString() && strings.TrimSpace(name.Text()) == "" {
		c.add(rules.OddManifest, c.root, "`name` is missing or empty, so Codex takes the folder's")
	}
	for _, key := range []string{"skills", "apps", "mcpServers", "hooks"} {
		for _, v := range c.root.Get(key).OneOrMany() {
			if v.IsString() && !c.isBoilerplate(key, v) {
				c.isUsable(key, v, ".")
			}
		}
	}
	c.noteCodexSkills()
	display := c.root.Get("interface")
	for _, v := range slices.Concat(display.Get("composerIcon").OneOrMany(), display.Get("logo").OneOrMany(), display.Get("screenshots").Items()) {
		c.asset(v)
	}
	if c.Publish {
		c.codexPublishing()
	}
}

// asCodexFallback reads Claude Code's manifest as Codex does when it has none
// of its own. The plugin may never have been meant for Codex, so this only warns.
func (c *checker) asCodexFallback() {
	c.noteCodexSkills()
	flaws := c.codexFlaws()
	if len(flaws) == 0 {
		return
	}
	c.Loads.Codex = loader.Rejected
	f := rules.OddManifest.At(c.file, flaws[0].at.Line(), "Codex reads this manifest too, and refuses the plugin: `%s` %s", flaws[0].field, flaws[0].problem)
	isExplained := slices.ContainsFunc(c.Findings, func(other rules.Finding) bool { return other.Severity == rules.Error && other.Line == f.Line })
	if !isExplained {
		c.Findings, c.Stops = append(c.Findings, f), append(c.Stops, f)
	}
}

// noteCodexSkills keeps the paths that Codex searches in place of the skills folder.
func (c *checker) noteCodexSkills() {
	for _, v := range c.root.Get("skills").OneOrMany() {
		if name := path.Clean(v.Text()); v.IsString() && malformed(v.Text()) == "" && name != "." {
			c.codexSkills = append(c.codexSkills, name)
		}
	}
}

// isBoilerplate spares the default skills path in a plugin of agents or
// commands. Generators write it into every manifest, and nothing is lost by it.
func (c *checker) isBoilerplate(key string, v node.Value) bool {
	isDefault := key == "skills" && strings.TrimSuffix(v.Text(), "/") == "./skills"
	return isDefault && slices.ContainsFunc([]string{"agents", "commands", "hooks", ".mcp.json"}, c.exists)
}
