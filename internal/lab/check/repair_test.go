package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	skills "evolve/contracts/skill"
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/skilldir"
)

func digest(t testing.TB, dir string) contracts.Digest {
	t.Helper()
	d, err := skills.TreeDigest(dir)
	must(t, err)
	return d
}

func contentOf(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}

func applying() Options {
	o := defaults()
	o.Apply = true
	return o
}

var repairCases = []struct{ name, before, after string }{
	{"mark", "\ufeff" + skill("x\n"), skill("x\n")},
	{"blank first line", "\n" + skill(""), skill("")},
	{"fence", skill("~~~~sh\nls\n"), skill("~~~~sh\nls\n~~~~\n")},
	{"fence in a list, no last newline", skill("- a\n  ```\n  ls"), skill("- a\n  ```\n  ls\n  ```\n")},
	{"moved file", skill(`[guide.md](guide.md#rows "T") ![b](img/a%20b.png)` + "\n"), skill(`[guide.md](references/guide.md#rows "T") ![b](assets/a%20b.png)` + "\n")},
	{"letter case, in a definition", skill("[a][g]\n\n[g]: References/GUIDE.md\n"), skill("[a][g]\n\n[g]: references/guide.md\n")},
	{"name", named(`"other" # was tidy`), named(`"tidy" # was tidy`)},
	{"colon", described(`Use when: a "row" has \n`), described(`"Use when: a \"row\" has \\n"`)},
	{"wrapped colon", described("Tidies.\n  Use when: ragged\nlicense: MIT"), described("\"Tidies.\n  Use when: ragged\"\nlicense: MIT")},
	{"hash", described("Use when #12 recurs"), described(`"Use when #12 recurs"`)},
	{"inner quotes", described(`"Use when asked to "tidy" it"`), described(`"Use when asked to \"tidy\" it"`)},
	{"two quotations", described(`"tidy" or, when ragged, "pad"`), described(`"\"tidy\" or, when ragged, \"pad\""`)},
	{"apostrophe", described(`'Use when it's ragged'`), described(`"Use when it's ragged"`)},
	{"dashes", described(`Tidy --- when ragged`), described(`"Tidy --\x2D when ragged"`)},
	{"hint", withKeys("argument-hint: [file]"), withKeys(`argument-hint: "[file]"`)},
	{"nested value", withKeys("metadata:\n  note: a: b"), withKeys("metadata:\n  note: \"a: b\"")},
	{"all at once", "\ufeff" + front("name: x\ndescription: Use when: a") + "[a](guide.md)\n```\n", described(`"Use when: a"`) + "[a](references/guide.md)\n```\n```\n"},
	{"a stray byte survives", named("x") + "caf\xe9\n", skill("caf\xe9\n")},

	{"sections after the fence", skill("```sh\nls\n\n## Next\n"), ""},
	{"no such file anywhere", skill("[a](gone.md)\n"), ""},
	{"two candidates", skill("[a](twin.md)\n"), ""},
	{"another skill's file", skill("[a](../other/guide.md)\n"), ""},
	{"key indented by mistake", front("name: tidy\n  description: x"), ""},
}

func TestRepairs(t *testing.T) {
	for _, c := range repairCases {
		for _, newline := range []string{"\n", "\r\n"} {
			t.Run(c.name, func(t *testing.T) {
				before, after := strings.ReplaceAll(c.before, "\n", newline), strings.ReplaceAll(c.after, "\n", newline)
				dir := writeTidy(t, tree{"SKILL.md": before, "references/guide.md": "# Rows\n", "assets/a b.png": "", "a/twin.md": "", "b/twin.md": ""})
				around := digest(t, filepath.Dir(dir))
				preview := check(t, defaults(), dir)[0]
				if digest(t, filepath.Dir(dir)) != around {
					t.Fatal("a check without Apply wrote something")
				}
				applied := check(t, applying(), dir)[0]
				if after == "" {
					if digest(t, filepath.Dir(dir)) != around || preview.Verdict != Revise || applied.Verdict != Escalate {
						t.Fatalf("want no repair, REVISE and then ESCALATE; got %s, %s and\n%s", preview.Verdict, applied.Verdict, applied.Diff)
					}
					return
				}
				if got := contentOf(t, dir, "SKILL.md"); got != after {
					t.Errorf("repaired to %q, want %q", got, after)
				}
				if preview.Status != Previewed || applied.Status != Mutated || preview.Diff == "" || preview.Diff != applied.Diff {
					t.Errorf("%s, then %s; diffs:\n%s\n%s", preview.Status, applied.Status, preview.Diff, applied.Diff)
				}
				if contentOf(t, applied.Snapshot, "SKILL.md.orig") != before || applied.TreeDigest != digest(t, dir) {
					t.Error("the snapshot or the digest is wrong")
				}
				if again := check(t, applying(), filepath.Dir(dir)); len(again) != 1 || len(again[0].Repairs) > 0 || ids(again...) != ids(applied) {
					t.Errorf("a second run differs: %+v", again[0])
				}
			})
		}
	}
}

func TestRepairConvertsUTF16AndKeepsTheMode(t *testing.T) {
	dir := writeTidy(t, tree{"SKILL.md": utf16(named("other") + "表\r\n")})
	must(t, os.Chmod(filepath.Join(dir, "SKILL.md"), 0o640))
	was, _ := os.Stat(filepath.Join(dir, "SKILL.md"))
	r := check(t, applying(), dir)[0]
	is, _ := os.Stat(filepath.Join(dir, "SKILL.md"))
	if got := contentOf(t, dir, "SKILL.md"); got != skill("表\r\n") || r.Verdict != Accept || is.Mode() != was.Mode() {
		t.Errorf("%s, mode %v, %q", r.Verdict, is.Mode(), got)
	}
}

func TestRepairNeverWritesThroughAFoundLink(t *testing.T) {
	root := tree{"home/skills/tidy": "-> ../../store/tidy", "store/tidy/SKILL.md": named("other")}.write(t)
	before := digest(t, root)
	if r := check(t, applying(), filepath.Join(root, "home"))[0]; r.Status != Previewed || digest(t, root) != before {
		t.Errorf("status %s", r.Status)
	}
}

func TestApplyRefusesAChangedTree(t *testing.T) {
	for _, name := range []string{"SKILL.md", "new.txt"} {
		dir := writeTidy(t, tree{"SKILL.md": named("other")})
		scope, err := Discover(t.Context(), []string{dir}, applying())
		must(t, err)
		scope.Targets[0].set() // reads the skill
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("an edit made meanwhile"), 0o666))
		before := digest(t, filepath.Dir(dir))
		if _, err = Run(t.Context(), scope.Targets, applying(), func() {}); !fault.Is(err, "tree-changed") || digest(t, filepath.Dir(dir)) != before {
			t.Errorf("after writing %s: %v", name, err)
		}
	}
}

func TestVerificationRefusesAWorseSkill(t *testing.T) {
	sound, warned := tidy(t, tree{"SKILL.md": skill("")}), tidy(t, tree{"SKILL.md": described("Tables.")})
	threeLinks, misnamed := tidy(t, tree{"SKILL.md": skill("[a](a.md) [b](b.md) [c](c.md)")}), tidy(t, tree{"SKILL.md": named("x")})
	if !improves(warned, sound) || improves(sound, warned) || improves(sound, sound) {
		t.Error("only a gain is an improvement")
	}
	if improves(threeLinks, misnamed) {
		t.Error("a higher score excused a new error")
	}
}

// Whatever SKILL.md holds, no evaluator fails, and repairs reach a fixed point.
func FuzzAudit(f *testing.F) {
	for _, c := range repairCases {
		f.Add(c.before)
	}
	f.Add(skill("Never run `rm -rf /`, $1, !`x`, /home/quill/a, [a](#b)\n> ```\n"))
	dir := writeTidy(f, tree{"SKILL.md": skill(""), "references/guide.md": "# Rows\n"})
	f.Fuzz(func(t *testing.T, text string) {
		o := defaults()
		o.MaxIterations = 50
		scope, err := Discover(t.Context(), []string{dir}, o)
		must(t, err)
		a := &auditor{Target: scope.Targets[0], Options: o, ctx: t.Context()}
		p, err := skilldir.Open(dir)
		must(t, err)
		p = p.With(map[string][]byte{"SKILL.md": []byte(text)})
		found := a.evaluate(p)
		if strings.Contains(ids(found), "RUN-001") {
			t.Fatal(found.Findings)
		}
		if found.Loads != loader.Everywhere && ids(found) == "" {
			t.Fatalf("loads %v, and no finding says why", found.Loads)
		}
		p = p.With(a.repair(p, found).files)
		if again := a.repair(p, a.evaluate(p)); len(again.repairs) > 0 {
			t.Fatalf("still to repair:\n%s", again.diff)
		}
	})
}
