package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"evolve/internal/cli"
	"evolve/internal/dev/testenv"
	"evolve/schemas"
)

// fenced returns each block of a page whose info string starts with language: the
// rest of that string, and the text.
func fenced(t *testing.T, page, language string) [][]string {
	text, err := os.ReadFile(filepath.Join("../..", page))
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?ms)^```"+language+" ?([^\n]*)\n(.*?)^```").FindAllStringSubmatch(string(text), -1)
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	for i := range blocks {
		blocks[i] = blocks[i][1:]
	}
	return blocks
}

func TestReadme(t *testing.T) { replayPage(t, "README.md") }

func TestWalkthrough(t *testing.T) { replayPage(t, "docs/walkthrough.md") }

// replayPage runs a page's commands in one shell. Each must print the lines shown
// under it, in order, and must fail exactly if the first of them is an error.
func replayPage(t *testing.T, page string) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	const separator = "\n=== exit "
	script := "exec 2>&1\n"
	var commands, shown []string
	for _, block := range fenced(t, page, "console") {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				script += command + "printf '" + separator + "%03d' $?\n"
				commands, shown = append(commands, command), append(shown, "")
			} else {
				shown[len(shown)-1] += "^" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(line, "\n")), "…", "[^\n]*") + "$.*"
			}
		}
	}
	shell := exec.Command("sh", "-c", script)
	shell.Dir = testenv.TempDir(t)
	out, err := shell.Output()
	if err != nil {
		t.Fatal(err)
	}
	rest := string(out)
	for i, command := range commands {
		printed, after, _ := strings.Cut(rest, separator)
		if failed := after[:3] != "000"; failed != strings.HasPrefix(shown[i], "^evolve: ") || !regexp.MustCompile("(?ms)"+shown[i]).MatchString(printed) {
			t.Fatalf("$ %sexited %s and printed\n%s\nwhich does not match\n%s", command, after[:3], printed, shown[i])
		}
		rest = after[3:]
	}
}

func TestTheExampleRecordsAreValid(t *testing.T) {
	for _, block := range fenced(t, "docs/records.md", "json") {
		if _, err := schemas.Get(block[0]).Read([]byte(block[1])); err != nil {
			t.Errorf("%s: %v", block[0], err)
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
