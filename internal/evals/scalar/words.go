package scalar

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"evolve/schemas"
)

// Tidy gives one spelling to text that looks the same.
func Tidy(text string) string {
	if schemas.Plain(text) {
		return text
	}
	return strings.Join(strings.Fields(norm.NFC.String(text)), " ")
}

// Keyword is Tidy for the words that we look for: arms, columns, classes.
func Keyword(text string) string { return strings.ToLower(Tidy(norm.NFKC.String(text))) }
