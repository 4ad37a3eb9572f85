package check

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"evolve/internal/lab/check/rules"
)

// The loads column is what the specification's validator, Claude Code and
// Codex do, in that order.
func TestFrontmatterInEachLoader(t *testing.T) {
	long := strings.Repeat("a", 65)
	for _, c := range []struct{ name, folder, text, loads, rules string }{
		{"sound", "", skill("Body.\n"), "ok ok ok", ""},
		{"byte order mark", "", "\ufeff" + skill(""), "rejected ok rejected", "SYN-001"},
		{"CRLF", "", strings.ReplaceAll(skill("Body.\n"), "\n", "\r\n"), "ok ok ok", ""},
		{"folded scalar", "", described(">\n  Tidies: tables. # all of them\n  Use when rows are ragged."), "ok ok ok", ""},
		{"space after the fences", "", strings.ReplaceAll(skill(""), "---\n", "--- \n"), "ok ok ok", ""},
		{"closing fence ends the file", "", strings.TrimSuffix(skill(""), "\n# Tidy\n"), "ok ok ok", "CONTENT-002"},
		{"blank line first", "", "\n" + skill(""), "rejected degraded rejected", "SPEC-002"},
		{"unclosed", "", "---\nname: tidy\ndescription: x\n", "rejected degraded rejected", "SPEC-002"},
		{"no frontmatter", "", "# Tidy\n", "rejected degraded rejected", "SPEC-002"},
		{"carriage returns alone", "", strings.ReplaceAll(skill(""), "\n", "\r"), "rejected degraded rejected", "SPEC-002"},
		{"empty file", "", "", "rejected degraded rejected", "SPEC-002"},
		{"empty frontmatter", "", "---\n---\n", "rejected degraded rejected", "CONTENT-002 SPEC-003 SPEC-007"},
		{"frontmatter is a list", "", front("- a\n- b"), "rejected degraded rejected", "SPEC-002"},
		{"UTF-16", "", utf16(skill("")), "rejected degraded rejected", "SYN-001"},
		{"UTF-16 without a mark", "", utf16(skill(""))[2:], "rejected degraded rejected", "LOAD-005"},
		{"Latin-1 in the body", "", skill("caf\xe9\n"), "rejected ok rejected", "LOAD-005"},
		{"Latin-1 in the description", "", described("Use when in a caf\xe9."), "rejected ok rejected", "LOAD-005"},
		{"colon and space", "", described("Use when: rows are ragged"), "rejected ok ok", "LOAD-001"},
		{"two bracketed hints", "", withKeys("argument-hint: [file] [column]"), "rejected ok ok", "LOAD-001 SPEC-013"},
		{"one bracketed hint", "", withKeys("argument-hint: [file]"), "rejected ok ok", "LOAD-004 SPEC-013"},
		{"starts with a backtick", "", described("`tidy` runs. Use when rows are ragged."), "rejected ok ok", "LOAD-001"},
		{"starts with a star", "", described("**Tidy** tables. Use when rows are ragged."), "rejected ok rejected", "LOAD-001"},
		{"colon on a wrapped line", "", described("Tidies tables.\n  Use when: rows are ragged"), "rejected degraded rejected", "LOAD-001"},
		{"text after a closing quote", "", described(`"Tidy" tables. Use when rows are ragged.`), "rejected degraded rejected", "LOAD-001"},
		{"apostrophe in single quotes", "", described(`'Use when a table's rows are ragged.'`), "rejected degraded rejected", "LOAD-001"},
		{"space and hash", "", described("Use when fixing issue #12 or any other."), "degraded degraded degraded", "LOAD-002"},
		{"space, hash, space", "", described("Use when the # of rows is wrong."), "degraded degraded degraded", "LOAD-002"},
		{"hash on a wrapped line", "", described("Use when fixing\n  issue #12 again."), "degraded degraded degraded", "LOAD-002"},
		{"hash first", "", described("#1 tool. Use when rows are ragged."), "degraded degraded rejected", "LOAD-002"},
		{"ampersand first", "", described("&more tidying. Use when rows are ragged."), "degraded degraded degraded", "LOAD-002"},
		{"hash inside a word", "", described("Use when writing C# or F#."), "ok ok ok", ""},
		{"hash in quotes", "", described(`"Use when fixing issue #12."`), "ok ok ok", ""},
		{"real comments", "", front("# about\nname: tidy # the folder\ndescription: Use when rows are ragged.  # keep short"), "ok ok ok", ""},
		{"dashes in quotes", "", described(`"Tidies --- use when rows are ragged."`), "ok degraded ok", "LOAD-003"},
		{"dashes unquoted", "", described("Tidies --- use when rows are ragged."), "ok degraded ok", "LOAD-003"},
		{"dashes in a block", "", described("|\n  Tidies.\n  ---\n  Use when rows are ragged."), "ok degraded degraded", "LOAD-003"},
		{"dashes in a comment", "", front("name: tidy\n# --- text ---\ndescription: " + goodDescription), "ok degraded ok", "LOAD-003"},
		{"description twice", "", withKeys("description: Use when asked."), "rejected ok rejected", "SPEC-014"},
		{"merged description", "", front("name: tidy\n<<: {description: Use when asked.}"), "rejected ok rejected", "LOAD-014 SPEC-013"},
		{"licence twice", "", withKeys("license: MIT\nlicense: MIT"), "rejected ok ok", "SPEC-014"},
		{"tab indent", "", withKeys("metadata:\n\towner: data"), "rejected ok rejected", "SPEC-002"},
		{"key indented by mistake", "", front("name: tidy\n  description: " + goodDescription), "rejected degraded rejected", "SPEC-002"},
		{"description is a list", "", described("\n  - one\n  - two"), "rejected degraded rejected", "SPEC-007"},
		{"description is a flow list", "", described("[one, two]"), "rejected degraded rejected", "SPEC-007"},
		{"description becomes a map", "", described("\n  Use when: rows are ragged"), "rejected degraded rejected", "SPEC-007"},
		{"blank description", "", described(`" "`), "rejected degraded rejected", "SPEC-007"},
		{"no description", "", front("name: tidy"), "rejected degraded rejected", "SPEC-007"},
		{"metadata is a string", "", withKeys("metadata: hello"), "rejected ok rejected", "SPEC-010"},
		{"list inside metadata", "", withKeys("metadata:\n  version: 1.0\n  tags: [a, b]"), "ok ok ok", "SPEC-012"},
		{"short description is a list", "", withKeys("metadata:\n  short-description: [a, b]"), "rejected ok rejected", "SPEC-010"},
		{"tools as a list", "", withKeys("allowed-tools: [Read, Grep]"), "ok ok ok", "SPEC-011"},
		{"long compatibility", "", withKeys("compatibility: " + strings.Repeat("x", 501)), "rejected ok ok", "SPEC-009"},
		{"unknown effort", "", withKeys("effort: huge"), "rejected ok ok", "LOAD-012 SPEC-013"},
		{"no name", "", front("description: " + goodDescription), "rejected ok ok", "SPEC-003"},
		{"name differs", "", named("other"), "rejected ok ok", "SPEC-006"},
		{"upper case and underscore", "Upper_Case", named("Upper_Case"), "rejected ok ok", "SPEC-004"},
		{"double hyphen", "a--b", named("a--b"), "rejected ok ok", "SPEC-004"},
		{"numeric name", "123", named("123"), "ok ok ok", ""},
		{"Chinese name", "表格", named("表格"), "ok ok ok", ""},
		{"upper-case Russian", "Таблица", named("Таблица"), "rejected ok ok", "SPEC-004"},
		{"folder in NFD", "cafe\u0301", named("caf\u00e9"), "ok ok ok", ""},
		{"64-character name", long[1:], named(long[1:]), "ok ok ok", ""},
		{"65-character name", long, named(long), "rejected ok rejected", "SPEC-005"},
		{"1,024 characters", "", described("Use when " + strings.Repeat("x", 1015)), "ok ok ok", ""},
		{"1,025 characters", "", described("Use when " + strings.Repeat("x", 1016)), "rejected ok ok", "SPEC-008"},
		{"a block's last line break counts", "", described("|\n  Use when " + strings.Repeat("x", 1015)), "rejected ok ok", "SPEC-008"},
		{"cut in Claude's listing", "", withKeys("when_to_use: " + strings.Repeat("x", 1500)), "rejected degraded ok", "ROUTE-004 SPEC-013"},
		{"400 CJK characters", "", described(strings.Repeat("表", 400)), "ok ok ok", ""},
		{"600 emoji", "", described("Use when " + strings.Repeat("😀", 600)), "ok ok ok", ""},
		{"angle brackets", "", described("Use when a <table> has > 9 rows."), "ok ok ok", ""},
		{"second person, no trigger", "", described("You tidy tables."), "ok ok ok", "ROUTE-001"},
		{"a list of words is no fault", "", described("Use for CSV, TSV, PSV, XLSX, ODS, JSON, YAML, TOML and XML tables."), "ok ok ok", ""},
		{"French needs no English trigger", "", described("Range les tableaux pour une lecture facile."), "ok ok ok", ""},
		{"steps in the description", "", described("Use when rows are ragged: first pad them, then sort."), "rejected ok ok", "ANTI-010 LOAD-001"},
		{"routing is no procedure", "", described("Use when rows are ragged. Run the import skill first, then come back."), "ok ok ok", ""},
		{"metadata is null", "", withKeys("metadata: null"), "rejected ok rejected", "SPEC-010"},
		{"wordy", "", described("Use when " + strings.Repeat("a ", 150)), "ok ok ok", "ROUTE-003"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := check(t, defaults(), tree{"skills/" + cmp.Or(c.folder, "tidy") + "/SKILL.md": c.text}.write(t))[0]
			wantIDs(t, c.rules, r)
			if got := loadsOf(r); got != c.loads {
				t.Errorf("loads = %q, want %q", got, c.loads)
			}
		})
	}
}

func TestWhereHarnessesLook(t *testing.T) {
	good := skill("")
	for _, c := range []struct {
		name  string
		files tree
		path  string // to check
		loads string // of the last result
		rules string
	}{
		{"lower-case file", tree{"skills/tidy/skill.md": good}, "", "ok unseen unseen", "LOAD-006"},
		{"a page called skill.md", tree{"docs/skill.md": "# On skills\n", "skills/tidy/SKILL.md": good}, "", "ok ok ok", ""},
		{"group in .claude", tree{".claude/skills/data/tidy/SKILL.md": good}, "", "ok unseen ok", "LOAD-008"},
		{"the same, named directly", tree{".claude/skills/data/tidy/SKILL.md": good}, ".claude/skills/data/tidy", "ok unseen ok", "LOAD-008"},
		{"group elsewhere", tree{"skills/data/tidy/SKILL.md": good}, "", "ok unseen ok", "LOAD-009"},
		{"group that the manifest lists", tree{
			".claude-plugin/plugin.json": `{"name": "p", "skills": ["./skills/data/tidy"]}`, "skills/data/tidy/SKILL.md": good,
		}, "", "ok ok ok", ""},
		{"a repository under a folder called skills", tree{"skills/repo/tidy/SKILL.md": good}, "skills/repo", "ok ok ok", ""},
		{"skill in a skill", tree{"skills/outer/SKILL.md": named("outer"), "skills/outer/tidy/SKILL.md": good}, "", "ok unseen ok", "LOAD-009"},
		{"dot folder", tree{"skills/.tidy/SKILL.md": good}, "", "rejected ok unseen", "LOAD-010 SPEC-006"},
		{"reserved folder", tree{"skills/synced/SKILL.md": named("synced")}, "", "ok unseen ok", "LOAD-009"},
		{"linked folder", tree{"home/skills/tidy": "-> ../../store/tidy", "store/tidy/SKILL.md": good}, "home", "ok ok ok", ""},
		{"linked folder, named directly", tree{"skills/tidy": "-> ../store/v2", "store/v2/SKILL.md": good}, "skills/tidy", "ok ok ok", ""},
		{"dangling folder", tree{"skills/tidy": "-> ../gone"}, "", "unseen unseen unseen", "SPEC-001"},
		{"linked SKILL.md", tree{"skills/tidy/SKILL.md": "-> main.md", "skills/tidy/main.md": good}, "", "ok ok unseen", "LOAD-007"},
		{"SKILL.md linked from outside", tree{"skills/tidy/SKILL.md": "-> ../../main.md", "main.md": good}, "", "unknown unknown unseen", "LOAD-007 RUN-002"},
		{"dangling SKILL.md", tree{"skills/tidy/SKILL.md": "-> gone.md"}, "", "unseen unseen unseen", "SPEC-001"},
		{"no skill at all", tree{"notes.txt": "x"}, "", "unseen unseen unseen", "SPEC-001"},
		{"a file stands for its skill", tree{"tidy/SKILL.md": good + "`references/a.md`", "tidy/references/a.md": ""}, "tidy/references/a.md", "ok ok ok", ""},
		{"dependencies are not searched", tree{"node_modules/x/SKILL.md": "", "tidy/SKILL.md": good}, "", "ok ok ok", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			results := check(t, defaults(), filepath.Join(c.files.write(t), c.path))
			wantIDs(t, c.rules, results...)
			if got := loadsOf(results[len(results)-1]); got != c.loads {
				t.Errorf("loads = %q, want %q", got, c.loads)
			}
		})
	}
}

func TestLinkedFolderIsNotedAndCheckedOnce(t *testing.T) {
	root := tree{"skills/tidy/SKILL.md": skill(""), ".claude/skills/tidy": "-> ../../skills/tidy"}.write(t)
	if results := check(t, defaults(), root, filepath.Join(root, "skills")); len(results) != 1 {
		t.Errorf("%d results for one skill", len(results))
	}
	if r := check(t, defaults(), filepath.Join(root, ".claude"))[0]; !has(r, rules.LinkedFolder) || r.Verdict != Accept {
		t.Errorf("want an accepted skill with a note, got %s %v", r.Verdict, r.Findings)
	}
}

func TestSkillsListedTogether(t *testing.T) {
	twins := check(t, defaults(), tree{"skills/tidy/SKILL.md": skill(""), "skills/tidy-copy/SKILL.md": skill("")}.write(t))
	wantIDs(t, "ROUTE-006 ROUTE-006 SPEC-006", twins...)
	if !has(twins[0], rules.NoBoundary) {
		t.Error("two skills of one family should be asked for a boundary")
	}
}
