package report

import (
	"errors"
	"strings"
)

// A Format is a medium that a report can be had in.
type Format string

// The formats.
const (
	AsText     Format = "text"
	AsMarkdown Format = "markdown"
	AsHTML     Format = "html"
	AsJSON     Format = "json"
)

// ParseFormat reads a format's name or a file's extension.
func ParseFormat(word string) (Format, error) {
	switch strings.ToLower(strings.TrimPrefix(word, ".")) {
	case "text", "txt":
		return AsText, nil
	case "markdown", "md":
		return AsMarkdown, nil
	case "html", "htm":
		return AsHTML, nil
	case "json":
		return AsJSON, nil
	}
	return "", errors.New("a format is text, markdown, html or json")
}

// Draw returns the document as Markdown or HTML, or else as text, with its media type.
func (d Document) Draw(f Format) (text, mediaType string) {
	switch f {
	case AsMarkdown:
		return d.Markdown(), "text/markdown"
	case AsHTML:
		return d.HTML(), "text/html"
	}
	return d.Text(), "text/plain"
}
