package skill

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
)

// An Identity is all that the ledger takes from a skill.
type Identity struct {
	// Name is the [Slug] of the name in SKILL.md, else of the folder's name, else
	// empty. The folder comes second since copies are often called old and new.
	Name     string
	Declared bool // Name is from SKILL.md
	Digest   contracts.Digest

	withLF, withCRLF contracts.Digest // for Checkouts
}

// Read identifies the skill in a folder. The path of its SKILL.md will do too.
func Read(dir string) (id Identity, err error) {
	if filepath.Base(dir) == File {
		dir = filepath.Dir(dir)
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return id, fault.New(fault.System, "input-not-found", "there is no such folder").At(dir, 0)
	} else if err != nil {
		return id, err
	}
	text, err := readStart(filepath.Join(dir, File))
	if err != nil {
		return id, fault.Refuse("not-a-skill", "holds no readable %s", File).At(dir, 0).WithHint("point at the skill's own folder")
	}
	id.Name = Slug(DeclaredName(text))
	id.Declared = id.Name != ""
	if !id.Declared {
		id.Name = Slug(filepath.Base(Resolve(dir)))
	}
	id.Digest, id.withLF, id.withCRLF, err = checkoutDigests(dir)
	return id, err
}

// maxFrontmatter bounds how much of a definition is read. Real blocks are under 4 KiB.
const maxFrontmatter = 256 << 10

func readStart(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe would never open
		return "", fs.ErrInvalid
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxFrontmatter))
	return string(text), err
}

var (
	frontmatter = regexp.MustCompile(`(?ms)\A\s*---[ \t\r]*\n(.*?)^---[ \t\r]*$`)
	nameEntry   = regexp.MustCompile(`(?m)^["']?name["']?[ \t]*:.*(\n[ \t].*)*`)
)

// Body returns the text of a SKILL.md below its frontmatter, and whether it has any.
func Body(text string) (body string, hasFrontmatter bool) {
	block := frontmatter.FindString(text)
	return text[len(block):], block != ""
}

// DeclaredName returns the name in the frontmatter of a SKILL.md's text, or "".
//
// Prose left unquoted often keeps a block from being YAML, and harnesses load it
// all the same. The name's own entry is then read alone: the last, if there are two.
func DeclaredName(text string) string {
	block := frontmatter.FindStringSubmatch(text)
	if block == nil {
		return ""
	}
	name, err := nameIn(block[1])
	if entries := nameEntry.FindAllString(block[1], -1); err != nil && len(entries) > 0 {
		name, _ = nameIn(entries[len(entries)-1])
	}
	return name
}

// nameIn decodes the name alone. Decoding the whole block would compare each key
// with every other.
func nameIn(block string) (name string, err error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(block), &document); err != nil {
		return "", err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return "", nil
	}
	for entry := range slices.Chunk(document.Content[0].Content, 2) {
		key, value := entry[0], cmp.Or(entry[1].Alias, entry[1])
		if key.Value == "name" && value.Kind == yaml.ScalarNode {
			err = value.Decode(&name)
		}
	}
	return strings.TrimSpace(name), err
}

// Slug returns a name as a contract holds it, in lower-case letters, digits and
// hyphens, or "" if it has no such form.
func Slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	if len(slug) < 2 || !schemas.Plain(slug) || schemas.Secret(name) {
		return ""
	}
	return slug
}
