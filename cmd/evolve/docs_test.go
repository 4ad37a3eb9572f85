package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"evolve/internal/cli"
	"evolve/internal/dev/testenv"
	"evolve/schemas"
)

func TestWalkthrough(t *testing.T) { testenv.Replay{Page: "docs/walkthrough.md"}.Run(t) }

func TestTheExampleRecordsAreValid(t *testing.T) {
	for _, block := range testenv.Blocks(t, "docs/records.md", "json") {
		if _, err := schemas.Get(block.Info).Read([]byte(block.Text)); err != nil {
			t.Errorf("%s: %v", block.Info, err)
		}
	}
}

func TestTheDocsLinkOnlyToFilesThatExist(t *testing.T) {
	top, _ := filepath.Glob("../../*.md")
	pages, _ := filepath.Glob("../../docs/*.md")
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	readme, _ := os.ReadFile("../../README.md")
	for _, page := range append(top, pages...) {
		text, _ := os.ReadFile(page)
		for _, match := range link.FindAllSubmatch(code.ReplaceAll(text, nil), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(match[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	for _, page := range pages {
		if name := "docs/" + filepath.Base(page); !strings.Contains(string(readme), "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

func TestTheCommandsPageNamesEveryCommand(t *testing.T) {
	page, _ := os.ReadFile("../../docs/commands.md")
	for _, cmd := range program(new(cli.Env)).Commands() {
		if !strings.Contains(string(page), "`"+cmd.Name()+"`") {
			t.Errorf("%s is missing", cmd.Name())
		}
	}
}
