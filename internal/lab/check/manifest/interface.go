package manifest

import (
	"path"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/node"
)

const interfaceFile = "agents/openai.yaml"

// CheckInterface checks the optional file in which a skill tells Codex how to
// show it and whether a model may invoke it unasked.
func CheckInterface(p *skilldir.Package) []rules.Finding {
	f := p.File(interfaceFile)
	if f == nil || f.Content().Unread() != "" {
		return nil
	}
	root, err := node.YAML(f.Content().Text, 1)
	if err != nil && err.TooLarge {
		return []rules.Finding{rules.Partial.At(f.Path, err.Line, "the file was not read: %s", err.Reason)}
	}
	if err != nil {
		return []rules.Finding{rules.BadInterface.At(f.Path, err.Line, "not valid YAML: %s", err.Reason)}
	}
	c := &checker{Report: &Report{}, file: f.Path}
	display, policy := root.Get("interface"), root.Get("policy")
	for name, v := range map[string]node.Value{"the file": root, "`interface`": display, "`policy`": policy, "`dependencies`": root.Get("dependencies")} {
		if v.IsSet() && !v.IsMap() {
			c.add(rules.BadInterface, v, "%s is %s and must be a map", name, v.Kind())
		}
	}
	for _, key := range []string{"icon_small", "icon_large"} {
		if v := display.Get(key); v.Text() != "" && !p.Exists(path.Clean(v.Text())) {
			c.add(rules.BadInterface, v, "`%s` names %q, which does not exist", key, v.Text())
		}
	}
	if v := display.Get("brand_color"); v.Exists() && !isColour(v.Text()) {
		c.add(rules.BadInterface, v, "`brand_color` is not a quoted \"#RRGGBB\"")
	}
	if v := policy.Get("allow_implicit_invocation"); v.IsSet() && v.Kind() != boolean {
		c.add(rules.BadInterface, v, "`allow_implicit_invocation` is %s and must be true or false", v.Kind())
	}
	return c.Findings
}
