package frontmatter

import (
	"slices"
	"strings"

	"evolve/internal/lab/skilldir/node"
)

// An Entry is a "key: value" found by its indentation alone, so it can be
// found in a block that is not valid YAML. Offsets are into the block.
type Entry struct {
	Key    string
	Indent int
	Line   int    // lines of the block before it
	Below  bool   // the value starts on a line after its key
	Start  int    // of Raw
	Raw    string // the value as typed, with any wrapped lines
}

// IsBlock reports whether the value is a block scalar, opened by | or >.
func (e Entry) IsBlock() bool {
	header := strings.Fields(e.Raw)[0]
	first, _, _ := strings.Cut(e.Raw[len(header):], "\n")
	first = strings.TrimSpace(first)
	return strings.ContainsAny(header[:1], "|>") && strings.Trim(header[1:], "+-123456789") == "" &&
		(first == "" || first[0] == '#')
}

// Alone returns what a YAML reader makes of the entry, whatever is around it.
func (e Entry) Alone() (node.Value, *node.SyntaxError) {
	key := "key: "
	if e.Below {
		key += "\n "
	}
	v, err := node.YAML(key+e.Raw+"\n", 1)
	return v.Get("key"), err
}

// isProse reports whether a key holds free text, where YAML's special
// characters are far more likely punctuation than syntax.
func isProse(key string) bool {
	return slices.Contains([]string{"description", "when_to_use", "compatibility", "argument-hint", "short-description"}, key)
}

// Entries returns the keys of a block that have a value of their own, rather
// than nested keys or list items.
func Entries(block string) []Entry {
	lines := slices.Collect(strings.Lines(block))
	var entries []Entry
	for i, offset := 0, 0; i < len(lines); i++ {
		start := offset
		offset += len(lines[i])
		key, after, ok := cutKey(lines[i])
		if !ok || strings.TrimSpace(after) == "" && key != "description" && key != "when_to_use" {
			continue
		}
		e := Entry{Key: key, Indent: indent(lines[i]), Line: i}
		for i+1 < len(lines) && (indent(lines[i+1]) > e.Indent || strings.TrimSpace(lines[i+1]) == "") {
			i++
			offset += len(lines[i])
		}
		value := block[start+len(lines[e.Line])-len(after) : offset]
		e.Raw = strings.TrimSpace(value)
		e.Below = strings.TrimSpace(after) == ""
		e.Start = offset - len(value) + strings.Index(value, e.Raw)
		if e.Raw != "" && !strings.HasPrefix(e.Raw, "- ") {
			entries = append(entries, e)
		}
	}
	return entries
}

func cutKey(line string) (key, after string, ok bool) {
	key, after, ok = strings.Cut(line[indent(line):], ":")
	if n := len(key); n > 2 && key[0] == key[n-1] && strings.ContainsAny(key[:1], `"'`) {
		key = key[1 : n-1]
	}
	ok = ok && key != "" && !strings.ContainsAny(key, " \t#\"'") && (after == "" || strings.ContainsAny(after[:1], " \t\r\n"))
	return key, after, ok
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Quote returns text as a double-quoted YAML scalar. Line breaks stay where
// they are, and fold as they did when the text was unquoted.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
