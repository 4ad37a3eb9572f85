package blind

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Even removes the marks of the editor or system that saved a text. One arm's line
// endings, trailing spaces or way of writing accents would tell a reviewer whose it is.
func Even(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	text = trimLines(norm.NFC.String(text))
	return strings.TrimRight(strings.TrimLeft(text, "\ufeff\n"), "\n")
}

// traits are those marks. A reviewer can find them in the text without reading it.
var traits = []struct {
	name string
	in   func(answer string) bool
}{
	{"carriage returns", func(s string) bool { return strings.Contains(s, "\r") }},
	{"spaces at the end of a line", func(s string) bool { return trimLines(s) != s }},
	{"a final line break", func(s string) bool { return strings.HasSuffix(s, "\n") }},
	{"a byte order mark", func(s string) bool { return strings.HasPrefix(s, "\ufeff") }},
	{"accents written as separate characters", func(s string) bool { return !norm.NFC.IsNormalString(s) }},
}

// trimLines removes the spaces and tabs at the end of each line.
func trimLines(text string) string {
	var out strings.Builder
	copied, next := 0, 0 // most texts have nothing to trim, and are not copied
	for line := range strings.Lines(text) {
		start := next
		next += len(line)
		end := len(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if end > 0 && (line[end-1] == ' ' || line[end-1] == '\t') {
			out.WriteString(text[copied:start])
			out.WriteString(strings.TrimRight(line[:end], " \t"))
			copied = start + end
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
