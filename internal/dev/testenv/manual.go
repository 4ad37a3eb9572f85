package testenv

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
)

// Manual returns the text of each page that users read, by its path from the repository's root.
func Manual() map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "skills/*/SKILL.md"} {
		for _, path := range Must(filepath.Glob("../../" + pattern)) {
			pages[strings.TrimPrefix(filepath.ToSlash(path), "../../")] = string(Must(os.ReadFile(path)))
		}
	}
	return pages
}

// ManualCommands demands that every command line of a program in the manual, in a block
// or in a sentence, names a real command and flags that it has.
func ManualCommands(t *testing.T, program func(*cli.Env) *cobra.Command) {
	root, _, _ := parse(t, program, "--version")
	commandLine := regexp.MustCompile("(?m)(?:`|^\\$ |^ *```sh.*\n|&& )" + root.Name() + " ([a-z][^`'|#\n]*)")
	var found int
	for page, text := range Manual() {
		for _, match := range commandLine.FindAllStringSubmatch(text, -1) {
			found++
			checkCommandLine(t, root, page, match[1])
		}
	}
	if found < 20 {
		t.Errorf("only %d command lines were found", found)
	}
}
