package check

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestManifests(t *testing.T) {
	const claude, codex = ".claude-plugin/plugin.json", ".codex-plugin/plugin.json"
	const claudeMarket, codexMarket = ".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json"
	market := func(entry string) string {
		return `{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "a", ` + entry + `}]}`
	}
	for _, c := range []struct{ file, text, loads, rules string }{
		{claude, `{"name": "p", "unknown": 1, "skills": ".", "hooks": {}, "agents": ["./agents/a.md"]}`, "ok ok ok", ""},
		{claude, "\ufeff" + `{"name": "p"}`, "ok ok rejected", "HARN-004 HARN-004"},
		{claude, `{"name": "p",}`, "ok rejected rejected", "HARN-001"},
		{claude, `[]`, "ok rejected rejected", "HARN-001"},
		{claude, ``, "ok rejected rejected", "HARN-001"},
		{claude, `{}`, "ok rejected ok", "HARN-002"},
		{claude, `{"name": "two words"}`, "ok rejected rejected", "HARN-002"},
		{claude, `{"name": "p", "author": "me", "repository": {}}`, "ok ok ok", "HARN-004 HARN-004"},
		{claude, `{"name": "p", "keywords": "a, b"}`, "ok ok rejected", "HARN-004 HARN-004"},
		{claude, `{"name": "p", "agents": "./agents", "skills": "skills"}`, "ok rejected ok", "HARN-003 HARN-003"},
		{claude, `{"name": "p", "commands": ["./gone", "./../x"]}`, "ok ok ok", "HARN-003 HARN-003"},
		{claude, `{"name": "p", "skills": "./agents"}`, "ok ok unseen", "LOAD-010"},
		{claude, `{"name": "p", "mcpServers": {"a": {"command": "a", "args": ["b"]}, "b": {"type": "http", "url": "u"}}}`, "ok ok ok", ""},
		{claude, `{"name": "p", "mcpServers": {"a": {"url": "u"}}}`, "ok rejected ok", "HARN-002"},
		{claude, `{"name": "p", "lspServers": {"a": {"command": "a"}}}`, "ok rejected ok", "HARN-002"},
		{claude, `{"name": "p", "userConfig": {"a": {"type": "string"}}, "dependencies": {}}`, "ok rejected ok", "HARN-002 HARN-002"},
		{claude, `{"name": "p", "hooks": {"PreToolUse": [{"command": "a"}]}}`, "ok rejected ok", "HARN-002"},
		{claude, `{"name": "claude-tools"}`, "ok ok ok", "HARN-004"},
		{codex, `{"name": "p"}`, "ok ok ok", ""},
		{codex, `{"name": "p", "skills": "./gone/", "interface": {"category": "Coding", "logo": "./logo.png"}}`, "ok ok unseen", "HARN-003 HARN-004 LOAD-010"},
		{codex, `{"name": 1}`, "ok ok rejected", "HARN-002"},
		{"gemini-extension.json", `{"name": "p", "contextFileName": "GEMINI.md"}`, "ok ok ok", "HARN-004"},
		{claudeMarket, market(`"source": "./p/a"`), "ok ok ok", ""},
		{claudeMarket, market(`"source": "./", "skills": ["./skills/gone"]`), "ok ok ok", "HARN-003"},
		{claudeMarket, market(`"source": "p/a"`), "ok ok ok", "MKT-001"},
		{claudeMarket, strings.Replace(market(`"source": "a"`), "{", `{"metadata": {"pluginRoot": "./p"}, `, 1), "ok ok ok", ""},
		{claudeMarket, market(`"source": {"source": "github", "repo": "o/r"}`), "ok ok ok", ""},
		{claudeMarket, market(`"source": {"source": "git-subdir", "url": "u"}`), "ok ok ok", "MKT-001"},
		{claudeMarket, market(`"source": {"source": "carrier-pigeon"}`), "ok ok ok", "HARN-004"},
		{claudeMarket, market(`"source": "./p/named"`), "ok ok ok", "MKT-003"},
		{claudeMarket, `{"name": "m", "plugins": [1]}`, "ok ok ok", "HARN-002 HARN-002"},
		{codexMarket, market(`"source": "./p/a"`), "ok ok ok", ""},
		{codexMarket, market(`"source": {"source": "local", "path": "./"}`), "ok ok ok", ""},
		{codexMarket, market(`"source": "p/a"`), "ok ok ok", "MKT-001"},
		{codexMarket, market(`"source": "./p/../p/a"`), "ok ok ok", "MKT-001"},
		{codexMarket, market(`"source": "./p/a", "policy": {"installation": "YES"}`), "ok ok ok", "MKT-002"},
		{"skills/tidy/agents/openai.yaml", "interface:\n  brand_color: \"#00AA11\"\npolicy:\n  allow_implicit_invocation: false\n", "ok ok ok", ""},
		{"skills/tidy/agents/openai.yaml", "interface:\n  icon_small: ./a.svg\n  brand_color: #00AA11\n", "ok ok ok", "HARN-006 HARN-006"},
	} {
		t.Run(c.file+" "+c.text, func(t *testing.T) {
			results := check(t, defaults(), tree{
				c.file: c.text, "skills/tidy/SKILL.md": skill(""), "agents/a.md": "", "p/a/README.md": "", "p/named/" + claude: `{"name": "b"}`,
			}.write(t))
			wantIDs(t, c.rules, results...)
			if len(results) != 1 || loadsOf(results[0]) != c.loads {
				t.Errorf("%d results, loads = %q; want one, with %q", len(results), loadsOf(results[0]), c.loads)
			}
		})
	}
}

func TestPluginWithoutSkillsIsReportedByItself(t *testing.T) {
	results := check(t, defaults(), tree{
		"a/.claude-plugin/plugin.json": "{\n\"name\": \"a\",\n\"settings\": \"x\"}", "a/hooks/hooks.json": "{}",
		"b/.codex-plugin/plugin.json": `{"name": "b", "skills": "./skills/"}`, "b/commands/x.md": "",
	}.write(t))
	wantIDs(t, "HARN-002 HARN-004", results...)
	if r := results[0]; len(results) != 1 || r.Kind != Plugin || r.Findings[0].Line != 3 || !r.Fails(false) {
		t.Errorf("got %+v", r)
	}
}

func TestOneSkillHearsOnlyWhatStopsItsPluginLoading(t *testing.T) {
	root := tree{
		".claude-plugin/plugin.json": `{"name": "Odd_Name"}`, ".codex-plugin/plugin.json": `{`, "skills/tidy/SKILL.md": skill(""),
	}.write(t)
	r := check(t, defaults(), filepath.Join(root, "skills", "tidy"))[0]
	wantIDs(t, "HARN-001", r)
	if r.Findings[0].File != "../../.codex-plugin/plugin.json" {
		t.Errorf("file = %s", r.Findings[0].File)
	}
}

func TestPublishingIsApartFromLoading(t *testing.T) {
	root := tree{
		".codex-plugin/plugin.json": `{"name": "p", "version": "1.0", "hooks": {}, "interface": {"brandColor": "red"}}`, "skills/tidy/SKILL.md": skill(""),
	}.write(t)
	o := defaults()
	wantIDs(t, "", check(t, o, root)...)
	o.Publish = true
	wantIDs(t, "HARN-005 HARN-005 HARN-005 HARN-005", check(t, o, root)...)
}

func TestAHookNeedsItsScript(t *testing.T) {
	root := tree{
		".claude-plugin/plugin.json": `{"name": "p"}`,
		"hooks/there.sh":             "",
		"hooks/hooks.json": `{"hooks": {"Stop": [{"hooks": [
			{"type": "command", "command": "bash \"${CLAUDE_PLUGIN_ROOT}/hooks/there.sh\" > ${CLAUDE_PLUGIN_ROOT}/out.log"},
			{"type": "command", "command": "python3 \"${CLAUDE_PLUGIN_ROOT}\"/hooks/gone.py"}]}]}}`,
	}.write(t)
	found := check(t, defaults(), root)[0].Findings
	if len(found) != 1 || found[0].Line != 3 || found[0].Message != `the hook runs "hooks/gone.py", which does not exist` {
		t.Errorf("want one finding about gone.py on line 3, got %+v", found)
	}
}
