package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evolve/schemas"
)

var systems = []string{"linux", "darwin", "windows"}

// linked lists what this program links on a system, in go list's template syntax.
func linked(t *testing.T, system, template string) []string {
	list := exec.Command("go", "list", "-deps", "-f", template, ".")
	list.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
	out, err := list.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list for %s: %v", system, err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

func TestEvolveLinksNoWayToRunAnything(t *testing.T) {
	for _, system := range systems {
		packages := linked(t, system, "{{.ImportPath}}")
		if !slices.Contains(packages, "evolve/ledger") {
			t.Fatalf("%s: the list lacks our own packages", system)
		}
		for _, name := range packages {
			if name == "os/exec" || name == "plugin" || strings.HasPrefix(name, "evolve/internal/lab") || strings.Contains(name, "tiktoken") {
				t.Errorf("%s: evolve links %s", system, name)
			}
		}
	}
}

// reaching matches whatever opens a socket or starts a process.
var reaching = regexp.MustCompile(`^(net\.(Dial|Listen|Lookup|Resolve|File)\w*|http\.(Get|Head|Post\w*|Client|Transport|Default\w+|ListenAndServe\w*)|\w+\.ListenAndServe\w*|` +
	`tls\.\w+|os\.StartProcess|(syscall|unix|windows)\.(Socket|Connect|Bind|Exec|ForkExec|StartProcess|CreateProcess|ShellExecute|(Raw)?Syscall)\w*)$`)

func TestOurCodeOpensOnlyTheUnixSocket(t *testing.T) {
	const ownFiles = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	for _, system := range systems {
		for _, path := range linked(t, system, ownFiles) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, func(node ast.Node) bool {
				if call, ok := node.(*ast.CallExpr); ok && onUnixSocket(call) && filepath.Base(filepath.Dir(path)) == "daemon" {
					return false
				}
				if name := qualified(node); reaching.MatchString(name) && name != "net.Listener" {
					t.Errorf("%s: %s uses %s", system, path, name)
				}
				return true
			})
		}
	}
}

func qualified(node ast.Node) string {
	if selector, ok := node.(*ast.SelectorExpr); ok {
		if owner, ok := selector.X.(*ast.Ident); ok {
			return owner.Name + "." + selector.Sel.Name
		}
	}
	return ""
}

func onUnixSocket(call *ast.CallExpr) bool {
	if len(call.Args) == 0 {
		return false
	}
	network, literal := call.Args[0].(*ast.BasicLit)
	return literal && network.Value == `"unix"` || qualified(call.Args[0]) == "syscall.AF_UNIX" || qualified(call.Args[0]) == "unix.AF_UNIX"
}

// Every release_authority that either program writes is a contracts.NoAuthority,
// which has no true value, and no schema admits one.
func TestNoPathYieldsReleaseAuthority(t *testing.T) {
	fields := 0
	err := filepath.WalkDir("../..", func(path string, _ os.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		for line := range strings.Lines(string(text)) {
			if strings.Contains(line, `json:"release_authority`) {
				fields++
				if !strings.Contains(line, "NoAuthority") {
					t.Errorf("%s: %s", path, line)
				}
			} else if regexp.MustCompile(`release_authority\\?"? ?[:=] ?[^f ]`).MatchString(line) {
				t.Errorf("%s: %s", path, line)
			}
		}
		return err
	})
	if err != nil || fields < 3 {
		t.Fatalf("found %d fields: %v", fields, err)
	}
	for _, name := range schemas.Names() {
		source := strings.Join(strings.Fields(string(schemas.Get(name).Source())), "")
		if strings.Count(source, `"release_authority":`) != strings.Count(source, `"release_authority":{"$ref":"#/$defs/no_authority"}`) {
			t.Errorf("the %s schema has a release_authority that is not constant", name)
		}
	}
}

// The rule packages must stay pure, and the ledger must know nothing of skills.
func TestImportsPointInward(t *testing.T) {
	allowed := map[string]*regexp.Regexp{
		"evolve/ledger":         regexp.MustCompile(`^evolve/(contracts/fault|internal/pipeline|ledger/internal/\w+)$`),
		"evolve/internal/state": regexp.MustCompile(`^evolve/(ledger|schemas|patterns|(contracts|trials)(/\w+)?)$`),
	}
	pure := regexp.MustCompile(`^evolve/(patterns|trials(/\w+)?|internal/state)$`)
	for _, line := range linked(t, "linux", `{{if and .Module .Module.Main}}{{.ImportPath}} {{join .Imports " "}}{{end}}`) {
		name, imports, _ := strings.Cut(line, " ")
		for imported := range strings.FieldsSeq(imports) {
			ours, public := strings.HasPrefix(imported, "evolve/"), !strings.Contains(name, "/internal/") && !strings.Contains(name, "/cmd/")
			switch rule := allowed[name]; {
			case ours && rule != nil && !rule.MatchString(imported),
				ours && rule == nil && public && strings.Contains(imported, "/internal/"),
				pure.MatchString(name) && slices.Contains([]string{"os", "net", "io/fs", "crypto/rand"}, imported):
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

func TestOperationsLinkNoCommandLine(t *testing.T) {
	for _, line := range linked(t, "linux", `{{.ImportPath}} {{join .Deps " "}}`) {
		name, deps, _ := strings.Cut(line, " ")
		if (name == "evolve/internal/service" || name == "evolve/internal/daemon") && strings.Contains(deps, "spf13/") {
			t.Errorf("%s links cobra", name)
		}
	}
}

// A program that uses a public package has no use for our flags.
func TestPublicPackagesNameNoFlags(t *testing.T) {
	const publicFiles = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	flag := regexp.MustCompile(`\B--[a-z]{2}`)
	for _, line := range linked(t, "linux", publicFiles) {
		name, path, _ := strings.Cut(line, " ")
		if strings.Contains(name, "/internal/") || strings.Contains(name, "/cmd/") {
			continue
		}
		if text := orExit(os.ReadFile(path)); flag.Match(text) {
			t.Errorf("%s names a flag", path)
		}
	}
}
