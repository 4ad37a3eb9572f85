package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evolve/internal/state"
	"evolve/ledger"
)

// A vocabulary is kinds of entry and reason codes. A blind trial's codes stand
// apart, since a decision has some of the same spelling.
type vocabulary struct{ kinds, reasons, trialReasons []string }

func TestFrozenVectorsHoldEveryKindAndReason(t *testing.T) {
	t.Parallel()
	known, held := knownVocabulary(t), frozenVocabulary(t)
	compareWords(t, "kind", known.kinds, held.kinds)
	compareWords(t, "reason code", known.reasons, held.reasons)
	compareWords(t, "blind trial's reason code", known.trialReasons, held.trialReasons)
}

// compareWords looks both ways, so that a search of the source that finds too little fails too.
func compareWords(t *testing.T, what string, known, frozen []string) {
	t.Helper()
	for _, word := range known {
		if !slices.ContainsFunc(frozen, func(stored string) bool { return spells(word, stored) }) {
			t.Errorf("no frozen vector holds the %s %q: add one", what, word)
		}
	}
	for _, stored := range slices.Compact(slices.Sorted(slices.Values(frozen))) {
		if !slices.ContainsFunc(known, func(word string) bool { return spells(word, stored) }) {
			t.Errorf("the %s %q is frozen, and knownVocabulary does not find it in the source", what, stored)
		}
	}
}

// spells reports whether word is the stored one, or an ending of it such as "-tests-missing".
func spells(word, stored string) bool {
	return word == stored || strings.HasPrefix(word, "-") && strings.HasSuffix(stored, word)
}

func frozenVocabulary(t *testing.T) (v vocabulary) {
	type outcome struct {
		Reasons []string `json:"reason_codes"`
	}
	for _, folder := range vectorFolders(t) {
		for _, e := range restoreVectors(t, folder).entries(t) {
			v.kinds = append(v.kinds, e.Kind)
			switch e.Kind {
			case ledger.Genesis, state.ReceiptKind: // these have no outcome
			case "trial-result":
				v.trialReasons = append(v.trialReasons, decoded[outcome](t, e.Payload.Outcome).Reasons...)
			default:
				v.reasons = append(v.reasons, decoded[outcome](t, e.Payload.Outcome).Reasons...)
			}
		}
	}
	return v
}

// knownVocabulary reads the source, since a list kept by hand could miss what the vectors miss.
func knownVocabulary(t *testing.T) vocabulary {
	v := vocabulary{kinds: []string{ledger.Genesis, state.ReceiptKind}}
	for _, file := range sourceFiles(t, "internal/state") {
		for _, text := range stringsIn(file) {
			if _, isKind := state.SchemaOf(text); isKind {
				v.kinds = append(v.kinds, text)
			}
		}
	}
	for _, file := range sourceFiles(t, "trials") {
		if file.Name.Name == "blind" {
			v.trialReasons = append(v.trialReasons, reasonsIn(file)...)
		} else {
			v.reasons = append(v.reasons, reasonsIn(file)...)
		}
	}
	return v
}

var declaresReasons = regexp.MustCompile(`reason codes?|reasons for`)

// reasonsIn returns the constants whose comment calls them reasons, and the
// strings that are appended to a list called reasons.
func reasonsIn(file *ast.File) (codes []string) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GenDecl:
			if node.Tok == token.CONST && declaresReasons.MatchString(node.Doc.Text()) {
				codes = append(codes, stringsIn(node)...)
			}
		case *ast.CallExpr:
			if types.ExprString(node.Fun) == "append" && types.ExprString(node.Args[0]) == "reasons" {
				codes = append(codes, stringsIn(node)...)
			}
		}
	}
	return codes
}

func stringsIn(root ast.Node) (texts []string) {
	for node := range ast.Preorder(root) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			texts = append(texts, strings.Trim(literal.Value, "\"`"))
		}
	}
	return texts
}

// sourceFiles parses the Go files in and below one folder of the module, without the tests.
func sourceFiles(t *testing.T, folder string) (files []*ast.File) {
	err := filepath.WalkDir(filepath.Join("..", "..", folder), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		files = append(files, file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
