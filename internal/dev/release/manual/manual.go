// Package manual makes a program's man pages and shell completions from its real
// command tree. Only tests import it, so no shipped program links cobra/doc.
package manual

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"evolve/internal/cli"
	"evolve/internal/dev/testenv"
)

// Generate writes man/man1 and completions, and checks that every command's page has
// its flags. They go in the folder EVOLVE_MANUAL_DIR, which `make dist` sets, or else
// in a temporary one.
func Generate(t *testing.T, program func(*cli.Env) *cobra.Command) {
	dir := cmp.Or(os.Getenv("EVOLVE_MANUAL_DIR"), t.TempDir())
	man, completions := filepath.Join(dir, "man", "man1"), filepath.Join(dir, "completions")
	testenv.Check(t, os.MkdirAll(man, 0o755))
	testenv.Check(t, os.MkdirAll(completions, 0o755))

	var root *cobra.Command // as it is once cli.Run has added the common flags
	cli.Run(t.Context(), func(env *cli.Env) *cobra.Command { root = program(env); return root },
		&cli.Env{Stdout: io.Discard, Stderr: io.Discard}, []string{"--version"})
	name := root.Name()
	testenv.Check(t, root.GenBashCompletionFileV2(filepath.Join(completions, name+".bash"), true))
	testenv.Check(t, root.GenZshCompletionFile(filepath.Join(completions, "_"+name)))
	testenv.Check(t, root.GenFishCompletionFile(filepath.Join(completions, name+".fish"), true))
	testenv.Check(t, root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, name+".ps1")))

	root.DisableAutoGenTag = true
	walk(root, asMarkdown)
	testenv.Check(t, doc.GenManTree(root, &doc.GenManHeader{Source: "evolve", Manual: "evolve manual"}, man))
	walk(root, func(cmd *cobra.Command) {
		page, err := os.ReadFile(filepath.Join(man, strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1"))
		testenv.Check(t, err)
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !f.Hidden && !strings.Contains(string(page), "--"+f.Name) {
				t.Errorf("the man page of %s lacks --%s", cmd.CommandPath(), f.Name)
			}
		})
	})
}

func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			walk(sub, visit)
		}
	}
}

// asMarkdown rewrites a command's plain help as the Markdown that cobra/doc takes it
// for: indented lines keep their layout, and the rest keep their punctuation.
func asMarkdown(cmd *cobra.Command) {
	markup := regexp.MustCompile(`[\\*_<>\[\]]`)
	var long strings.Builder
	fenced := false
	for line := range strings.Lines(cmd.Long + "\n\n") {
		if indented := strings.HasPrefix(line, "  "); indented != fenced {
			long.WriteString("\n```\n")
			fenced = indented
		}
		if !fenced {
			line = markup.ReplaceAllString(line, `\$0`)
		}
		long.WriteString(line)
	}
	cmd.Long = strings.TrimSpace(long.String())
}
