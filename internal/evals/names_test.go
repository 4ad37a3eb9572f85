package evals

import (
	"cmp"
	"regexp"
	"testing"

	"evolve/schemas"
)

func TestNames(t *testing.T) {
	for _, c := range [][3]string{ // name, slug, family
		{"claude-sonnet-4-20250514", "claude-sonnet-4-20250514", "claude-sonnet"},
		{"anthropic/claude-3-7-sonnet-latest", "anthropic-claude-3-7-sonnet-latest", "claude-sonnet"},
		{"bedrock:us.anthropic.claude-opus-4-v1:0", "bedrock-us.anthropic.claude-opus-4-v1-0", "claude-opus"},
		{"Opus[1m]", "opus-1m", "claude-opus"},
		{"openai:chat:gpt-4o-mini", "openai-chat-gpt-4o-mini", "gpt-mini"},
		{"gpt-5.2-codex", "gpt-5.2-codex", "gpt-codex"},
		{"Qwen/Qwen3-Coder-30B", "qwen-qwen3-coder-30b", "qwen-coder"},
		{"o3", "o3", "o3"},
		{"", "", "unknown"},
	} {
		if slug := Slug("model", c[0]); slug != c[1] || Family(slug) != c[2] || Family(c[0]) != c[2] {
			t.Errorf("%q: slug %q, family %q", c[0], slug, Family(slug))
		}
	}
	for _, private := range []string{"my own model", "/srv/m", "a/b/c/d", "https://host/v1", "run.py", "openai:sk-proj-abc"} {
		if slug := Slug("model", private); len(slug) != len("model-")+digestDigits || Family(slug) != slug {
			t.Errorf("%q is stored as %q, of the family %q", private, slug, Family(slug))
		}
	}
	if got := RuntimeFamily("claude-code-2.1.91"); got != "claude-code" {
		t.Errorf("runtime family %q", got)
	}
	if CaseID("cafe\u0301\u00a0menu") != CaseID("caf\u00e9 menu") || CaseID("a b") == CaseID("a-b") {
		t.Error("case ids do not follow what names look like")
	}
}

func FuzzNames(f *testing.F) {
	for _, seed := range []string{"1", "a b", "eu.ai", "7-8", "x.sk-1-ant-a", "openai:gpt-4o"} {
		f.Add(seed)
	}
	id := regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{1,63}$`)
	f.Fuzz(func(t *testing.T, name string) {
		if stored := CaseID(name); !schemas.Plain(stored) || CaseID(stored) != stored {
			t.Errorf("case id %q", stored)
		}
		for _, stored := range []string{cmp.Or(Slug("model", name), "none"), Family(name), RuntimeFamily(name)} {
			if !id.MatchString(stored) || schemas.Secret(stored) || Slug("model", stored) != stored {
				t.Errorf("%q cannot be stored", stored)
			}
		}
	})
}
