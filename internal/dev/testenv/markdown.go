package testenv

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
)

// AsOnGitHub renders Markdown with tables, bare links and raw HTML all on.
func AsOnGitHub(t testing.TB, markdown string) string {
	t.Helper()
	var page strings.Builder
	source := []byte(markdown)
	document := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(source)
	Check(t, html.New(html.WithUnsafe(), html.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&page, source, document))
	return page.String()
}
