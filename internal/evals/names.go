package evals

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"evolve/contracts"
	"evolve/internal/evals/scalar"
	"evolve/schemas"
)

// CaseID returns the name under which a case is stored: the name itself if it
// is a plain identifier, else "case-" and a digest. It is idempotent.
func CaseID(name string) string {
	if name = scalar.Tidy(name); schemas.Plain(name) {
		return name
	}
	return digested("case", name)
}

func digested(kind, name string) string {
	return kind + "-" + string(contracts.Sum([]byte("evolve/" + kind + "/v1\n" + name))[:digestDigits])
}

const digestDigits = 24

// Slug returns a model's, runtime's or symptom's name as a lower-case id where
// that gives nothing away ("openai:gpt-4o" is "openai-gpt-4o"), and otherwise
// kind and a digest: a phrase, path, address or credential is never stored.
func Slug(kind, name string) string {
	if name = scalar.Keyword(name); name == "" {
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
