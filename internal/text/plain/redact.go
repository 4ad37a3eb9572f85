package plain

import (
	"evolve/internal/text/lazy"
	"evolve/schemas"
)

// Redacted stands where a credential was.
const Redacted = "[redacted]"

var tokens = lazy.Regexp(`[\w.-]+`)

// Redact hides the words that are shaped like credentials. Messages quote flags,
// paths and agents, and a key that strays into one must not reach a CI log.
func Redact(text string) string {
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
