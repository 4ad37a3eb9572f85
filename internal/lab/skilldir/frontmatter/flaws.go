package frontmatter

import (
	"slices"
	"strconv"
	"strings"

	"evolve/internal/lab/skilldir/node"
)

// A FlawKind is a way in which a value is read as something else than was meant.
type FlawKind int

// The kinds of flaw.
const (
	Unparsable FlawKind = iota + 1 // not YAML as written: a colon and a space, text after a closing quote
	Comment                        // everything from a # on is dropped
	Marker                         // a first word opening with & or ! is dropped as an anchor or tag
	Collection                     // prose is read as a list or a map
	Dashes                         // valid YAML, but some loaders end the block at the --- in it
)

// A Flaw is a value that needs quoting: text[Start:End] should be Quoted.
type Flaw struct {
	Kind       FlawKind
	Key        string
	Line       int
	Start, End int
	Quoted     string
}

func (f *Frontmatter) findFlaws() []Flaw {
	var flaws []Flaw
	for _, e := range Entries(f.YAML) {
		kind, quoted := f.diagnose(e)
		if kind == 0 {
			continue
		}
		// \x2D is a hyphen to every YAML reader, and no fence to any loader.
		quoted = strings.ReplaceAll(quoted, "---", `--\x2D`)
		start := f.Start + e.Start
		flaws = append(flaws, Flaw{Kind: kind, Key: e.Key, Line: f.Line + e.Line, Start: start, End: start + len(e.Raw), Quoted: quoted})
	}
	return flaws
}

// diagnose returns what is wrong with an entry, if anything, and its cure.
func (f *Frontmatter) diagnose(e Entry) (FlawKind, string) {
	if f.Invalid == nil && !strings.ContainsAny(e.Raw, "#&![{:") && !strings.Contains(e.Raw, "---") {
		return 0, ""
	}
	value, err := e.Alone()
	switch {
	case err != nil && f.Invalid != nil && f.quotable(e):
		return Unparsable, Quote(withoutBrokenQuotes(e.Raw))
	case err != nil:
		return 0, ""
	case isProse(e.Key) && cutByComment(e) && f.quotable(e):
		return Comment, Quote(e.Raw)
	case isProse(e.Key) && strings.ContainsAny(e.Raw[:1], "&!") && f.quotable(e):
		return Marker, Quote(e.Raw)
	case isProse(e.Key) && (value.IsList() || value.IsMap()) && !listsPhrases(e, value):
		return Collection, Quote(e.Raw)
	case strings.Contains(value.Text(), "---") && strings.Contains(e.Raw, "---"):
		return Dashes, strconv.Quote(value.Text())
	}
	return 0, ""
}

// quotable reports whether the entry can only have been meant as one string.
// A key indented by mistake, or a real anchor, must not be folded into one.
func (f *Frontmatter) quotable(e Entry) bool {
	word := strings.Fields(e.Raw)[0]
	isAlias := word[0] == '*' && strings.Contains(f.YAML, "&"+word[1:])
	isAnchor := word[0] == '&' && len(word) > 1 && strings.Contains(f.YAML, "*"+word[1:])
	if e.IsBlock() || isAlias || isAnchor || strings.HasPrefix(word, "!!") {
		return false
	}
	_, wrapped, _ := strings.Cut(e.Raw, "\n")
	for line := range strings.Lines(wrapped) {
		key, _, ok := cutKey(line)
		if !isProse(e.Key) || ok && slices.Contains([]string{"name", "description", "license", "version", "metadata", "allowed-tools"}, key) {
			return false
		}
	}
	return true
}

// cutByComment reports whether YAML drops part of an unquoted value. A # with
// a space after it is taken as a deliberate comment when it is set off by two
// spaces or a line break, and after any key but a description.
func cutByComment(e Entry) bool {
	if strings.ContainsAny(e.Raw[:1], `"'`) || e.IsBlock() {
		return false
	}
	text := " " + e.Raw + " "
	for i := 1; i < len(text)-1; i++ {
		if text[i] != '#' || !isSpace(text[i-1]) {
			continue
		}
		setOff := i == 1 || isSpace(text[i-2]) || e.Key != "description" && e.Key != "when_to_use"
		return !setOff || !isSpace(text[i+1])
	}
	return false
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// listsPhrases reports whether a collection was written on purpose, as in
// ["one", "two"]. Joining such a thing into a sentence is the author's job.
func listsPhrases(e Entry, value node.Value) bool {
	return e.Key != "argument-hint" && (value.IsList() && e.Raw[0] == '[' || len(value.Pairs()) > 1)
}

// withoutBrokenQuotes removes quotes that were meant to enclose the whole
// value but that a quote or backslash inside it defeated.
func withoutBrokenQuotes(raw string) string {
	quote := raw[:1]
	if len(raw) < 2 || !strings.ContainsAny(quote, `"'`) || !strings.HasSuffix(raw, quote) {
		return raw
	}
	inner := raw[1 : len(raw)-1]
	if i := strings.Index(inner, quote); i > 0 && i+1 < len(inner) && !isSpace(inner[i-1]) && strings.ContainsAny(inner[i+1:i+2], " ,;:") {
		return raw // "one" and "two": the first quotation closes by itself
	}
	if quote == `'` {
		return strings.ReplaceAll(inner, `''`, `'`)
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}
