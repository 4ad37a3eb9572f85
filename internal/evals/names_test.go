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
		{"us.anthropic.claude-sonnet-4-5-20250929-v1:0", "us.anthropic.claude-sonnet-4-5-20250929-v1-0", "claude-sonnet"},
		{"llama3.1:8b", "llama3.1-8b", "llama"},
		{"ollama:chat:qwen2.5:7b-instruct-q4_K_M", "ollama-chat-qwen2.5-7b-instruct-q4_k_m", "qwen-instruct-k-m"},
		{"vertex_ai/claude-opus-4@20250514", "vertex_ai-claude-opus-4-20250514", "claude-opus"},
		{"openrouter/deepseek/deepseek-r1:free", "openrouter-deepseek-deepseek-r1-free", "deepseek-free"},
		{"together/meta-llama/Llama-3.3-70B", "together-meta-llama-llama-3.3-70b", "llama"},
		{"hf/someone/Qwen3-8B", "hf-qwen3-8b", "qwen"},
		{"mockllm/model", "mockllm-model", "mockllm-model"},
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

func TestPrivateNamesAreDigested(t *testing.T) {
	for _, private := range []string{
		"admin:hunter2@10.0.0.5", "admin:hunter2", "root:1234", "llama3:hunter2", "jane@acme.com", "jane@gpu1", "claude@acme.io",
		"10.0.0.5", "10.0.0.5:8000", "ip-10-0-0-5", "10_0_0_5", "１０．０．０．５", "[::1]:80", "fe80::1", "localhost:8080", "vllm:8000",
		"llm.corp.acme.com:8443", "llm.corp.acme.com", "LLM.ACME.COM.", "acme.com-8443", "acme.ai", "db01.internal", "llm.acme.engineering",
		"openai:llm.acme.com", "openai.azure.com", "openai.azure.com-443", "openai/acme.com/gpt-4o", "acme.com/gpt-4o", "acme/team/gpt-4o",
		"customers/acme/contract.pdf", "customers/acme", "contract.pdf", "Q3.XLSX", `C:\models\llama3`, "~/llama3", "./llama3",
		"openai:hunter2", "azure/zorg-prod-gpt4", "azure:chat:my-deployment",
		"models/llama3.gguf", "ft:gpt-4o:acme:support:9abc", "123456789012", "role-123456789012",
		"arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-opus-4-v1:0",
	} {
		for _, stored := range []string{
			CaseID(private), Check{Name: private}.ID(), Slug("model", private), Slug("runtime", private),
			Slug("symptom", private), Slug("arm", private), Family(private), RuntimeFamily(private),
		} {
			if !IsDigest(stored) {
				t.Errorf("%q is stored as %q", private, stored)
			}
		}
	}
}

func TestIdentifiersAreKept(t *testing.T) {
	for _, name := range []string{
		"parse-dates", "12", "quiz.3", "quiz.q1", "evals.dates", "evals.test_dates", "evals.test_1", "evals.is_valid",
		"tests.evals.test_dates", "org.acme.DatesTest.parses", "upgrade-1.29-to-1.30", "2026-03-14",
	} {
		if CaseID(name) != name {
			t.Errorf("%q is stored as %q", name, CaseID(name))
		}
	}
	if got := Slug("runtime", "terminus-2-2.0.0"); got != "terminus-2-2.0.0" {
		t.Errorf("a runtime's version is stored as %q", got)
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
