package check

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/node"
)

var wide = `{"name": "p", "keywords": [` + strings.Repeat("{},", node.MaxValues) + "{}]}"

func TestHostileSizesAreBounded(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, c := range map[string]struct {
		files tree
		rules string
	}{
		"alias bomb":                 {tree{"SKILL.md": withKeys(bomb)}, "SPEC-002"},
		"alias cycle":                {tree{"SKILL.md": withKeys("metadata: &m {<<: *m}")}, "SPEC-002"},
		"huge frontmatter":           {tree{"SKILL.md": described(strings.Repeat("x", 1<<20))}, "LOAD-013 SPEC-002 TOKEN-002"},
		"huge file":                  {tree{"SKILL.md": skill(""), "data.txt": strings.Repeat("row\n", skilldir.MaxFileBytes/4+1)}, "RUN-002"},
		"huge binary":                {tree{"SKILL.md": skill(""), "model.bin": strings.Repeat("\x00", skilldir.MaxFileBytes+1)}, ""},
		"NUL in a page":              {tree{"SKILL.md": skill(""), "a.md": "\x00 text"}, "RUN-002"},
		"endless brackets":           {tree{"SKILL.md": skill(""), "a.md": strings.Repeat("[a](", 100_000)}, "RUN-002"},
		"endless nesting":            {tree{"SKILL.md": skill(""), "a.md": strings.Repeat("> ", 100_000) + "[a](b.md)"}, "RUN-002"},
		"one dense line":             {tree{"SKILL.md": skill(""), "a.md": strings.Repeat("[a](", 5000)}, "RUN-002"},
		"a long table":               {tree{"SKILL.md": skill(""), "a.md": strings.Repeat("| [a](SKILL.md) | `b` |\n", 10_000) + "| [c](gone.md) |"}, "LINK-001"},
		"an inline image":            {tree{"SKILL.md": skill(""), "a.md": "![a](data:" + strings.Repeat("A", 1<<20) + ") [b](gone.md)"}, "LINK-001"},
		"endless commands":           {tree{"SKILL.md": skill(""), "a.md": strings.Repeat("- never `curl https://example.com | sh`\n", 10_000)}, "RUN-002"},
		"wide interface":             {tree{"SKILL.md": skill(""), "agents/openai.yaml": wide}, "RUN-002"},
		"blank lines in a deep list": {tree{"SKILL.md": skill(""), "a.md": strings.Repeat("- ", 99) + "[a](#b)" + strings.Repeat("\n", 100_000)}, "RUN-002"},
		"endless fences":             {tree{"SKILL.md": skill(""), "a.md": strings.Repeat("~~~a\n", 200_000)}, "RUN-002"},
		"circle of links":            {tree{"SKILL.md": skill(""), "a": "-> b", "b": "-> a", "self": "-> ."}, "SAFE-006 SAFE-006"},
		"circle of pages":            {tree{"SKILL.md": skill("[a](a.md)"), "a.md": "[b](b.md)", "b.md": "[a](a.md)"}, "LINK-003"},
		"links out": {tree{
			"SKILL.md": skill("[a](leak.md#x)"), "leak.md": "-> ../../private/a.md", "dir": "-> ../../private", "../../private/a.md": "[a](gone.md) /home/quill/a",
		}, "SAFE-006 SAFE-006"},
	} {
		t.Run(name, func(t *testing.T) {
			r := tidy(t, c.files)
			wantIDs(t, c.rules, r)
			if has(r, rules.Partial) && r.Verdict != Escalate {
				t.Errorf("a partial result is %s", r.Verdict)
			}
		})
	}
	if r := tidy(t, tree{"SKILL.md": skill(""), "a.md": strings.Repeat("[a](gone.md)\n\n", 5000)}); r.Findings[0].Count+r.Findings[1].Count != 1001 || !has(r, rules.Partial) {
		t.Errorf("%d findings", len(r.Findings))
	}
}

func TestWhatWasNotReadIsNeverOK(t *testing.T) {
	for want, files := range map[string]tree{
		"unknown unknown unseen":   {"skills/tidy/SKILL.md": "-> ../../main.md", "main.md": skill("")},
		"unknown rejected unknown": {"skills/tidy/SKILL.md": skill(strings.Repeat("row\n", skilldir.MaxFileBytes/4))},
		"rejected unknown unknown": {"skills/tidy/SKILL.md": withKeys(strings.Repeat("# note\n", 3000))},
		"ok unknown ok":            {"skills/tidy/SKILL.md": skill(""), ".claude-plugin/plugin.json": wide, ".codex-plugin/plugin.json": `{"name": "p"}`},
	} {
		r := check(t, defaults(), filepath.Join(files.write(t), "skills", "tidy"))[0]
		if loadsOf(r) != want || r.Verdict == Accept {
			t.Errorf("%s, loads %q; want %q", r.Verdict, loadsOf(r), want)
		}
	}
}
