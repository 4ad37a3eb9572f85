package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	skills "evolve/contracts/skill"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/skilldir"
)

func digest(t testing.TB, dir string) contracts.Digest {
	t.Helper()
	d, err := skills.TreeDigest(dir)
	testenv.Check(t, err)
	return d
}

func contentOf(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	testenv.Check(t, err)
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
	{"colon", described(`Use when: a "row" has \n`), described(`"Use when: a \"row\" has \\n"`)},
	{"wrapped colon", described("Tidies.\n  Use when: ragged\nlicense: MIT"), described("\"Tidies.\n  Use when: ragged\"\nlicense: MIT")},
	{"hash", described("Use when #12 recurs"), described(`"Use when #12 recurs"`)},
	{"inner quotes", described(`"Use when asked to "tidy" it"`), described(`"Use when asked to \"tidy\" it"`)},
	{"two quotations", described(`"tidy" or, when ragged, "pad"`), described(`"\"tidy\" or, when ragged, \"pad\""`)},
	{"apostrophe", described(`'Use when it's ragged'`), described(`"Use when it's ragged"`)},
	{"dashes", described(`Tidy --- when ragged`), described(`"Tidy --\x2D when ragged"`)},
	{"hint", withKeys("argument-hint: [file]"), withKeys(`argument-hint: "[file]"`)},
	{"nested value", withKeys("metadata:\n  note: a: b"), withKeys("metadata:\n  note: \"a: b\"")},
	{"all at once", "\ufeff" + described("Use when: a") + "[a](guide.md)\n```\nls\n", described(`"Use when: a"`) + "[a](references/guide.md)\n```\nls\n```\n"},
	{"a stray byte survives", skill("[a](guide.md) caf\xe9\n"), skill("[a](references/guide.md) caf\xe9\n")},

	{"sections after the fence", skill("```sh\nls\n\n## Next\n"), ""},
	{"a stray fence", skill("```sh\nmake\n```\n```\n\n**Ask first.**\n"), ""},
	{"a stray fence, last", skill("```sh\nmake\n```\n```\n"), ""},
	{"an order straight after the code", skill("```sh\nmake\nNever deploy unasked\n"), ""},
	{"an order in Chinese", skill("```sh\nmake\n部署前先询问\n"), ""},
	{"text after a Markdown block", skill("```md\n# Report\n\nask first\n"), ""},
	{"name", named("other"), ""},
	{"the name that Claude Code lists would change", "\n" + named("other"), ""},
	{"the model would lose the skill", "\n" + withKeys("disable-model-invocation: true"), ""},
	{"perhaps a comment", described("Use when ragged # shorten this"), ""},
	{"perhaps an anchor", described("&short Use when ragged"), ""},
	{"a file of that name on another subject", skill("[a](references/aws/guide.md)\n"), ""},
	{"a file to be written", skill("Write the result to [guide](guide.md).\n"), ""},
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

func TestRenamingIsAskedForAndNeverCollides(t *testing.T) {
	o := applying()
	o.Rename = true
	root := tree{
		"skills/tidy/SKILL.md":      named(`"other" # was tidy`),
		"skills/chat/web/SKILL.md":  named("chat-web"),
		"skills/video/web/SKILL.md": named("video-web"),
		"skills/pad/SKILL.md":       named("trim"),
		"skills/z/SKILL.md":         named("pad"),
	}.write(t)
	check(t, o, root)
	for dir, name := range map[string]string{"tidy": `"tidy" # was tidy`, "chat/web": "chat-web", "video/web": "video-web", "pad": "trim"} {
		if got := contentOf(t, root, "skills/"+dir+"/SKILL.md"); got != named(name) {
			t.Errorf("%s holds %q", dir, got)
		}
	}
}

func TestRecordedVersionsMayLieInAnyFolder(t *testing.T) {
	o := defaults()
	o.Record = true
	root := tree{"old/SKILL.md": skill(""), "new/SKILL.md": skill("More.\n"), "skills/a/SKILL.md": skill(""), "skills/b/SKILL.md": skill("")}.write(t)
	wantIDs(t, "", check(t, o, filepath.Join(root, "old"), filepath.Join(root, "new"))...)
	wantIDs(t, "ROUTE-006 ROUTE-006 SPEC-006 SPEC-006", check(t, o, filepath.Join(root, "skills/a"), filepath.Join(root, "skills/b"))...)
}

// The real skills are repaired as they are, and again after each is damaged in
// a way that a repair knows. Listings stay, and so does every line of every file.
func TestRepairsLeaveRealSkillsSayingTheSame(t *testing.T) {
	const order = "Ask before you deploy.\n"
	damages := []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\ufeff" + text },
		func(text string) string { return "\n" + text },
		func(text string) string { return strings.Replace(text, "\nname: ", "\nname: acme-", 1) },
		func(text string) string { return "\n" + strings.Replace(text, "\nname: ", "\nname: acme-", 1) },
		func(text string) string { return text + "\n```\n" + order },
	}
	scope, err := Discover(t.Context(), []string{realSkills(t)}, defaults())
	testenv.Check(t, err)
	repairs := 0
	for _, target := range scope.Targets {
		if target.Kind != Skill {
			continue
		}
		p, err := skilldir.Open(target.Dir)
		testenv.Check(t, err)
		a := &auditor{Target: target, Options: defaults(), ctx: t.Context()}
		for _, damage := range damages {
			before := p.With(map[string][]byte{"SKILL.md": []byte(damage(contentOf(t, p.Dir, "SKILL.md")))})
			plan := a.repair(before, a.evaluate(before))
			repairs += len(plan.repairs)
			for name, data := range plan.files {
				was, is := before.File(name).Content(), skilldir.NewContent(data)
				added, isKept := strings.CutPrefix(strings.TrimSpace(is.Text), strings.TrimSpace(was.Text))
				buries := added != "" && strings.HasSuffix(was.Text, order)
				if !isKept || buries || strings.Trim(added, "`\n") != "" || loader.Claude(was, p.Name).Name != loader.Claude(is, p.Name).Name {
					t.Errorf("the repair changes what is said or listed:\n%s", plan.diff)
				}
			}
		}
	}
	if repairs < len(scope.Targets) {
		t.Errorf("only %d repairs were made", repairs)
	}
}

func TestRepairConvertsUTF16AndKeepsTheMode(t *testing.T) {
	dir := writeTidy(t, tree{"SKILL.md": utf16(skill("") + "表\r\n")})
	testenv.Check(t, os.Chmod(filepath.Join(dir, "SKILL.md"), 0o640))
	was, _ := os.Stat(filepath.Join(dir, "SKILL.md"))
	r := check(t, applying(), dir)[0]
	is, _ := os.Stat(filepath.Join(dir, "SKILL.md"))
	if got := contentOf(t, dir, "SKILL.md"); got != skill("表\r\n") || r.Verdict != Accept || is.Mode() != was.Mode() {
		t.Errorf("%s, mode %v, %q", r.Verdict, is.Mode(), got)
	}
}

func TestRepairNeverWritesThroughAFoundLink(t *testing.T) {
	root := tree{"home/skills/tidy": "-> ../../store/tidy", "store/tidy/SKILL.md": "\ufeff" + skill("")}.write(t)
	before := digest(t, root)
	if r := check(t, applying(), filepath.Join(root, "home"))[0]; r.Status != Previewed || digest(t, root) != before {
		t.Errorf("status %s", r.Status)
	}
}

func TestApplyRefusesAChangedTree(t *testing.T) {
	for _, name := range []string{"SKILL.md", "new.txt"} {
		dir := writeTidy(t, tree{"SKILL.md": "\ufeff" + skill("")})
		scope, err := Discover(t.Context(), []string{dir}, applying())
		testenv.Check(t, err)
		scope.Targets[0].set() // reads the skill
		testenv.Check(t, os.WriteFile(filepath.Join(dir, name), []byte("an edit made meanwhile"), 0o666))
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
		testenv.Check(t, err)
		a := &auditor{Target: scope.Targets[0], Options: o, ctx: t.Context()}
		p, err := skilldir.Open(dir)
		testenv.Check(t, err)
		p = p.With(map[string][]byte{"SKILL.md": []byte(text)})
		found := a.evaluate(p)
		if strings.Contains(ids(found), "RUN-001") {
			t.Fatal(found.Findings)
		}
		if found.Loads != loader.All(loader.OK) && ids(found) == "" {
			t.Fatalf("loads %v, and no finding says why", found.Loads)
		}
		was := loader.Claude(p.File("SKILL.md").Content(), p.Name)
		p = p.With(a.repair(p, found).files)
		if is := loader.Claude(p.File("SKILL.md").Content(), p.Name); was.Name != "" && is.Name != was.Name {
			t.Fatalf("renamed from %q to %q", was.Name, is.Name)
		}
		if again := a.repair(p, a.evaluate(p)); len(again.repairs) > 0 {
			t.Fatalf("still to repair:\n%s", again.diff)
		}
	})
}
