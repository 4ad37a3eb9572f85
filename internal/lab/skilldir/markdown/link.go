package markdown

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/v2/text"
)

// A Link is a destination as it is written in the text at Offset.
type Link struct {
	Offset      int
	Destination string
}

// A TargetKind says what a destination can be checked against.
type TargetKind int

// The kinds of target.
const (
	Relative  TargetKind = iota // a path from the file; an empty path is the file itself
	External                    // has a scheme, such as https: or app:
	Absolute                    // starts at the root of some site, disk or home folder
	Templated                   // holds a placeholder that something else fills in
)

// A Target is a decoded destination.
type Target struct {
	Kind   TargetKind
	Path   string
	Anchor string
}

// Target decodes the destination: escapes, entities, percent signs, query and anchor.
func (l Link) Target() Target {
	raw := string(text.NewDecoder().Decode([]byte(l.Destination)))
	path, anchor, _ := strings.Cut(raw, "#")
	path, _, _ = strings.Cut(path, "?")
	t := Target{Path: unescape(path), Anchor: unescape(anchor)}
	first, _, _ := strings.Cut(path, "/")
	switch {
	case IsTemplated(t.Path + t.Anchor):
		t.Kind = Templated
	case strings.Contains(first, ":") || strings.HasPrefix(path, "//"):
		t.Kind = External
	case strings.HasPrefix(path, "/") || first == "~":
		t.Kind = Absolute
	}
	return t
}

// IsTemplated reports whether a path holds a placeholder or a wildcard.
func IsTemplated(path string) bool {
	return strings.ContainsAny(path, "{}<>[]$*|…") || strings.Contains(path, "...") || strings.Contains(path, "%s")
}

func unescape(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}
