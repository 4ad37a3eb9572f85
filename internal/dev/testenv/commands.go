package testenv

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
)

// MessageCommands demands that every command line of a program that a message of either
// program quotes or suggests names a real command, and flags that it has.
func MessageCommands(t *testing.T, program func(*cli.Env) *cobra.Command) {
	root, _, _ := parse(t, program, "--version")
	commandLine := regexp.MustCompile("(?:^|[`\"]|: )" + root.Name() + " ([a-z][^`\"'|#%;,\n]*)")
	var found int
	for _, path := range shippedSources(t) {
		for _, text := range stringsIn(path) {
			for _, match := range commandLine.FindAllStringSubmatch(text, -1) {
				if match[0][0] == ':' && !strings.Contains(match[1], "--") { // it may be a sentence
					continue
				}
				found++
				checkCommandLine(t, root, path, match[1])
			}
		}
	}
	if found < 20 {
		t.Errorf("only %d command lines were found", found)
	}
}

// checkCommandLine checks the words that follow the program's name.
func checkCommandLine(t *testing.T, root *cobra.Command, where, line string) {
	own, _, _ := strings.Cut(line, " -- ")
	words := strings.Fields(own)
	cmd, _, err := root.Find(words)
	if err != nil || cmd == root {
		t.Errorf("%s: no such command: %s %s", where, root.Name(), line)
		return
	}
	for _, word := range words {
		name, isFlag := strings.CutPrefix(word, "--")
		if isFlag && name != "help" && cmd.Flag(name) == nil {
			t.Errorf("%s: no flag --%s in: %s %s", where, name, root.Name(), line)
		}
	}
}

// shippedSources lists the Go files of the two programs, for a test of one of them.
func shippedSources(t *testing.T) (paths []string) {
	for _, dir := range []string{"cmd", "internal"} {
		Check(t, filepath.WalkDir(filepath.Join("..", "..", dir), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "dev" || entry.Name() == "testdata":
				return fs.SkipDir
			case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
				paths = append(paths, path)
			}
			return nil
		}))
	}
	return paths
}

// stringsIn returns the string literals of a Go file.
func stringsIn(path string) (texts []string) {
	file := Must(parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution))
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			texts = append(texts, Must(strconv.Unquote(literal.Value)))
		}
	}
	return texts
}
