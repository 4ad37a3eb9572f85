package check

import (
	"fmt"
	"strings"
	"testing"

	"evolve/internal/lab/check/rules"
)

// md lets a fixture write backticks as ´.
func md(text string) string { return strings.ReplaceAll(text, "´", "`") }

func TestLinksAndSyntax(t *testing.T) {
	for _, c := range []struct{ name, body, reference, rules string }{
		{"fine", "[a](references/guide.md) [b](./references/) [c](references/guide.md#padding-rows) [d](#top)", "", ""},
		{"missing", "[a](references/gone.md)", "", "LINK-001"},
		{"missing image", "![a](assets/gone.png)", "", "LINK-001"},
		{"in a table", "| a |\n|---|\n| [a](gone.md) |", "", "LINK-001"},
		{"in a nested list", "1. a\n\n    - [a](gone.md)", "", "LINK-001"},
		{"inside a tag", "<steps>\nRead [a](gone.md).\n</steps>", "", "LINK-001"},
		{"HTML", `<img src="gone.png"> <a href="references/guide.md">a</a>`, "", "LINK-001"},
		{"wrong letter case", "[a](references/Guide.md)", "", "LINK-001"},
		{"backslashes", `[a](references\guide.md)`, "", "LINK-001"},
		{"in a comment", "<!--\n\n[a](gone.md)\n\n--> and <!-- [b](gone.md) -->\n\ntext <!-- [c](gone.md) -->", "", ""},
		{"percent-encoded", "[a](references/a%20b.md) [b](<references/a b.md>)", "", ""},
		{"title and query", `[a](references/guide.md "The guide") [b](references/guide.md?plain=1#L3)`, "", ""},
		{"reference style", "[a][g] and [g]\n\n[g]: references/gone.md", "", "LINK-001"},
		{"unused definition, footnote, index", "a[i][j][^1]\n\n[old]: gone.md\n\n[^1]: gone.md", "", ""},
		{"code span", "´[a](gone.md)´ and ´´[b](gone.md) ´ ´´", "", ""},
		{"indented code", "text\n\n    [a](gone.md)", "", ""},
		{"escaped", `\[a](gone.md)`, "", ""},
		{"four backticks", "´´´´md\n´´´\n[a](gone.md)\n´´´\n´´´´", "", ""},
		{"tildes", "~~~\n´´´\n[a](gone.md)\n~~~", "", ""},
		{"nested fences of one length", "´´´markdown\n´´´sh\nls\n´´´\n[a](gone.md)\n´´´", "", ""},
		{"fence in a tag", "<good>\n´´´js\nf[0](x.y)\n\ng()\n´´´\n</good>", "", ""},
		{"fence in a list and a quote", "- ´´´\n  [a](gone.md)\n  ´´´\n\n> ´´´\n> [b](gone.md)\n\n[c](gone.md)", "", "LINK-001"},
		{"three backticks inline", "´´´x´´´ [a](gone.md)", "", "LINK-001"},
		{"unclosed fence", "´´´sh\nls", "", "SYN-002"},
		{"unclosed before the next", "´´´sh\nls\n\n´´´sh\npwd\n´´´", "", "SYN-002"},
		{"unclosed in a reference", "", "´´´sh\nls", "SYN-005"},
		{"broken in a reference", "", "[a](gone.md)", "LINK-001"},
		{"from the root in a reference", "", "[a](scripts/pad.py) [b](../SKILL.md)", ""},
		{"bad anchor", "[a](references/guide.md#sorting) [b](#nowhere)", "", "LINK-004 LINK-004"},
		{"anchors", "## ´pad´ & [trim](#top)!\n\n## Twice\n\n## Twice\n\n<a id=\"x\"></a> [a](#pad--trim) [b](#twice-1) [c](#x)", "", ""},
		{"other schemes", "[a](https://example.com/x.md) [b](app://x) [c](mailto:a@example.com)", "", ""},
		{"templated", "[a]({baseDir}/references/x.md) [b](${ROOT}/x.md) [c](<{{ url }}>)", "", ""},
		{"not paths", "[a](/docs/setup) [b](url) [c](www.example.com/x.html)", "", "LINK-006 LINK-006 LINK-006"},
		{"a line of a file", "[a](scripts/pad.py:12) [b](references/guide.md:3-9) [c](scripts/gone.py:1)", "", "LINK-001"},
		{"a mention of a file", "[a](@references/guide.md) [b](@references/gone.md)", "", "LINK-001"},
		{"patterns of a name", "[a](YYYY-MM-DD-topic.md) [b](adr/NNNN-title.md) [c](file.ext)", "", "LINK-006 LINK-006 LINK-006"},
		{"a call in prose", "Then handlers[0](event.data) runs. See[the guide](gone.md) and _[a](gone.md)_.", "", "LINK-001 LINK-001"},
		{"a mail address", "[a](help@example.co) ![b](logo@2x.png)", "", "LINK-001 LINK-006"},
		{"quoted example", `Good: "Pad first (see [how](pad.md))"`, "", "LINK-006"},
		{"from the project's root", "[a](CONTRIBUTING.md) [b](.github/pull_request_template.md)", "", "LINK-002 LINK-002"},
		{"fence in a comment in code", "´´´ts\n/**\n * ´´´ts\n * f()\n * ´´´\n */\n´´´", "", ""},
		{"sibling skill", "[a](../other/SKILL.md)", "", "LINK-002"},
		{"missing sibling", "[a](../gone/SKILL.md)", "", "LINK-001"},
		{"out and back", "[a](../tidy/references/guide.md)", "", ""},
		{"second hop", "", "[a](a%20b.md) [again](a%20b.md)", "LINK-003"},
		{"cross-link between named files", "See ´a b.md´.", "[a](a%20b.md)", ""},
		{"missing script", "Run ´python scripts/gone.py --all´, then ´scripts/pad.py´.", "", "LINK-005"},
		{"in a folder that is named", "Read all of ´references/´.", "[a](a%20b.md)", ""},
		{"named as absent", "There is no ´scripts/gone.py´. Do not create ´references/x.md´. ´assets/a.png´ was removed. Never link to [a](gone.md).", "", ""},
		{"a negation of something else", "Don't forget to read [a](gone.md). Do not guess: run ´scripts/gone.py´.", "", "LINK-001 LINK-005"},
		{"files to be made", "Move the details out:\n\n- Rubrics: ´references/rubrics.md´", "", ""},
		{"missing script in a block", "´´´sh\npython3 scripts/pad.py\n$ uv run ./scripts/gone.py -v\ncp a scripts/new.py\n´´´\n´´´yaml\nnode scripts/x.js\n´´´", "", "LINK-005"},
		{"paths that are not ours", "For example, ´scripts/rotate.py´.\nWrite to ´assets/out.png´.\nSee ´other´'s ´references/x.md´, ´scripts/*.py´.", "", ""},
		{"awk field", "´´´sh\nawk '{print $1}'\n´´´", "", "ARG-001"},
		{"money", "Spend under $5,000 on $ARGUMENTS.", "", "ARG-001"},
		{"escaped or meant", `Pay \$5. Open $0 from $ARGUMENTS.`, "", ""},
		{"dollars in a reference", "", "awk '{print $1}'", ""},
		{"over the line budget", strings.Repeat("x\n", 500), "", "TOKEN-001"},
		{"over the token budget in few characters", strings.Repeat("龘", 2500), "", "TOKEN-002"},
		{"within it in many", strings.Repeat(" information", 2000), "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, newline := range []string{"\n", "\r\n"} {
				save := func(text string) string { return strings.ReplaceAll(md(text), "\n", newline) }
				wantIDs(t, c.rules, tidy(t, tree{
					"SKILL.md":              save(skill(c.body + "\n")),
					"references/guide.md":   save("# Padding rows\n\n" + c.reference + "\n"),
					"references/a b.md":     "",
					"assets/template.md":    "[a](your-page.md) [b](next.md)",
					"expected_outputs/a.md": "[a](pages/1.md)",
					"report.sample.md":      "[a](pages/1.md)",
					"scripts/pad.py":        "",
					"../../CONTRIBUTING.md": "",
					"../other/SKILL.md":     named("other"),
				}))
			}
		})
	}
}

func TestLengthIsANoteWithinWhatTheSpecificationAdvises(t *testing.T) {
	for body, want := range map[string]string{
		strings.Repeat("x\n", 400):                       "TOKEN-001 INFO",
		strings.Repeat("x\n", 501):                       "TOKEN-001 WARNING",
		strings.Repeat("one two three four five\n", 501): "TOKEN-001 WARNING",
		strings.Repeat(" word", 3000):                    "TOKEN-002 INFO",
		strings.Repeat(" word", 5001):                    "TOKEN-002 WARNING",
	} {
		found := tidy(t, tree{"SKILL.md": skill(body)}).Findings
		if len(found) != 1 || fmt.Sprint(found[0].RuleID, " ", found[0].Severity) != want {
			t.Errorf("%d bytes: %+v, want %s", len(body), found, want)
		}
	}
}

func TestFindingsPointAtTheLine(t *testing.T) {
	r := tidy(t, tree{"SKILL.md": md(front("name: tidy\n\ndescription: Use when: ragged") + "\n´´´\nx\n´´´\n\nSee\n[a](gone.md).\n")})
	if len(r.Findings) != 2 || r.Findings[0].Line != 4 || r.Findings[1].Line != 13 {
		t.Errorf("want lines 4 and 13, got %+v", r.Findings)
	}
}

func TestAQuotedKeyIsStillCut(t *testing.T) {
	wantIDs(t, "LOAD-002", tidy(t, tree{"SKILL.md": front("name: tidy\n\"description\": Use when fixing bug #12")}))
}

func TestNoResultRepeatsALeak(t *testing.T) {
	const key = "ghp_" + "Zq8Lm3Vt7Rk2Wp9Xs5Hd6Jf4Nb1Cy0GaTeUo" // synthetic
	body := "[a](gone.md?token=" + key + ")\n[b](/home/quill/a.md)\n!´echo " + strings.Repeat("x ", 30) + key + "´\n"
	r := tidy(t, tree{"SKILL.md": described("Use when "+key+" is #1") + md(body)})
	wantIDs(t, "LINK-001 LINK-006 LOAD-002 PRIV-001 PRIV-003 PRIV-003 PRIV-003 SAFE-004", r)
	shown := r.Diff
	for _, f := range r.Findings {
		shown += f.Message
	}
	if strings.Contains(shown, key[:8]) || strings.Contains(shown, "quill") || !strings.Contains(r.Diff, "withheld") {
		t.Errorf("a leak is repeated: %s", shown)
	}
}

func TestOrphans(t *testing.T) {
	r := tidy(t, tree{
		"SKILL.md":              skill("Pad the rows. Run `scripts/lib/main.py`; icons are in `assets/icons/`.\n"),
		"scripts/lib/main.py":   "import helper\n",
		"scripts/lib/helper.py": "",
		"assets/icons/a.svg":    "",
		"references/rows.md":    "", // "rows" above is only a word
	})
	if len(r.Findings) != 1 || r.Findings[0].RuleID != rules.Orphan || r.Findings[0].File != "references/rows.md" {
		t.Errorf("want references/rows.md as the one orphan, got %+v", r.Findings)
	}
}

func TestHouseRules(t *testing.T) {
	wantIDs(t, "ANTI-013", tidy(t, tree{"SKILL.md": skill(""), "docs/more.md": ""}))
	wantIDs(t, "", tidy(t, tree{"SKILL.md": skill("[a](docs/more.md)"), "docs/more.md": ""}))
	strict := described("Enforces strict TDD. Use when coding.")
	wantIDs(t, "STEER-001", tidy(t, tree{"SKILL.md": strict}))
	wantIDs(t, "", tidy(t, tree{"SKILL.md": strict + "| Excuse | Reality |\n|---|---|\n"}))
	wantIDs(t, "", tidy(t, tree{"SKILL.md": described("Use when adding tests, with or without TDD.")}))
	r := tidy(t, tree{"SKILL.md": skill("- TODO: write this\n"), "CLAUDE.md": "a\n", "AGENTS.md": strings.Repeat("b\n", 6)})
	if !has(r, rules.Unfinished) || !has(r, rules.SplitInstructions) || r.Score != 100 {
		t.Errorf("want two free notes, got %d %+v", r.Score, r.Findings)
	}
}

func TestRepeatsAreOneFinding(t *testing.T) {
	r := tidy(t, tree{"SKILL.md": skill("[a](a.md)\n[b](b.md) [c](more.md)\n"), "more.md": "[d](d.md)"})
	if len(r.Findings) != 1 || r.Findings[0].Count != 3 || r.Findings[0].Repeats[1].File != "more.md" || r.Score != 85 {
		t.Errorf("score %d, %+v", r.Score, r.Findings)
	}
}

func TestALinkMayStayInItsPlugin(t *testing.T) {
	root := tree{
		"p/.claude-plugin/plugin.json": `{"name": "p"}`, "p/skills/pad/SKILL.md": named("pad"), "p/shared.md": "", "outside.md": "",
		"p/skills/tidy/SKILL.md": skill("[a](../pad/SKILL.md) [b](../../shared.md) [c](shared.md) [d](../../../outside.md)"),
	}.write(t)
	wantIDs(t, "LINK-002", check(t, defaults(), root)...)
}

func TestAnInnerSkillAnswersForItself(t *testing.T) {
	root := tree{"outer/SKILL.md": named("outer"), "outer/tidy/SKILL.md": skill("Run `rm -rf ~`.\n")}.write(t)
	results := check(t, defaults(), root)
	wantIDs(t, "", results[0])
	wantIDs(t, "LOAD-009 SAFE-001", results[1])
	if recorded := results[0].LabReport().Findings; len(recorded) != 1 || !recorded[0].Blocking {
		t.Errorf("the outer skill's digest covers the command, so its record must: %+v", recorded)
	}
	o := defaults()
	o.Exclude = []string{"tidy"}
	wantIDs(t, "SAFE-001", check(t, o, root)...)
}
