package evals

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"evolve/contracts"
	"evolve/internal/files/stream"
	"evolve/schemas"
)

// CaseID returns the name under which a case is stored: the name itself if it
// is a plain identifier, else "case-" and a digest. It is idempotent.
func CaseID(name string) string {
	if name = tidy(name); schemas.Plain(name) {
		return name
	}
	return digested("case", name)
}

func digested(kind, name string) string {
	return kind + "-" + string(contracts.Sum([]byte("evolve/" + kind + "/v1\n" + name))[:digestDigits])
}

const digestDigits = 24

// tidy gives one spelling to text that looks the same.
func tidy(text string) string {
	if schemas.Plain(text) {
		return text
	}
	return strings.Join(strings.Fields(norm.NFC.String(text)), " ")
}

// keyword is tidy for the words that we look for: arms, columns, classes.
func keyword(text string) string { return strings.ToLower(tidy(norm.NFKC.String(text))) }

// Slug returns a model's, runtime's or symptom's name as a lower-case id where
// that gives nothing away ("openai:gpt-4o" is "openai-gpt-4o"), and otherwise
// kind and a digest: a phrase, path, address or credential is never stored.
func Slug(kind, name string) string {
	if name = keyword(name); name == "" {
		return ""
	}
	slug := strings.NewReplacer(":", "-", "/", "-", "@", "-", "[", "-", "]", "").Replace(name)
	_, host, _ := strings.Cut(name, "@") // or a version, as in claude-opus-4@20250514
	pathLike := strings.Count(name, "/") > 2 || strings.Contains(name, ":/") || strings.ContainsFunc(path.Ext(host), unicode.IsLetter) ||
		slices.Contains([]string{".py", ".js", ".ts", ".sh", ".gguf", ".json", ".yaml"}, path.Ext(name))
	if len(slug) < 2 || pathLike || !schemas.Plain(slug) {
		return digested(kind, name)
	}
	return slug
}

// hosts are the words that say who serves a model, or how, and not which it is.
var hosts = []string{
	"ai", "amazon", "anthropic", "apac", "azure", "azureai", "bedrock", "chat", "completion", "eu", "fireworks", "global",
	"google", "groq", "hf", "litellm", "messages", "meta", "mistralai", "models", "moonshotai", "ollama", "openai",
	"openrouter", "responses", "together", "us", "vertex", "vllm", "xai",
}

// Family returns a model's name without provider, versions or dates, so that
// evidence from "anthropic/claude-sonnet-4-5" and "claude-3-7-sonnet-latest"
// groups as "claude-sonnet".
func Family(model string) string {
	name := family("model", model, hosts)
	if slices.Contains([]string{"opus", "sonnet", "haiku"}, name) { // Claude Code's aliases
		return "claude-" + name
	}
	return name
}

// RuntimeFamily returns a runtime's name without its version.
func RuntimeFamily(runtime string) string { return family("runtime", runtime, nil) }

func family(kind, name string, prefixes []string) string {
	slug := Slug(kind, name)
	if digits, ok := strings.CutPrefix(slug, kind+"-"); ok && len(digits) == digestDigits {
		return slug
	}
	words := strings.FieldsFunc(slug, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	for len(words) > 1 && slices.Contains(prefixes, words[0]) {
		words = words[1:]
	}
	var kept []string
	for i, word := range words {
		versioned := strings.ContainsFunc(word, unicode.IsDigit)
		switch stem := strings.TrimRightFunc(word, unicode.IsDigit); {
		case i == 0 && len(stem) > 1: // qwen3
			kept = append(kept, stem)
		case i == 0: // o3
			kept = append(kept, word)
		case !versioned && !slices.Contains([]string{"latest", "preview", "alpha", "beta"}, word):
			kept = append(kept, word)
		}
	}
	if name := strings.Join(slices.Compact(kept), "-"); len(name) > 1 && schemas.Plain(name) {
		return name
	}
	return cmp.Or(slug, "unknown")
}

// shorten cuts text for display, and lets go of the rest of it.
func shorten(text string) string {
	const most = 80
	if len(text) <= most {
		return tidy(text)
	}
	return tidy(strings.ToValidUTF8(text[:most-3], "")) + "..."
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

// contentOf returns the digest of the parts that make a case what it is.
func contentOf(parts ...string) [sha256.Size]byte {
	text := make([]byte, 0, 512)
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	return sha256.Sum256(text)
}
