package oracles

import (
	"fmt"
	"maps"
	"strings"
)

const (
	claudeManifest = ".claude-plugin/plugin.json"
	codexManifest  = ".codex-plugin/plugin.json"
)

// jsonValues are tried as the value of each field. The paths that exist are in pluginWith.
var jsonValues = []string{
	`null`, `true`, `5`, `-1.5`, `""`, `"word"`, `"two words"`, `[]`, `[5]`, `["word"]`, `[{}]`, `{}`, `{"a": 5}`, `{"a": "word"}`, `{"a": {}}`,
}

var pathValues = []string{
	`"."`, `"./"`, `"./skills"`, `"./skills/"`, `"skills"`, `"./extra"`, `["./extra"]`, `["./skills", "extra"]`, `"./gone"`, `"./gone.md"`, `"./gone.json"`,
	`"./a.md"`, `["./a.md"]`, `"a.md"`, `"./a.json"`, `["./a.json"]`, `"a.json"`, `"./../gone"`, `"../gone"`, `"./extra/../skills"`, `"./skills/ID"`,
	`"${CLAUDE_PLUGIN_ROOT}/a.json"`, `"./gone.mcpb"`,
}

var manifestFiles = []string{
	``, `[]`, `{}`, `{"name": "ID",}`, `{"name": "ID"} // note`, "\ufeff" + `{"name": "ID"}`, `{"name": "a", "name": "ID"}`,
	`{"name": "ID x"}`, `{"name": "ID_X"}`, `{"name": "ID.x"}`, `{"name": "ID/x"}`, `{"name": "ID@x"}`, `{"name": "ID表"}`, `{"name": "ID\tx"}`, `{"name": "claude-ID"}`,
	`{"name": ""}`, `{"name": " "}`, `{"name": null}`, `{"name": 5}`, `{"name": ["ID"]}`,
}

// pluginWith returns a plugin that ships one skill, with some further files.
func pluginWith(label string, files map[string]string) probe {
	all := map[string]string{"skills/ID/SKILL.md": soundSkill, "extra/keep.txt": "", "a.md": "Text.\n", "a.json": "{}"}
	maps.Copy(all, files)
	return probe{label, all}
}

// A prober collects the cases for one kind of manifest.
type prober struct {
	manifest string
	probes   []probe
}

func (p *prober) file(text string) {
	p.probes = append(p.probes, pluginWith(text, map[string]string{p.manifest: text}))
}

// fields tries each value under each key, at the %s of a template.
func (p *prober) fields(template, keys string, values ...string) {
	for key := range strings.FieldsSeq(keys) {
		for _, value := range values {
			p.file(`{"name": "ID", ` + fmt.Sprintf(template, fmt.Sprintf("%q: %s", key, value)) + "}")
		}
	}
}

// beside tries faulty files next to a sound manifest.
func (p *prober) beside(names ...string) {
	for _, name := range names {
		for _, text := range []string{`{`, `[]`, `{"hooks": 5, "mcpServers": 5}`} {
			p.probes = append(p.probes, pluginWith(name+" "+text, map[string]string{p.manifest: `{"name": "ID"}`, name: text}))
		}
	}
}

// In the templates a key may be given twice. Claude Code keeps the last, which is the one being tried.
func claudePluginProbes() []probe {
	p := &prober{manifest: claudeManifest}
	for _, text := range manifestFiles {
		p.file(text)
	}
	const components = "skills commands agents workflows outputStyles themes hooks mcpServers lspServers monitors"
	p.fields(`%s`, components+` $schema displayName version description author homepage repository license keywords metadata
		defaultEnabled experimental userConfig channels dependencies settings unknown`, jsonValues...)
	p.fields(`%s`, components, pathValues...)
	p.fields(`"author": {"name": "a", %s}`, "name email url", jsonValues...)
	p.fields(`"experimental": {%s}`, "themes monitors unknown", jsonValues...)
	p.fields(`"commands": {"a": {"content": "x", %s}}`, "source content description argumentHint model allowedTools", jsonValues...)
	p.fields(`"commands": {"a": {%s}}`, "source", pathValues...)
	p.fields(`"mcpServers": {"a": {"command": "true", %s}}`, "type command args env cwd timeout unknown", jsonValues...)
	p.fields(`"mcpServers": {"a": {"type": "http", "url": "https://example.invalid", %s}}`, "url headers headersHelper oauth", jsonValues...)
	p.fields(`"mcpServers": {"a": {"url": "https://example.invalid", %s}}`, "type", `"stdio"`, `"sse"`, `"ws"`, `"streamable-http"`, `"word"`, `null`)
	p.fields(`"mcpServers": [{"a": {%s}}]`, "command url", `"true"`, `5`)
	p.fields(`"lspServers": {"a": {"command": "true", "extensionToLanguage": {".a": "a"}, %s}}`, `command extensionToLanguage args env transport
		initializationOptions settings workspaceFolder startupTimeout shutdownTimeout restartOnCrash maxRestarts diagnostics unknown`, jsonValues...)
	p.fields(`"userConfig": {"a": {"type": "string", "title": "a", "description": "a", %s}}`,
		"type title description required default multiple sensitive min max options unknown", jsonValues...)
	p.fields(`"userConfig": {"a": {"title": "a", "description": "a", %s}}`, "type", `"number"`, `"boolean"`, `"directory"`, `"file"`)
	p.fields(`"userConfig": {%s}`, "a_b a-b 1a", `{"type": "string", "title": "a", "description": "a"}`, `{"type": "string", "title": "a"}`, `{"type": "string", "description": "a"}`)
	p.fields(`"channels": [{"server": "a", %s}]`, "server displayName userConfig unknown", jsonValues...)
	p.fields(`"userConfig": {"a": {"type": "string", "title": "a", "description": "a", "options": ["a"], %s}}`, "default required", `"a"`, `"b"`, `true`)
	p.fields(`"monitors": [{"name": "a", "command": "true", "description": "a", %s}]`, "name command description when unknown", jsonValues...)
	p.fields(`"dependencies": [{"name": "word", %s}]`, "name marketplace", `null`, `5`, `[]`, `"two words"`)
	p.fields(`"dependencies": [{"name": "word", %s}]`, "version unknown", `null`, `5`, `[]`)
	p.file(`{"name": "word"}`) // for those that depend on it
	p.fields(`"hooks": {%s}`, "Stop PreToolUse PermissionRequest PreSkillShellCommand Unknown hooks", jsonValues...)
	for _, event := range []string{"Stop", "PreToolUse"} {
		p.fields(`"hooks": {"`+event+`": [{"hooks": [], %s}]}`, "matcher hooks", jsonValues...)
		p.fields(`"hooks": {"`+event+`": [{"hooks": [{"type": "command", "command": "true", %s}]}]}`, "type command timeout async", jsonValues...)
		p.fields(`"hooks": {"`+event+`": [{"hooks": [{"prompt": "a", "url": "https://example.invalid", "server": "a", "tool": "a", %s}]}]}`,
			"type", `"command"`, `"prompt"`, `"agent"`, `"http"`, `"mcp_tool"`)
		for _, template := range []string{`{"%s": [{"hooks": [{"type": "command", "command": "true"}]}]}`, `{"hooks": {"%s": 5}}`, `{"hooks": {"%s": [{"hooks": []}]}}`} {
			text := fmt.Sprintf(template, event)
			p.probes = append(p.probes,
				pluginWith("hooks.json "+text, map[string]string{p.manifest: `{"name": "ID"}`, "hooks/hooks.json": text}),
				pluginWith("a.json "+text, map[string]string{p.manifest: `{"name": "ID", "hooks": "./a.json"}`, "a.json": text}))
		}
	}
	p.beside("hooks/hooks.json", ".mcp.json", ".lsp.json", "settings.json")
	return p.probes
}

func codexPluginProbes() []probe {
	p := &prober{manifest: codexManifest}
	for _, text := range manifestFiles {
		p.file(text)
	}
	const components = "skills apps mcpServers hooks"
	p.fields(`%s`, components+" id version description author homepage repository license keywords interface unknown", jsonValues...)
	p.fields(`%s`, components, pathValues...)
	p.fields(`%s`, "version", `"1.0.0+a-b_c"`, `"1/2"`, `".."`)
	p.fields(`"interface": {%s}`, `displayName shortDescription longDescription developerName category capabilities websiteURL privacyPolicyURL
		termsOfServiceURL defaultPrompt brandColor composerIcon logo screenshots`, `null`, `5`, `"word"`, `["word"]`, `[5]`, `{}`)
	p.beside("hooks/hooks.json", ".mcp.json", ".app.json")

	fallback := &prober{manifest: claudeManifest} // which Codex reads if it has none of its own
	fallback.file(`{"name": "ID",}`)
	fallback.fields(`%s`, "version author keywords skills", `5`, `"./extra"`)
	return append(p.probes, fallback.probes...)
}
