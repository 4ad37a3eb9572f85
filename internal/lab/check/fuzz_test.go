package check

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/check/manifest"
	"evolve/internal/lab/check/rules"
)

// Whatever a manifest holds, its evaluator finishes, and each finding has a line.
func FuzzManifest(f *testing.F) {
	manifests := []string{
		manifest.ClaudePlugin, manifest.CodexPlugin, ".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json",
		"gemini-extension.json", "hooks/hooks.json", "skills/tidy/agents/openai.yaml",
	}
	for which := range manifests {
		f.Add(uint8(which), `{"name": "tidy", "skills": ["./skills"], "owner": {}, "plugins": [{"name": "a", "source": "./"}],
"userConfig": {"": {}}, "lspServers": {"go": {"command": ""}}, "interface": {"brand_color": 1, "defaultPrompt": [""]},
"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/a.sh"}]}]}}`)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		plugin := tree{"skills/tidy/SKILL.md": skill("Tidy it.\n"), manifest.ClaudePlugin: `{"name": "tidy"}`}
		plugin[manifests[int(which)%len(manifests)]] = text
		o := defaults()
		o.Publish = true
		for _, result := range check(t, o, plugin.write(t)) {
			for _, found := range rules.Ungroup(result.Findings) {
				if found.RuleID == rules.EvaluatorFailed || found.Line < 1 {
					t.Fatalf("%+v", found)
				}
			}
		}
	})
}

// A configuration is refused with its place, or holds only what an audit can use.
func FuzzConfig(f *testing.F) {
	for _, seed := range []string{"disable: [SPEC-013, token-001]\nexclude: tests/*\ntarget-score: 80\n", "disable: RUN-001", "exclude: '['", "- a", "target_score: .nan"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseConfig(ConfigFile, ".", text)
		if err != nil {
			if refusal := fault.From(err); refusal.Code != "config-invalid" || refusal.Line < 1 {
				t.Fatalf("%+v", refusal)
			}
			return
		}
		if c.targetScore != nil && (*c.targetScore < 0 || *c.targetScore > 100) {
			t.Fatalf("the target score is %d", *c.targetScore)
		}
		if slices.ContainsFunc(c.disable, func(d Disabled) bool { return d.RuleID.Rule().Gate == rules.IntegrityGate }) {
			t.Fatalf("turned off: %v", c.disable)
		}
	})
}

// The audit's own output is read back as a receipt or a baseline. An edit leaves no receipt
// intact, and no baseline hides an error of the audit itself.
func FuzzSavedResults(f *testing.F) {
	dir, saved := writeTidy(f, tree{"SKILL.md": skill("[a](gone.md)\n")}), f.TempDir()
	result := check(f, defaults(), dir)[0]
	result.Path = "tidy" // the same in every process that fuzzes
	testenv.Check(f, WriteReceipt(saved, result, defaults()))
	f.Add(string(testenv.Must(os.ReadFile(result.Receipt))))
	f.Add(string(testenv.Must(json.Marshal([]*Result{result}))))
	f.Fuzz(func(t *testing.T, text string) {
		testenv.Write(t, saved, "saved.json", text)
		file := filepath.Join(saved, "saved.json")
		if receipt, intact, _ := ReadReceipt(file); intact && receipt.Result.Score != result.Score {
			t.Fatalf("an intact receipt has the score %d", receipt.Result.Score)
		}
		if baseline, err := ReadBaseline(file); err == nil {
			partial := &Result{Findings: []rules.Finding{rules.Partial.At("SKILL.md", 1, "cut")}}
			if baseline.setAside(partial, dir); len(partial.Findings) == 0 {
				t.Fatal("the baseline hid that the audit was partial")
			}
		} else if fault.From(err).Exit != fault.Refused {
			t.Fatal(err)
		}
	})
}
