package oracles

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

const soundSkill = "---\nname: ID\ndescription: Use when probing.\n---\nBody.\n"

// yamlValues are tried as the value of each key.
var yamlValues = []string{
	``, `~`, `null`, `""`, `" "`, `true`, `yes`, `12`, `1.50`, `0x1F`, `2024-01-02`, `[]`, `{}`, `[a, b]`, `{a: b}`, `[a] [b]`, `[a`, `{a`,
	"\n  - ID\n  - b", "\n  a: b", "\n\ta: b", "\n  a:\n    - b", "\n  short-description: [a]", "\n  short-description: 12",
	`ID probing`, `"ID probing"`, `'ID it''s probing'`, `'ID it's probing'`, `"ID" probing`, `"ID "probing" it"`, `"ID \d probing"`, `"ID \x2D probing"`,
	`ID: probing`, `ID probing:`, `ID probing #12`, `ID probing # note`, `ID: probing # note`, `ID C# probing`, `#ID probing`,
	`ID probing --- more`, `"ID probing --- more"`, `&a ID probing`, `*a ID probing`, `!a ID probing`, `!!str ID probing`,
	"`ID` probing", `@ID probing`, `%ID probing`, `- ID probing`, `? ID probing`, `> ID probing`, `| ID probing`, `, ID probing`, `ID <b> probing`,
	"ID\n  probing", "ID\n  probing: more", "\"ID\n  probing\"", ">\n  ID\n  probing", "|-\n  ID\n  probing", "|\n  ID probing\n  ---\n  more", "\n  ID probing",
	"ID\tprobing", "ID 表格 😀 probing", "ID\u00a0probing", "ID \x01 probing", "ID \x7f probing", "ID/probing",
	"ID" + strings.Repeat("x", 56), "ID" + strings.Repeat("x", 57), "ID " + strings.Repeat("probing ", 140),
}

// skillKeys are the keys that a harness reads, and one that none does. Left out
// is user-invocable, which takes a skill off the listing on purpose.
const skillKeys = `name description license compatibility metadata allowed-tools when_to_use argument-hint arguments
	disable-model-invocation disallowed-tools model effort context agent background hooks shell version unknown`

func skillProbes() (probes []probe) {
	add := func(label, text string) {
		probes = append(probes, probe{label, map[string]string{"SKILL.md": text}})
	}
	for key := range strings.FieldsSeq(skillKeys) {
		others := map[string]string{"name": "description: Use when probing.\n", "description": "name: ID\n"}[key]
		if others == "" {
			others = "name: ID\ndescription: Use when probing.\n"
		}
		for _, value := range yamlValues {
			add(fmt.Sprintf("%s: %.40q", key, value), "---\n"+others+key+": "+value+"\n---\nBody.\n")
		}
	}
	for label, text := range wholeFiles() {
		add(label, text)
	}
	for _, text := range []string{"a: [", "- a", "interface: 5", "policy:\n  allow_implicit_invocation: maybe"} {
		probes = append(probes, probe{"openai.yaml " + text, map[string]string{"SKILL.md": soundSkill, "agents/openai.yaml": text}})
	}
	return append(probes,
		probe{"skill.md", map[string]string{"skill.md": soundSkill}},
		probe{"a linked SKILL.md", map[string]string{"SKILL.md": "-> main.md", "main.md": soundSkill}},
	)
}

func wholeFiles() map[string]string {
	edit := func(old, with string) string { return strings.Replace(soundSkill, old, with, 1) }
	ofSize := func(n int) string { return soundSkill + strings.Repeat("\n", n-len(soundSkill)-len(id(0))+len("ID")) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit("name: ID\n", ""))
	return map[string]string{
		"empty":                     "",
		"byte order mark":           "\ufeff" + soundSkill,
		"UTF-16":                    utf16,
		"Latin-1":                   soundSkill + "caf\xe9\n",
		"NUL":                       soundSkill + "\x00\n",
		"CRLF":                      strings.ReplaceAll(soundSkill, "\n", "\r\n"),
		"CRLF and a colon":          strings.ReplaceAll(edit("when", "when:"), "\n", "\r\n"),
		"CR":                        strings.ReplaceAll(edit("probing", "asked"), "\n", "\r"),
		"blank line first":          "\n" + edit("ID", "ID-other"),
		"space first":               " " + soundSkill,
		"spaces after the fences":   strings.ReplaceAll(soundSkill, "---", "--- \t"),
		"comment after the fence":   edit("---", "--- # note"),
		"four hyphens open":         "-" + soundSkill,
		"four hyphens close":        edit("\n---\n", "\n----\n"),
		"text after the last fence": edit("\n---\n", "\n--- x\n"),
		"indented last fence":       edit("\n---\n", "\n  ---\n"),
		"dots close":                edit("\n---\n", "\n...\n"),
		"unclosed":                  edit("\n---\n", "\n"),
		"no body":                   edit("\nBody.\n", ""),
		"no frontmatter":            "Body.\n",
		"empty frontmatter":         "---\n---\nBody.\n",
		"a list":                    "---\n- a\n---\nBody.\n",
		"JSON":                      "---\n{\"name\": \"ID\", \"description\": \"Use when probing.\"}\n---\nBody.\n",
		"all indented":              "---\n  name: ID\n  description: Use when probing.\n---\nBody.\n",
		"a quoted key":              edit("description:", `"description":`),
		"a key in upper case":       edit("description:", "Description:"),
		"no space after the colon":  edit("description: ", "description:"),
		"space before the colon":    edit("description:", "description :"),
		"name twice":                edit("name: ID", "name: ID-a\nname: ID-b"),
		"description twice":         edit("name: ID", "description: First."),
		"another key twice":         edit("name: ID", "license: a\nlicense: b"),
		"a metadata key twice":      edit("name: ID", "metadata:\n  a: b\n  a: c"),
		"short-description twice":   edit("name: ID", "metadata:\n  short-description: b\n  short-description: c"),
		"a number as a key":         edit("name: ID", "12: a"),
		"a list as a key":           edit("name: ID", "[a]: b"),
		"an alias":                  edit("description: Use when probing.", "x: &a Use when probing.\ndescription: *a"),
		"a merged description":      edit("description: Use when probing.", "x: &a {description: Use when probing.}\n<<: *a"),
		"a merged name":             edit("name: ID", "<<: {name: ID-other}"),
		"another key merged":        edit("name: ID", "<<: {license: MIT}"),
		"1,000,000 bytes":           ofSize(1_000_000),
		"1,000,001 bytes":           ofSize(1_000_001),
		"5 MB":                      ofSize(5_000_000),
	}
}
