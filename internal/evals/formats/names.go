package formats

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
)

// shorten cuts text for display, and lets go of the rest of it.
func shorten(text string) string {
	const most = 80
	if len(text) <= most {
		return scalar.Tidy(text)
	}
	return scalar.Tidy(strings.ToValidUTF8(text[:most-3], "")) + "..."
}

// agentIn returns the well-known agent that a provider's or solver's name mentions.
func agentIn(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	for _, agent := range [][2]string{{"claude-code", "claude-code"}, {"claude-agent-sdk", "claude-code"}, {"codex-sdk", "codex"}, {"codex-cli", "codex"}, {"gemini-cli", "gemini-cli"}} {
		if strings.Contains(name, agent[0]) {
			return agent[1]
		}
	}
	return ""
}

// canonical returns one spelling of a JSON value, and nothing for an empty one.
func canonical(value jsontext.Value) string {
	if len(value) > len("[]") {
		value = value.Clone()
		_ = value.Canonicalize(stream.Lenient) // the decoder has checked it
	}
	if text := string(value); text != "null" && text != "{}" && text != "[]" {
		return norm.NFC.String(text)
	}
	return ""
}

// firstOf returns the first of texts that is not empty.
func firstOf[T ~string](texts ...T) string {
	for _, text := range texts {
		if text != "" {
			return string(text)
		}
	}
	return ""
}
