package plain

import (
	"strings"

	"evolve/internal/text/lazy"
	"evolve/schemas"
)

// Redacted stands where a credential was.
const Redacted = "[redacted]"

var tokens = lazy.Regexp(`[\w.-]+`)

// escapes matches the characters that JSON spells with a backslash and letters, which would run into the next word.
var escapes = lazy.Regexp(`\\([nrt]|u[[:xdigit:]]{4})`)

// Redact hides the words that are shaped like credentials. Messages quote flags,
// paths and agents, and a key that strays into one must not reach a CI log.
func Redact(text string) string {
	text = redactWords(text)
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	from := 0
	for _, escape := range escapes().FindAllStringIndex(text, -1) {
		out.WriteString(redactWords(text[from:escape[0]]))
		out.WriteString(text[escape[0]:escape[1]])
		from = escape[1]
	}
	return out.String() + redactWords(text[from:])
}

func redactWords(text string) string {
	if !schemas.Secret(text) {
		return text
	}
	return tokens().ReplaceAllStringFunc(text, func(token string) string {
		if schemas.Secret(token) {
			return Redacted
		}
		return token
	})
}
