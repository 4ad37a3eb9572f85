package manifest

import (
	"path"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

// guards are the events whose hooks can deny an action. Claude Code skips any
// other hook that it cannot read, but refuses the whole plugin for one of these.
var guards = []string{"PreToolUse", "PermissionRequest", "PreSkillShellCommand"}

func hookWith(required ...string) shape {
	fs := fields{"timeout": holds("be a number above 0", func(v node.Value) bool {
		n, _ := v.Number()
		return n > 0
	})}
	for _, key := range required {
		fs[key] = anyText
	}
	return record(fs, required...)
}

var (
	commandHook = all(hookWith("command"), record(fields{"async": is(boolean)}))
	hook        = tagged(map[string]shape{
		"command": commandHook, "prompt": hookWith("prompt"), "agent": hookWith("prompt"), "http": hookWith("url"), "mcp_tool": hookWith("server", "tool"),
	})
	matchers = listOf(record(fields{"matcher": anyText, "hooks": listOf(hook)}, "hooks"))

	// guardHooks is a map of events, as far as it decides whether the plugin loads.
	guardHooks = record(fields{
		guards[0]: orNull(matchers), guards[1]: orNull(matchers), guards[2]: orNull(matchers),
		"hooks": holds("not be here: the keys at this level are events", func(v node.Value) bool { return len(v.Items()) == 0 && !hasGuard(v) }),
	})
	hooksFile = all(
		record(fields{"hooks": orNull(guardHooks)}),
		keysThat("must be inside `hooks`", func(key string) bool { return !slices.Contains(guards, key) }),
	)
)

func hasGuard(events node.Value) bool {
	return slices.ContainsFunc(guards, func(event string) bool { return events.Get(event).Exists() })
}

// declaredHooks checks a file of hooks that the plugin's manifest names.
func (c *checker) declaredHooks(name string) {
	if name == hooks || slices.Contains(c.Files, name) {
		return
	}
	file := &checker{Reader: c.Reader, Report: c.Report, dir: c.dir, file: name, role: hooks}
	if file.open() {
		file.hooks()
	}
}

func (c *checker) hooks() {
	if f := hooksFile(c.root); f != nil {
		c.refuse(f)
		return
	}
	events := c.root.Get("hooks")
	if !events.Exists() && !c.root.Get("modules").Exists() {
		c.add(rules.OddManifest, c.root, "there is no `hooks` key, so the file registers nothing")
	}
	for _, event := range events.Pairs() {
		if f := matchers(event.Value).under(event.Key); f != nil {
			c.add(rules.OddManifest, f.at, "`%s` %s, so Claude Code skips the hook", f.field, f.problem)
		}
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
