package markdown

import (
	"slices"
	"strings"
)

// A Fence is a fenced code block, as its author meant it.
type Fence struct {
	Start, End int    // from the opening marker to the end of the closing line
	Marker     string // the run of backticks or tildes that opens it
	Prefix     string // what precedes the marker on its line
	Info       string

	// Unclosed is set when no line closes the block. It then ends with the
	// file or, if Interrupted, where the next block opens.
	Unclosed, Interrupted bool
	// Nested is set when the block holds another with a marker as long as its
	// own. A reader sees the intent; a renderer ends the outer block early.
	Nested bool
}

// maxFenceMarkers bounds the markers of one file that are paired.
const maxFenceMarkers = 100_000

// A markerLine is a line that could open or close a fence.
type markerLine struct {
	start, end           int // of the line
	prefix, marker, info string
}

// findFences pairs the marker lines of text from offset on.
//
// It departs from CommonMark where authors do: fences may nest, and a fence in
// a list or an XML-style tag stays open until a marker closes it. Taking the
// renderer's view there would turn example text into links to check.
func findFences(text string, offset int) []Fence {
	lines := markerLines(text, offset)
	fences := make([]Fence, 0, len(lines)/2)
	quoteLimit := 0
	budget := 100*len(lines) + 1000 // looking ahead again and again must not become quadratic
	for i := 0; i < len(lines); i++ {
		open := lines[i]
		f := Fence{Start: open.start + len(open.prefix), Marker: open.marker, Prefix: open.prefix, Info: open.info}
		limit := len(text)
		if strings.Contains(open.prefix, ">") {
			if open.start >= quoteLimit {
				quoteLimit = quoteEnd(text, open.end)
			}
			limit = quoteLimit
		}
		last, inner := closer(lines, i, limit, &budget)
		switch {
		case last >= 0:
			f.End, f.Nested, i = lines[last].end, inner >= 0, last
		case strings.TrimSpace(open.prefix) == "" && len(open.prefix) >= 4:
			continue // a marker shown in an indented code block
		case inner >= 0:
			f.End, f.Unclosed, f.Interrupted, i = lines[inner].start, true, true, inner-1
		default:
			f.End, f.Unclosed = limit, !strings.Contains(open.prefix, ">")
			for i+1 < len(lines) && lines[i+1].start < limit {
				i++
			}
		}
		fences = append(fences, f)
	}
	return fences
}

// closer returns the index of the line that closes lines[i], and that of the
// first block opened inside it; -1 for either if there is none.
func closer(lines []markerLine, i, limit int, budget *int) (last, inner int) {
	open, depth, inner := lines[i], 1, -1
	quotes := strings.Count(open.prefix, ">")
	for j := i + 1; j < len(lines) && lines[j].start < limit; j++ {
		l := lines[j]
		*budget--
		if *budget < 0 && j > i+100 {
			break
		}
		quoted := strings.Count(l.prefix, ">") != quotes
		if quoted || !strings.HasPrefix(l.marker, open.marker) || len(l.prefix) > len(open.prefix)+3 && depth == 1 {
			continue
		}
		switch {
		case strings.Trim(l.prefix, " \t>") != "" && open.info != "markdown" && open.info != "md":
			// Not a list, but something like the " * " of a comment in the code.
		case l.info != "":
			depth++
			if inner < 0 {
				inner = j
			}
		case strings.Trim(l.prefix, " \t>") == "":
			depth--
			if depth == 0 {
				return j, inner
			}
		}
	}
	return -1, inner
}

// quoteEnd returns where the block quote that goes on at end stops, which also
// ends any fence in it.
func quoteEnd(text string, end int) int {
	for line := range strings.Lines(text[end:]) {
		if !strings.HasPrefix(strings.TrimLeft(line, " \t"), ">") {
			break
		}
		end += len(line)
	}
	return end
}

func markerLines(text string, offset int) []markerLine {
	offsets := slices.AppendSeq(slices.Collect(Occurrences(text, "```", offset)), Occurrences(text, "~~~", offset))
	slices.Sort(offsets)
	lines := make([]markerLine, 0, len(offsets))
	for _, at := range offsets {
		if at < offset {
			continue // on the line just handled
		}
		start := offset + strings.LastIndexByte(text[offset:at], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		offset = min(start+len(line)+1, len(text))
		rest := trimContainers(line)
		if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
			continue
		}
		info := strings.TrimLeft(rest, rest[:1])
		if !strings.Contains(info, rest[:1]) { // else inline code, or a drawing
			lines = append(lines, markerLine{
				start: start, end: offset,
				prefix: line[:len(line)-len(rest)], marker: rest[:len(rest)-len(info)], info: strings.TrimSpace(info),
			})
		}
	}
	return lines
}

// trimContainers removes indentation, quote marks and list markers.
func trimContainers(line string) string {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == ' ' || c == '\t' || c == '>' || '0' <= c && c <= '9':
		case (c == '-' || c == '*' || c == '+' || c == '.' || c == ')') && i+1 < len(line) && line[i+1] == ' ':
		default:
			return line[i:]
		}
	}
	return ""
}
