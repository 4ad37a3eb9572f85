package rules

import (
	"iter"
	"strings"
	"unicode"

	"evolve/internal/text/lazy"
	"evolve/schemas"
)

// The lengths of an access key.
const minKey, maxKey = 20, 256

var homeFolder = lazy.Regexp(`((?:^|[\s"'=\x60(])/(?:home|Users)/)[^/\s]+/`)

// Clip makes a skill's text fit to quote in a finding: at most n characters,
// with no access key and no account name, since findings get posted.
func Clip(text string, n int) string {
	text = text[:min(len(text), 4*n+maxKey)]
	for _, key := range Keys(text) {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	if strings.Contains(text, "/home/") || strings.Contains(text, "/Users/") {
		text = homeFolder().ReplaceAllString(text, "$1…/")
	}
	if len(text) > n {
		if runes := []rune(text); len(runes) > n {
			return string(runes[:n-1]) + "…"
		}
	}
	return text
}

// Keys yields each value in text that looks like a live access key, and its offset.
func Keys(text string) iter.Seq2[int, string] {
	// A key is a long run of key characters, and prose has few of those.
	return func(yield func(int, string) bool) {
		for i := 0; i+minKey <= len(text); {
			start := i + minKey
			for start > i && keyCharacters[text[start-1]] {
				start--
			}
			if start > i {
				i = start
				continue
			}
			for i < len(text) && keyCharacters[text[i]] {
				i++
			}
			if token := text[start:i]; looksLive(token) && !yield(start, token) {
				return
			}
		}
	}
}

var keyCharacters = func() (is [256]bool) {
	for c := range unicode.MaxASCII {
		is[c] = unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' || c == '_'
	}
	return is
}()

// looksLive tells a random key from a long name, and from the stand-ins that documentation uses.
func looksLive(token string) bool {
	if len(token) > maxKey || !strings.ContainsAny(token[4:], "0123456789") || !strings.ContainsFunc(token[4:], unicode.IsUpper) || !schemas.Secret(token) {
		return false
	}
	lower := strings.ToLower(token)
	for _, sign := range []string{"example", "your", "xxxx", "1234", "abcd", "abc123", "0000", "test", "fake", "dummy", "sample", "eyj"} {
		if strings.Contains(lower, sign) {
			return false
		}
	}
	return true
}
