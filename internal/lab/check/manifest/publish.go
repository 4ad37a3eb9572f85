package manifest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/mod/semver"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

// codexPublishing applies what Codex demands of a plugin before it is published.
func (c *checker) codexPublishing() {
	display := c.root.Get("interface")
	var missing []string
	for _, field := range []string{
		"version", "description", "author.name", "interface.displayName", "interface.shortDescription", "interface.longDescription",
		"interface.developerName", "interface.category", "interface.capabilities", "interface.defaultPrompt",
	} {
		v := c.root
		for key := range strings.SplitSeq(field, ".") {
			v = v.Get(key)
		}
		if !v.IsList() && v.Text() == "" {
			missing = append(missing, field)
		}
	}
	if len(missing) > 0 {
		c.add(rules.Unpublishable, c.root, "publishing needs %s", strings.Join(missing, ", "))
	}
	allowed := strings.Fields("id name version description author homepage repository license keywords skills apps mcpServers interface")
	for _, p := range c.root.Pairs() {
		if !slices.Contains(allowed, p.Key) {
			c.add(rules.Unpublishable, p.Value, "publishing refuses the key `%s`", p.Key)
		}
	}
	version := c.root.Get("version")
	if core, _, _ := strings.Cut("v"+version.Text(), "+"); version.IsSet() && semver.Canonical(core) != core {
		c.add(rules.Unpublishable, version, "the version %q is not MAJOR.MINOR.PATCH", version.Text())
	}
	c.publishedDisplay(display)
	c.noPlaceholders(c.root)
}

func (c *checker) publishedDisplay(display node.Value) {
	author := c.root.Get("author")
	for _, v := range []node.Value{author.Get("url"), display.Get("websiteURL"), display.Get("privacyPolicyURL"), display.Get("termsOfServiceURL")} {
		if v.IsSet() && !strings.HasPrefix(v.Text(), "https://") {
			c.add(rules.Unpublishable, v, "the address is not https")
		}
	}
	if v := display.Get("brandColor"); v.IsSet() && !isColour(v.Text()) {
		c.add(rules.Unpublishable, v, "`brandColor` is not #RRGGBB")
	}
	for i, v := range display.Get("defaultPrompt").OneOrMany() {
		if i >= 3 || utf8.RuneCountInString(v.Text()) > 128 {
			c.add(rules.Unpublishable, v, "`defaultPrompt` takes at most 3 entries of 128 characters")
		}
	}
}

func (c *checker) noPlaceholders(v node.Value) {
	if strings.Contains(v.Text(), "[TODO") {
		c.add(rules.Unpublishable, v, "a TODO marker is left in")
	}
	for _, item := range v.Items() {
		c.noPlaceholders(item)
	}
	for _, p := range v.Pairs() {
		c.noPlaceholders(p.Value)
	}
}

func isColour(s string) bool {
	return len(s) == 7 && s[0] == '#' && strings.Trim(s[1:], "0123456789abcdefABCDEF") == ""
}
