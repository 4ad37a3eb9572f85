package skill

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"evolve/contracts"
)

func digestOf(t *testing.T, files map[string]string, more ...func(dir string) error) contracts.Digest {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	for _, step := range more {
		if err := step(dir); err != nil {
			t.Skip(err)
		}
	}
	digest, err := TreeDigest(dir)
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

func TestTreeDigestIsTheDocumentedHash(t *testing.T) {
	// By path components, a/z comes before a-b, though "-" sorts before "/".
	want := contracts.Sum([]byte("SKILL.md:" + contracts.Sum([]byte("s")) + "\na/z:" + contracts.Sum([]byte("z")) + "\na-b:" + contracts.Sum(nil)))
	if got := digestOf(t, map[string]string{"SKILL.md": "s", "a/z": "z", "a-b": "", ".git/HEAD": "x", "a/x.pyc": "x", ".DS_Store": "x"}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTreeDigestIgnoresHowNamesAreComposed(t *testing.T) {
	if digestOf(t, map[string]string{"caf\u00e9.md": "x"}) != digestOf(t, map[string]string{"cafe\u0301.md": "x"}) {
		t.Error("the digest depends on the normal form of a name")
	}
}

func TestTreeDigestDoesNotFollowLinks(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	linked := func(content string) contracts.Digest {
		return digestOf(t, map[string]string{"SKILL.md": "s"},
			func(string) error { return os.WriteFile(outside, []byte(content), 0o600) },
			func(dir string) error { return os.Symlink(outside, filepath.Join(dir, "link")) })
	}
	if first := linked("one"); first != linked("two") || first == digestOf(t, map[string]string{"SKILL.md": "s", "link": outside}) {
		t.Error("a link must count by its target's name, and not as a file")
	}
}

func TestACheckoutKnowsItsOtherLineEnds(t *testing.T) {
	folder := func(text string) Identity {
		dir := t.TempDir()
		files := fstest.MapFS{File: {Data: []byte(text)}, "logo.png": {Data: []byte("\x00\r\n\n")}, "old-mac.txt": {Data: []byte("a\rb\n")}}
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		id, err := Read(dir)
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	lf, crlf, mixed := folder("a\nb\n"), folder("a\r\nb\r\n"), folder("a\r\nb\n")
	for name, c := range map[string][2][]contracts.Digest{
		"LF":    {lf.Checkouts(), {lf.Digest, crlf.Digest}},
		"CRLF":  {crlf.Checkouts(), {crlf.Digest, lf.Digest}},
		"mixed": {mixed.Checkouts(), {mixed.Digest, lf.Digest, crlf.Digest}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}
