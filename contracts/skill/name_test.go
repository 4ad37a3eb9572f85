package skill

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"evolve/contracts/fault"
	"evolve/schemas"
)

var definitions = map[string]string{
	"---\nname: deploy\n---\n":                                       "deploy",
	"---\r\nname: deploy\r\n---\r\n":                                 "deploy",
	"\n--- \n\"name\" : 'deploy' # ours\n---":                        "deploy",
	"---\nname: >-\n  deploy\ndescription: x\n---\n":                 "deploy",
	"---\nname:\n  deploy\n---\n":                                    "deploy",
	"---\nname: \"de\\x70loy\"\n---\n":                               "deploy",
	"---\n{description: x, name: deploy}\n---\n":                     "deploy",
	"---\n  name: deploy\n---\n":                                     "deploy",
	"---\ntitle: &t deploy\nname: *t\n---\n":                         "deploy",
	"---\nname: !!str deploy\n---\n":                                 "deploy",
	"---\ndescription: \"a\nname: other\"\nname: deploy\n---\n":      "deploy",
	"---\nmetadata:\n  name: other\nname: deploy\n---\n":             "deploy",
	"---\ndescription: Use when: asked\nname: |\n  deploy\n---\n":    "deploy", // not YAML
	"---\r\nname: deploy\r\ndescription: Use when: asked\r\n---\r\n": "deploy",
	"---\nname: other\nname: deploy\n---\n":                          "deploy",
	"---\nname: 2048\n---\n":                                         "2048",
	"---\nname: null\n---\n":                                         "",
	"---\nname: [a, b]\n---\n":                                       "",
	"---\n---\nname: other\n---\n":                                   "",
	"# Title\n\n---\nname: other\n---\n":                             "",
}

func TestDeclaredName(t *testing.T) {
	for text, want := range definitions {
		if got := DeclaredName(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzDeclaredName(f *testing.F) {
	for text := range definitions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if slug := Slug(DeclaredName(text)); slug != Slug(slug) && !schemas.Secret(slug) {
			t.Errorf("%q is no slug", slug)
		}
	})
}

func TestReadPrefersTheDeclaredName(t *testing.T) {
	const named = "---\r\nname: PDF Tools\r\n---\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(named)
	for text, want := range map[string]string{named: "pdf-tools", "\ufeff" + named: "pdf-tools", wide: "pdf-tools", "no name": "my-copy"} {
		dir := filepath.Join(t.TempDir(), "My Copy")
		if err := os.CopyFS(dir, fstest.MapFS{File: {Data: []byte(text)}}); err != nil {
			t.Fatal(err)
		}
		digest, _ := TreeDigest(dir)
		for _, path := range []string{dir, filepath.Join(dir, File)} {
			if got, err := Read(path); err != nil || got.Name != want || got.Declared != (want == "pdf-tools") || got.Digest != digest {
				t.Errorf("%q: %+v, %v", text, got, err)
			}
		}
	}
	if _, err := Read(t.TempDir()); !fault.Is(err, "not-a-skill") {
		t.Errorf("an empty folder: %v", err)
	}
}

func TestVeryManyKeysDoNotHideTheName(t *testing.T) {
	if got := DeclaredName("---\n" + strings.Repeat("a:\n", 50_000) + "name: deploy\n---\n"); got != "deploy" {
		t.Errorf("got %q", got)
	}
}
