package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/schemas"
)

// The pages whose recipes need the lab too are run by its tests.
func TestTheRecipes(t *testing.T) {
	for _, page := range []string{"docs/audit.md", "docs/own-results.md", "docs/results.md"} {
		t.Run(path.Base(page), func(t *testing.T) {
			if _, err := exec.LookPath("jq"); err != nil && page == "docs/audit.md" {
				t.Skip("needs jq")
			}
			t.Parallel()
			testenv.Replay{Page: page}.Run(t)
		})
	}
}

func TestTheManualNamesRealCommands(t *testing.T) { testenv.ManualCommands(t, program) }

func TestTheExampleRecordsAreValid(t *testing.T) {
	for schema, record := range map[string]string{
		"receipt": testenv.Recipe(t, "receipt"),
		"catalog": testenv.Recipe(t, "catalog"),
		"result":  testenv.Recipe(t, "result"),
	} {
		if _, err := schemas.Get(schema).Read([]byte(record)); err != nil {
			t.Errorf("%s: %v", schema, err)
		}
	}
}

// A console block is run with the rest of its page, and any other by its name.
// Only a text block, which shows a format, needs no test.
func TestEveryBlockOfTheManualHasATest(t *testing.T) {
	var allTests, replayTests string
	for _, file := range testenv.Must(filepath.Glob("../*/*_test.go")) {
		source := string(testenv.Must(os.ReadFile(file)))
		allTests += source
		if strings.Contains(source, "testenv.Replay{") {
			replayTests += source
		}
	}
	for _, block := range testenv.Blocks() {
		switch block.Language {
		case "text":
		case "console":
			if !strings.Contains(replayTests, `"`+block.Page+`"`) {
				t.Errorf("no test gives %s to testenv.Replay", block.Page)
			}
		default:
			if !strings.Contains(allTests, `testenv.Recipe(t, "`+block.Name+`")`) {
				t.Errorf("%s: name this block on its fence, and have a test run it by testenv.Recipe:\n%s", block.Page, block.Text)
			}
		}
	}
}

func TestTheDocsLinkOnlyToWhatExists(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link := regexp.MustCompile(`(?:\]\(|src=")([^)":#]*)(?:#([^)]*))?[)"]`)
	pages := testenv.Manual()
	for page, text := range pages {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if _, err := os.Stat("../../" + target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !anchors(pages[target])[anchor] {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
		if strings.HasPrefix(page, "docs/") && !strings.Contains(pages["README.md"], "("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) map[string]bool {
	punctuation := regexp.MustCompile(`[^a-z0-9 _-]`)
	names := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names[strings.ReplaceAll(words, " ", "-")] = true
	}
	return names
}
