package report

import (
	"fmt"
	"slices"
	"strings"

	"evolve/internal/text/plain"
)

// A line is running text. Its spans keep our words apart from other people's.
type line []span

type span struct {
	text  string
	kind  spanKind
	whole string // of a name that text only stands for
	tone  tone   // of a verdict
}

type spanKind int

const (
	ourWords spanKind = iota
	nameSpan
	commandSpan
)

// String returns the line as plain text.
func (l line) String() string {
	var b strings.Builder
	for _, s := range l {
		if s.kind == commandSpan {
			s.text = "`" + s.text + "`"
		}
		b.WriteString(s.text)
	}
	return b.String()
}

// maxName is how much of a single name is shown, in characters. The longest real ones fit.
const maxName = 400

// name is text that came from outside: an id, a case's name, a path.
func name[S ~string](text S) line {
	whole := plain.Safe(string(text))
	return shortName(clip(whole, maxName), whole)
}

// shortName shows short, and keeps whole for a medium that can offer it.
func shortName(short, whole string) line {
	if short == whole {
		whole = ""
	}
	return line{{text: short, kind: nameSpan, whole: whole}}
}

// command is something to type.
func command(text string) line { return line{{text: text, kind: commandSpan}} }

// verdictWord is a verdict in running text, which HTML colours.
func verdictWord(verdict string, t tone) line { return line{{text: verdict, tone: t}} }

// say builds a line. Each %v in format takes a line, or a value to print.
func say(format string, args ...any) (l line) {
	for i, words := range strings.Split(format, "%v") {
		if i > 0 {
			part, ok := args[i-1].(line)
			if !ok {
				part = line{{text: plain.Safe(fmt.Sprint(args[i-1]))}}
			}
			l = append(l, part...)
		}
		l = append(l, span{text: words})
	}
	return l
}

// join puts a separator between the parts that are not empty.
func join(parts []line, separator string) (l line) {
	for _, part := range parts {
		if len(l) > 0 && len(part) > 0 {
			l = append(l, span{text: separator})
		}
		l = append(l, part...)
	}
	return l
}

func sentences(parts ...line) line { return join(parts, " ") }

// How many names a sentence lists, and how many characters of each.
const (
	maxListed  = 6
	listedName = 60
)

// shortNames spells each name in about so many characters, keeping what tells it from the others.
func shortNames(all []string, most int) []line {
	lines := make([]line, len(all))
	for i, short := range shorten(all, most) {
		lines[i] = shortName(short, plain.Safe(all[i]))
	}
	return lines
}

// names lists the first few of all, fewer if they are long, and counts the rest.
func names(all []string) line {
	most := maxListed
	if slices.ContainsFunc(all, func(text string) bool { return len(text) > listedName }) {
		most /= 2
	}
	listed, rest := first(shortNames(all, listedName), most)
	if rest > 0 {
		return say("%v and %v more", join(listed, ", "), number(rest))
	}
	return join(listed, ", ")
}
