package evals

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"evolve/internal/text/lazy"
	"evolve/schemas"
)

// providers are the words that say who serves a model, or how, and not which it is.
var providers = strings.Fields(`
	ai amazon anthropic apac azure azureai bedrock chat completion eu fireworks global google groq hf litellm messages
	meta mistralai models moonshotai ollama openai openrouter responses together us vertex vllm xai`)

// makers are further words that may stand before a model's own name, or start it.
var makers = strings.Fields(`
	accounts ai21 aider alibaba api assistant au auto baidu ca cerebras chatgpt claude cloudflare codellama codestral codex cohere command
	converse copilot cursor dashscope databricks davinci deepinfra deepseek devstral falcon gemini gemma github glm goose gov gpt granite
	grok haiku hermes hosted huggingface ibm jamba jp kimi llama lmstudio magistral microsoft minimax ministral mistral mixtral mockllm
	model moonshot nebius nemotron nova nvidia o1 o3 o4 olmo opencode openhands opus org perplexity phi pixtral qwen qwq replicate
	sambanova sglang smollm sonar sonnet tinyllama titan togetherai vercel watsonx writer x z zai`)

func partsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
}

func public(word string) bool {
	return slices.Contains(providers, word) || slices.Contains(makers, word) ||
		slices.Contains(makers, strings.TrimRight(word, "0123456789")) // qwen3
}

func allPublic(name string) bool {
	return name != "" && !slices.ContainsFunc(partsOf(name), func(word string) bool { return !public(word) })
}

func startsPublic(name string) bool {
	words := partsOf(name)
	return len(words) > 0 && public(words[0])
}

// modelID matches what stands before a model's own name, that name, and a version or
// tag after it, as in ollama:chat:llama3.1:8b, claude-opus-4@20250514 or opus[1m].
var modelID = lazy.Regexp(`^((?:[\w-]+[:/])*?)([a-z][\w.-]*)` +
	`((?:[:@](?:latest|default|free|beta|thinking|cloud|instruct|\d{1,3}|20\d{6}|\d+\.\d+\.\d+|e?[\d.x]+[bmk](?:-[\w.-]+)?))*(?:\[\d+[mk]\])?)$`)

// joinModelID returns a model's id with hyphens for its punctuation, or "" if
// name could as well be a path, a host and port, a private deployment, or a user and password.
func joinModelID(name string) string {
	if !strings.ContainsAny(name, ":/@[") {
		return name
	}
	parts := modelID().FindStringSubmatch(name)
	if parts == nil {
		return ""
	}
	before := strings.NewReplacer(":", "-", "/", "-").Replace(parts[1])
	model, tag := parts[2], strings.NewReplacer(":", "-", "@", "-", "[", "-", "]", "").Replace(parts[3])
	switch {
	case !startsPublic(model): // a deployment that its owner named, or a password
		return ""
	case allPublic(before):
		return before + model + tag
	}
	// Anyone may publish a well-known model, as in hf/someone/qwen3-8b. Who did is left out.
	server := before[:strings.LastIndexAny(strings.TrimRight(parts[1], ":/"), ":/")+1]
	if before == "" || strings.HasSuffix(parts[1], "/") && (server == "" || allPublic(server)) {
		return server + model + tag
	}
	return ""
}

// onlyModelDots reports whether each dot is one of a version (gpt-4.1) or follows
// a provider (us.anthropic.claude-opus-4). Any other could be a host's or a file's.
func onlyModelDots(slug string) bool {
	for i := len(slug) - 2; i > 0; i-- {
		if slug[i] != '.' || isDigit(slug[i+1]) {
			continue
		}
		model := slug[i+1:]
		versioned := strings.ContainsAny(model, "0123456789") && !hostOrFile("a."+model)
		return allPublic(slug[:i]) && (versioned || startsPublic(model) && strings.Contains(model, "-"))
	}
	return true
}

// Family returns a model's name without provider, versions or dates, so that
// evidence from "anthropic/claude-sonnet-4-5" and "claude-3-7-sonnet-latest"
// groups as "claude-sonnet".
func Family(model string) string {
	name := family("model", model, providers)
	if slices.Contains([]string{"opus", "sonnet", "haiku"}, name) { // Claude Code's aliases
		return "claude-" + name
	}
	return name
}

// RuntimeFamily returns a runtime's name without its version.
func RuntimeFamily(runtime string) string { return family("runtime", runtime, nil) }

func family(kind, name string, prefixes []string) string {
	slug := Slug(kind, name)
	if IsDigest(slug) {
		return slug
	}
	words := partsOf(slug)
	for len(words) > 1 && slices.Contains(prefixes, words[0]) {
		words = words[1:]
	}
	var kept []string
	for i, word := range words {
		versioned := strings.ContainsFunc(word, unicode.IsDigit)
		stem := strings.TrimRightFunc(word, unicode.IsDigit)
		switch {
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

// WithoutProvider returns the gpt-5 of openai/gpt-5. What could be a path is left whole.
func WithoutProvider(model string) string {
	if IsDigest(Slug("model", model)) {
		return model
	}
	return model[strings.LastIndex(model, "/")+1:]
}
