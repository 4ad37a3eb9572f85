package main

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/schemas"
)

// The pages whose recipes need the lab too are run by its tests.
func TestTheRecipes(t *testing.T) {
	for _, page := range []string{"audit.md", "own-results.md", "results.md"} {
		t.Run(page, func(t *testing.T) {
			if _, err := exec.LookPath("jq"); err != nil && page == "audit.md" {
				t.Skip("needs jq")
			}
			t.Parallel()
			testenv.Replay{Page: "docs/" + page}.Run(t)
		})
	}
}

func TestTheManualNamesRealCommands(t *testing.T) { testenv.ManualCommands(t, program) }

func TestTheExampleRecordsAreValid(t *testing.T) {
	for _, block := range append(testenv.Blocks(t, "docs/formats.md", "json"), testenv.Blocks(t, "docs/fixed-plans.md", "json")...) {
		if _, err := schemas.Get(block.Info).Read([]byte(block.Text)); err != nil {
			t.Errorf("%s: %v", block.Info, err)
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
