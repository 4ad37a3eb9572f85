package plain

import (
	"strings"
	"testing"
)

func TestRedactHidesCredentialsAndNothingElse(t *testing.T) {
	secret := strings.Repeat("aB3x", 9)
	for text, want := range map[string]string{
		"key ghp_" + secret + " here":          "key [redacted] here",
		`{"reply":"key:\nghp_` + secret + `"}`: `{"reply":"key:\n[redacted]"}`,
		`"\u003cghp_` + secret + `\u003e\t"`:   `"\u003c[redacted]\u003e\t"`,
		`C:\keys\npm_` + secret:                `C:\keys\[redacted]`,
		`C:\new\task-list\notes.txt`:           `C:\new\task-list\notes.txt`,
	} {
		if got := Redact(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
